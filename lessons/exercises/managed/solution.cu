// A launch only queues its kernel. cudaMemcpy would have waited for it, but with managed memory there is no such call,
// so the wait has to be written out.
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
    CHECK(cudaDeviceSynchronize());
    memcpy(out, x, bytes);
    CHECK(cudaFree(x));
}
