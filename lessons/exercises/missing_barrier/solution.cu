// Each round reads what other threads wrote in the round before, so a barrier must part the two. It stands outside the
// if, because every thread of the block has to reach it, even those with nothing left to add.
#include "../common/errors.h"

enum { BLOCK = 256 };

__global__ void sum_block(int *sums, const int *x, size_t n) {
    __shared__ int partial[BLOCK];
    size_t i = (size_t)blockIdx.x * BLOCK + threadIdx.x;
    partial[threadIdx.x] = i < n ? x[i] : 0;
    __syncthreads();
    for (unsigned half = BLOCK / 2; half > 0; half /= 2) {
        if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
        __syncthreads();  // this round's sums are complete
    }
    if (threadIdx.x == 0) sums[blockIdx.x] = partial[0];
}

void block_sums(int *sums, const int *x, size_t n) {
    sum_block<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(sums, x, n);
    CHECK(cudaGetLastError());
}
