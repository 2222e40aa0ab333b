// A block for each row, in x, whose threads walk along it.
#include "../common/errors.h"

__global__ void add_to_row(float *matrix, const float *bias, size_t columns) {
    for (size_t i = threadIdx.x; i < columns; i += blockDim.x) matrix[blockIdx.x * columns + i] += bias[i];
}

void add_bias(float *matrix, const float *bias, size_t rows, size_t columns) {
    add_to_row<<<rows, 1024>>>(matrix, bias, columns);
    CHECK(cudaGetLastError());
}
