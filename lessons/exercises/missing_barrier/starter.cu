// block_sums adds up each run of 256 ints, into one element of sums for each run. It uses lesson 06's tree: half of the
// threads add the other half's values to their own, until one value is left. But the sums come out wrong. Keep a tree:
// neither one thread's loop nor a global atomic for each int will do. n is from 1 to 100 million.
#include "../common/errors.h"

enum { BLOCK = 256 };

__global__ void sum_block(int *sums, const int *x, size_t n) {
    __shared__ int partial[BLOCK];
    size_t i = (size_t)blockIdx.x * BLOCK + threadIdx.x;
    partial[threadIdx.x] = i < n ? x[i] : 0;
    __syncthreads();
    for (unsigned half = BLOCK / 2; half > 0; half /= 2) {
        if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
    }
    if (threadIdx.x == 0) sums[blockIdx.x] = partial[0];
}

void block_sums(int *sums, const int *x, size_t n) {
    sum_block<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(sums, x, n);
    CHECK(cudaGetLastError());
}
