// A block reads a tile along the rows of in, and writes it along the rows of out. The turn happens in shared memory,
// where a warp reads down a column. With rows of 32 floats that column would lie all in one bank; with rows of 33, each
// float of it lies one bank further on.
#include "../common/errors.h"

enum { TILE = 32 };

__global__ void transpose_tile(float *out, const float *in, size_t rows, size_t columns) {
    __shared__ float tile[TILE][TILE + 1];
    size_t top = (size_t)blockIdx.y * TILE, left = (size_t)blockIdx.x * TILE;

    size_t row = top + threadIdx.y, column = left + threadIdx.x;
    if (row < rows && column < columns) tile[threadIdx.y][threadIdx.x] = in[row * columns + column];
    __syncthreads();

    row = top + threadIdx.x;  // a row of in is a column of out, so x now runs along that
    column = left + threadIdx.y;
    if (row < rows && column < columns) out[column * rows + row] = tile[threadIdx.x][threadIdx.y];
}

void transpose(float *out, const float *in, size_t rows, size_t columns) {
    dim3 grid((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
    transpose_tile<<<grid, dim3(TILE, TILE)>>>(out, in, rows, columns);
    CHECK(cudaGetLastError());
}
