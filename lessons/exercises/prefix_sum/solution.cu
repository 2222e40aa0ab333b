// Each block scans its own elements, by Hillis and Steele's method. What it then lacks is the total of all the blocks
// before it. That is a prefix sum too, of the blocks' totals, and 256 times shorter.
#include "../common/errors.h"

enum { BLOCK = 256 };

// After the round with distance d, a thread's sum covers the 2d elements that end at its own. out may be in.
__global__ void scan_block(int *out, int *totals, const int *in, size_t n) {
    __shared__ int sums[BLOCK];
    size_t i = (size_t)blockIdx.x * BLOCK + threadIdx.x;
    int sum = i < n ? in[i] : 0;
    for (unsigned distance = 1; distance < BLOCK; distance *= 2) {
        sums[threadIdx.x] = sum;
        __syncthreads();
        if (threadIdx.x >= distance) sum += sums[threadIdx.x - distance];
        __syncthreads();  // all have read, before any writes again
    }
    if (i < n) out[i] = sum;
    if (threadIdx.x == BLOCK - 1) totals[blockIdx.x] = sum;
}

__global__ void add_earlier_blocks(int *out, const int *running_totals, size_t n) {
    size_t i = (size_t)blockIdx.x * BLOCK + threadIdx.x;
    if (blockIdx.x > 0 && i < n) out[i] += running_totals[blockIdx.x - 1];
}

void prefix_sum(int *out, const int *in, size_t n) {
    size_t blocks = (n + BLOCK - 1) / BLOCK;
    int *totals;
    CHECK(cudaMalloc(&totals, blocks * sizeof(int)));
    scan_block<<<blocks, BLOCK>>>(out, totals, in, n);
    CHECK(cudaGetLastError());
    if (blocks > 1) {
        prefix_sum(totals, totals, blocks);
        add_earlier_blocks<<<blocks, BLOCK>>>(out, totals, n);
        CHECK(cudaGetLastError());
    }
    CHECK(cudaFree(totals));
}
