// row_sums adds up each row of a matrix of halves, with a warp for each row, and gives the sums as floats. They should
// be as good as float arithmetic can make them. But only the first three or four digits are right. Keep at least a warp
// for each row, with coalesced loads and no atomic for each element. Each side of the matrix is from 1 to 100,000.
#include <cuda_fp16.h>

#include "../common/errors.h"

enum { WARP = 32 };

__global__ void sum_row(float *sums, const half *matrix, size_t columns) {
    const half *row = matrix + blockIdx.x * columns;
    half mine = __float2half(0);
    for (size_t i = threadIdx.x; i < columns; i += WARP) {
        mine = __float2half(__half2float(mine) + __half2float(row[i]));
    }
    float sum = __half2float(mine);
    for (int distance = WARP / 2; distance > 0; distance /= 2) sum += __shfl_down_sync(0xffffffff, sum, distance);
    if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

void row_sums(float *sums, const half *matrix, size_t rows, size_t columns) {
    sum_row<<<rows, WARP>>>(sums, matrix, columns);
    CHECK(cudaGetLastError());
}
