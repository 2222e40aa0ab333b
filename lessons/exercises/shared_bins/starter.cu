// count_letters counts each of the letters a to z in a text, and ignores every other byte. It is right, but the whole
// GPU queues up at 26 counters. Get the same counts with only a few atomics on global memory for each block: one for
// each letter will do. Keep the loads coalesced. n is from 1 to 100 million.
#include "../common/errors.h"

enum { BLOCK = 256, LETTERS = 26 };

__global__ void count(int *counts, const unsigned char *text, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && text[i] >= 'a' && text[i] <= 'z') atomicAdd(&counts[text[i] - 'a'], 1);
}

void count_letters(int *counts, const unsigned char *text, size_t n) {
    CHECK(cudaMemset(counts, 0, LETTERS * sizeof(int)));
    count<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(counts, text, n);
    CHECK(cudaGetLastError());
}
