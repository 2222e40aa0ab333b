// Each thread has bins of its own, in shared memory, and needs no atomics there.
#include "../common/errors.h"

enum { BLOCK = 128, LETTERS = 26 };
typedef int Bin;

__global__ void count(int *counts, const unsigned char *text, size_t n) {
    __shared__ Bin bins[LETTERS][BLOCK];
    for (int letter = 0; letter < LETTERS; letter++) bins[letter][threadIdx.x] = 0;
    for (size_t i = blockIdx.x * BLOCK + threadIdx.x; i < n; i += gridDim.x * BLOCK) {
        unsigned letter = text[i] - 'a';
        if (letter < LETTERS) bins[letter][threadIdx.x]++;
    }
    __syncthreads();
    if (threadIdx.x >= LETTERS) return;
    int total = 0;
    for (int thread = 0; thread < BLOCK; thread++) total += bins[threadIdx.x][thread];
    atomicAdd(&counts[threadIdx.x], total);
}

void count_letters(int *counts, const unsigned char *text, size_t n) {
    CHECK(cudaMemset(counts, 0, LETTERS * sizeof(int)));
    count<<<264, BLOCK>>>(counts, text, n);
    CHECK(cudaGetLastError());
}
