// Launches again and again, on fewer values each time, until one is left.
#include "../common/errors.h"

enum { BLOCK = 256, EACH = 1 };

__global__ void block_maximum(float *maxima, const float *x, size_t n) {
    __shared__ float partial[BLOCK];
    float mine = x[0];
    size_t first = (size_t)blockIdx.x * BLOCK * EACH + threadIdx.x;
    for (size_t i = first; i < n && i < first + BLOCK * EACH; i += BLOCK) mine = fmaxf(mine, x[i]);
    partial[threadIdx.x] = mine;
    for (unsigned half = BLOCK / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) partial[threadIdx.x] = fmaxf(partial[threadIdx.x], partial[threadIdx.x + half]);
    }
    if (threadIdx.x == 0) maxima[blockIdx.x] = partial[0];
}

void maximum(float *largest, const float *x, size_t n) {
    size_t blocks = (n + BLOCK * EACH - 1) / (BLOCK * EACH);
    float *maxima;
    CHECK(cudaMalloc(&maxima, blocks * sizeof(float)));
    block_maximum<<<blocks, BLOCK>>>(blocks == 1 ? largest : maxima, x, n);
    CHECK(cudaGetLastError());
    if (blocks > 1) maximum(largest, maxima, blocks);
    CHECK(cudaFree(maxima));
}
