// Blocks of 32 x 8, in a fixed grid, whose threads each move several floats.
#include "../common/errors.h"

enum { TILE = 32 };

__global__ void transpose_tiles(float *out, const float *in, size_t rows, size_t columns) {
    __shared__ float tile[TILE][TILE + 1];
    size_t across = (columns + TILE - 1) / TILE, tiles = across * ((rows + TILE - 1) / TILE);
    for (size_t number = blockIdx.x; number < tiles; number += gridDim.x) {
        size_t top = number / across * TILE, left = number % across * TILE, x = threadIdx.x;
        for (unsigned y = threadIdx.y; y < TILE; y += blockDim.y) {
            if (top + y < rows && left + x < columns) tile[y][x] = in[(top + y) * columns + left + x];
        }
        __syncthreads();
        for (unsigned y = threadIdx.y; y < TILE; y += blockDim.y) {
            if (top + x < rows && left + y < columns) out[(left + y) * rows + top + x] = tile[x][y];
        }
        __syncthreads();
    }
}

void transpose(float *out, const float *in, size_t rows, size_t columns) {
    transpose_tiles<<<1056, dim3(TILE, 8)>>>(out, in, rows, columns);
    CHECK(cudaGetLastError());
}
