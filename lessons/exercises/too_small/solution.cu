// CUDA's memory calls count bytes, never elements. Work the size out once, and name it for its unit. And what a
// function allocates it must free: cudaFree waits for the kernel first.
#include "../common/errors.h"

enum { BLOCK = 256 };

__global__ void copy_reversed(float *to, const float *from, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) to[i] = from[n - 1 - i];
}

void reverse(float *data, int n) {
    size_t bytes = n * sizeof(float);
    float *scratch;
    CHECK(cudaMalloc(&scratch, bytes));
    CHECK(cudaMemcpy(scratch, data, bytes, cudaMemcpyDeviceToDevice));
    copy_reversed<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(data, scratch, n);
    CHECK(cudaGetLastError());
    CHECK(cudaFree(scratch));
}
