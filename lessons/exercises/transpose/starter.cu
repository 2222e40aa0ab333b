// transpose turns in, of rows x columns, into out, of columns x rows. Both are stored row after row. It is right, and
// its loads are coalesced, but its stores are not; swap x and y, and it is the other way round. Coalesce both, by way
// of shared memory, and with no bank conflicts. Each side is from 1 to 100,000.
#include "../common/errors.h"

enum { TILE = 32 };

__global__ void transpose_tile(float *out, const float *in, size_t rows, size_t columns) {
    size_t row = blockIdx.y * TILE + threadIdx.y, column = blockIdx.x * TILE + threadIdx.x;
    if (row < rows && column < columns) out[column * rows + row] = in[row * columns + column];
}

void transpose(float *out, const float *in, size_t rows, size_t columns) {
    dim3 grid((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
    transpose_tile<<<grid, dim3(TILE, TILE)>>>(out, in, rows, columns);
    CHECK(cudaGetLastError());
}
