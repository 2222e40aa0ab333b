// Each block counts in bins of its own, in shared memory, and adds them to the global ones once. The more text a block
// takes, the less that last step matters.
#include "../common/errors.h"

enum { BLOCK = 256, LETTERS = 26, BYTES_PER_BLOCK = 16 * BLOCK };

__global__ void count(int *counts, const unsigned char *text, size_t n) {
    __shared__ int bins[LETTERS];
    if (threadIdx.x < LETTERS) bins[threadIdx.x] = 0;
    __syncthreads();

    size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
        unsigned char byte = text[i];
        if (byte >= 'a' && byte <= 'z') atomicAdd(&bins[byte - 'a'], 1);
    }
    __syncthreads();

    if (threadIdx.x < LETTERS) atomicAdd(&counts[threadIdx.x], bins[threadIdx.x]);
}

void count_letters(int *counts, const unsigned char *text, size_t n) {
    CHECK(cudaMemset(counts, 0, LETTERS * sizeof(int)));
    count<<<(n + BYTES_PER_BLOCK - 1) / BYTES_PER_BLOCK, BLOCK>>>(counts, text, n);
    CHECK(cudaGetLastError());
}
