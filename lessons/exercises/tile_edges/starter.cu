// multiply sets C to A B, where A is m x k and B is k x n, all stored row after row. It works in tiles of shared
// memory, and is right whenever m, n and k are multiples of 16. Make it right when each is anything from 1 to 100,000,
// and keep tiles of 16 or more.
#include "../common/errors.h"

enum { TILE = 16 };

__global__ void multiply_tile(float *c, const float *a, const float *b, size_t m, size_t n, size_t k) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    unsigned x = threadIdx.x, y = threadIdx.y;
    size_t row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    if (row >= m || column >= n) return;

    float sum = 0;
    for (size_t first = 0; first < k; first += TILE) {
        a_tile[y][x] = a[row * k + first + x];
        b_tile[y][x] = b[(first + y) * n + column];
        __syncthreads();
        for (int i = 0; i < TILE; i++) sum += a_tile[y][i] * b_tile[i][x];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

void multiply(float *c, const float *a, const float *b, size_t m, size_t n, size_t k) {
    dim3 grid((n + TILE - 1) / TILE, (m + TILE - 1) / TILE);
    multiply_tile<<<grid, dim3(TILE, TILE)>>>(c, a, b, m, n, k);
    CHECK(cudaGetLastError());
}
