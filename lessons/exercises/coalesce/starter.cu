// add_bias adds bias[column] to every element of a matrix, which is stored row after row. It is right, but moves eight
// times the memory that it needs to. Make each warp's loads and stores fall side by side. Each side of the matrix is
// from 1 to 100,000.
#include "../common/errors.h"

__global__ void add_to_element(float *matrix, const float *bias, size_t rows, size_t columns) {
    size_t row = blockIdx.x * blockDim.x + threadIdx.x;
    size_t column = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && column < columns) matrix[row * columns + column] += bias[column];
}

void add_bias(float *matrix, const float *bias, size_t rows, size_t columns) {
    dim3 block(32, 8);
    dim3 grid((rows + block.x - 1) / block.x, (columns + block.y - 1) / block.y);
    add_to_element<<<grid, block>>>(matrix, bias, rows, columns);
    CHECK(cudaGetLastError());
}
