// A half keeps 11 bits, so a running total in one is rounded at every step: 2048 + 1 is 2048. Store in halves, to save
// memory, but add in floats. Tensor cores do the same.
#include <cuda_fp16.h>

#include "../common/errors.h"

enum { WARP = 32 };

__global__ void sum_row(float *sums, const half *matrix, size_t columns) {
    const half *row = matrix + blockIdx.x * columns;
    float sum = 0;
    for (size_t i = threadIdx.x; i < columns; i += WARP) sum += __half2float(row[i]);
    for (int distance = WARP / 2; distance > 0; distance /= 2) sum += __shfl_down_sync(0xffffffff, sum, distance);
    if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

void row_sums(float *sums, const half *matrix, size_t rows, size_t columns) {
    sum_row<<<rows, WARP>>>(sums, matrix, columns);
    CHECK(cudaGetLastError());
}
