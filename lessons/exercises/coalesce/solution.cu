// A warp is 32 threads that are neighbours in x. With x along a row, its 32 floats fill 4 sectors of 32 bytes. With x
// down a column, each float lay in a sector of its own, and the other 28 bytes came along for nothing.
#include "../common/errors.h"

__global__ void add_to_element(float *matrix, const float *bias, size_t rows, size_t columns) {
    size_t column = blockIdx.x * blockDim.x + threadIdx.x;
    size_t row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && column < columns) matrix[row * columns + column] += bias[column];
}

void add_bias(float *matrix, const float *bias, size_t rows, size_t columns) {
    dim3 block(32, 8);
    dim3 grid((columns + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
    add_to_element<<<grid, block>>>(matrix, bias, rows, columns);
    CHECK(cudaGetLastError());
}
