// reverse turns n floats back to front, by way of a scratch copy on the device. The kernel is right. The rest has two
// faults of one kind, and one of another. n is from 1 to 100 million.
#include "../common/errors.h"

enum { BLOCK = 256 };

__global__ void copy_reversed(float *to, const float *from, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) to[i] = from[n - 1 - i];
}

void reverse(float *data, int n) {
    float *scratch;
    CHECK(cudaMalloc(&scratch, n));
    CHECK(cudaMemcpy(scratch, data, n, cudaMemcpyDeviceToDevice));
    copy_reversed<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(data, scratch, n);
    CHECK(cudaGetLastError());
}
