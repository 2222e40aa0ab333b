// A thread has two jobs: to load for its block, and to compute for itself. One that lies outside C has no result, but
// its neighbours need its loads. So nobody leaves early, and each access has its own guard. Zeros add nothing to a sum.
#include "../common/errors.h"

enum { TILE = 16 };

__global__ void multiply_tile(float *c, const float *a, const float *b, size_t m, size_t n, size_t k) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    unsigned x = threadIdx.x, y = threadIdx.y;
    size_t row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;

    float sum = 0;
    for (size_t first = 0; first < k; first += TILE) {
        a_tile[y][x] = row < m && first + x < k ? a[row * k + first + x] : 0;
        b_tile[y][x] = first + y < k && column < n ? b[(first + y) * n + column] : 0;
        __syncthreads();
        for (int i = 0; i < TILE; i++) sum += a_tile[y][i] * b_tile[i][x];
        __syncthreads();
    }
    if (row < m && column < n) c[row * n + column] = sum;
}

void multiply(float *c, const float *a, const float *b, size_t m, size_t n, size_t k) {
    dim3 grid((n + TILE - 1) / TILE, (m + TILE - 1) / TILE);
    multiply_tile<<<grid, dim3(TILE, TILE)>>>(c, a, b, m, n, k);
    CHECK(cudaGetLastError());
}
