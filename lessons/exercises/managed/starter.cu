// squares sets out[i] to in[i] * in[i]. Both arrays are on the host, and the work is done in managed memory, which host
// and device can each use. There are no CUDA copies to get wrong, yet the numbers often come back unsquared. Why? Keep
// the work in the kernel. n is from 1 to 100 million.
#include <string.h>

#include "../common/errors.h"

enum { BLOCK = 256 };

__global__ void square(float *x, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) x[i] *= x[i];
}

void squares(float *out, const float *in, int n) {
    size_t bytes = n * sizeof(float);
    float *x;
    CHECK(cudaMallocManaged(&x, bytes));
    memcpy(x, in, bytes);
    square<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(x, n);
    CHECK(cudaGetLastError());
    memcpy(out, x, bytes);
    CHECK(cudaFree(x));
}
