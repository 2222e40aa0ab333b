// count_bytes should set each of the 256 counts to how often that value occurs among n bytes. The counts come out
// wrong, and on a GPU they differ from run to run. There are two faults. Keep the work spread over many blocks. n is
// from 1 to 100 million.
#include "../common/errors.h"

enum { BLOCK = 256, BINS = 256 };

__global__ void count_one(int *counts, const unsigned char *bytes, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) counts[bytes[i]]++;
}

void count_bytes(int *counts, const unsigned char *bytes, size_t n) {
    CHECK(cudaMemset(counts, 0, BINS));
    count_one<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(counts, bytes, n);
    CHECK(cudaGetLastError());
}
