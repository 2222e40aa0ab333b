// One loop over all the elements, in a fixed grid.
#include "../common/errors.h"

__global__ void add_to_all(float *matrix, const float *bias, size_t n, size_t columns) {
    size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) matrix[i] += bias[i % columns];
}

void add_bias(float *matrix, const float *bias, size_t rows, size_t columns) {
    add_to_all<<<1056, 256>>>(matrix, bias, rows * columns, columns);
    CHECK(cudaGetLastError());
}
