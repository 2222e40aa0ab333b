// Lesson 06's tree, with fmaxf in place of +. A sum starts from 0, which changes no sum; a maximum starts from minus
// infinity. Blocks cannot wait for each other, so a second launch, of one block, combines their results.
#include <math.h>

#include "../common/errors.h"

enum { BLOCK = 256, MOST_BLOCKS = 1024 };

__global__ void block_maximum(float *maxima, const float *x, size_t n) {
    __shared__ float partial[BLOCK];
    float mine = -INFINITY;
    size_t stride = (size_t)gridDim.x * BLOCK;
    for (size_t i = (size_t)blockIdx.x * BLOCK + threadIdx.x; i < n; i += stride) mine = fmaxf(mine, x[i]);
    partial[threadIdx.x] = mine;
    __syncthreads();
    for (unsigned half = BLOCK / 2; half > 0; half /= 2) {
        if (threadIdx.x < half) partial[threadIdx.x] = fmaxf(partial[threadIdx.x], partial[threadIdx.x + half]);
        __syncthreads();
    }
    if (threadIdx.x == 0) maxima[blockIdx.x] = partial[0];
}

void maximum(float *largest, const float *x, size_t n) {
    size_t blocks = (n + BLOCK - 1) / BLOCK;
    if (blocks > MOST_BLOCKS) blocks = MOST_BLOCKS;
    float *maxima;
    CHECK(cudaMalloc(&maxima, blocks * sizeof(float)));
    block_maximum<<<blocks, BLOCK>>>(maxima, x, n);
    CHECK(cudaGetLastError());
    block_maximum<<<1, BLOCK>>>(largest, maxima, blocks);
    CHECK(cudaGetLastError());
    CHECK(cudaFree(maxima));
}
