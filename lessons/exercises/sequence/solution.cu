// Nearly every kernel starts like this one: work out an index, and check it. The grid is rounded up to whole blocks,
// so the last block may have threads to spare.
#include "../common/errors.h"

enum { BLOCK = 256 };

__global__ void write_term(int *out, int first, int step, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = first + i * step;
}

void sequence(int *out, int first, int step, int n) {
    int blocks = (n + BLOCK - 1) / BLOCK;
    write_term<<<blocks, BLOCK>>>(out, first, step, n);
    CHECK(cudaGetLastError());
}
