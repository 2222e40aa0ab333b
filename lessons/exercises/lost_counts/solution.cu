// ++ is a load, an addition and a store. Two threads that load the same old count both store the same new one, and a
// byte goes uncounted. atomicAdd makes the three steps one. And cudaMemset counts bytes, so it cleared only 64 bins.
#include "../common/errors.h"

enum { BLOCK = 256, BINS = 256 };

__global__ void count_one(int *counts, const unsigned char *bytes, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&counts[bytes[i]], 1);
}

void count_bytes(int *counts, const unsigned char *bytes, size_t n) {
    CHECK(cudaMemset(counts, 0, BINS * sizeof(int)));
    count_one<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(counts, bytes, n);
    CHECK(cudaGetLastError());
}
