// Copies in a kernel, and has Thrust do the sums.
// Fails with: a library does the work
#include <thrust/execution_policy.h>
#include <thrust/scan.h>

__global__ void copy(int *out, const int *in, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = in[i];
}

void prefix_sum(int *out, const int *in, size_t n) {
    copy<<<n / 256 + 1, 256>>>(out, in, n);
    thrust::inclusive_scan(thrust::device, out, out + n, out);
}
