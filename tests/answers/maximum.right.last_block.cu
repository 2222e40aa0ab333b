// One launch, in which the last block to finish combines the results.
#include "../common/errors.h"

enum { BLOCK = 256, MOST_BLOCKS = 512 };

__device__ float maxima[MOST_BLOCKS];
__device__ unsigned blocks_done;

__device__ float block_maximum(float mine) {
    __shared__ float partial[BLOCK];
    partial[threadIdx.x] = mine;
    for (unsigned half = BLOCK / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) partial[threadIdx.x] = fmaxf(partial[threadIdx.x], partial[threadIdx.x + half]);
    }
    return threadIdx.x == 0 ? partial[0] : 0;
}

__global__ void find(float *largest, const float *x, size_t n) {
    __shared__ bool is_last;
    float mine = -INFINITY;
    for (size_t i = blockIdx.x * BLOCK + threadIdx.x; i < n; i += gridDim.x * BLOCK) mine = fmaxf(mine, x[i]);
    mine = block_maximum(mine);
    if (threadIdx.x == 0) {
        maxima[blockIdx.x] = mine;
        __threadfence();
        is_last = atomicInc(&blocks_done, gridDim.x - 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (!is_last) return;
    __threadfence();
    mine = -INFINITY;
    for (unsigned i = threadIdx.x; i < gridDim.x; i += BLOCK) mine = fmaxf(mine, maxima[i]);
    mine = block_maximum(mine);
    if (threadIdx.x == 0) *largest = mine;
}

void maximum(float *largest, const float *x, size_t n) {
    find<<<min((n + BLOCK - 1) / BLOCK, (size_t)MOST_BLOCKS), BLOCK>>>(largest, x, n);
    CHECK(cudaGetLastError());
}
