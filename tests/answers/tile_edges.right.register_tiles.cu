// Tiles of 128, in which each thread makes 8 x 8 elements.
#include "../common/errors.h"

enum { SIDE = 128, DEPTH = 8, ACROSS = 16, EACH = SIDE / ACROSS };

__global__ void multiply_tile(float *c, const float *a, const float *b, size_t m, size_t n, size_t k) {
    __shared__ float a_tile[SIDE][DEPTH], b_tile[DEPTH][SIDE];
    size_t top = blockIdx.y * SIDE, left = blockIdx.x * SIDE;
    unsigned x = threadIdx.x % ACROSS, y = threadIdx.x / ACROSS;
    float sums[EACH][EACH] = {};
    for (size_t first = 0; first < k; first += DEPTH) {
        for (unsigned t = threadIdx.x; t < SIDE * DEPTH; t += blockDim.x) {
            size_t row = top + t / DEPTH, step = first + t % DEPTH;
            a_tile[t / DEPTH][t % DEPTH] = row < m && step < k ? a[row * k + step] : 0;
            size_t column = left + t % SIDE;
            step = first + t / SIDE;
            b_tile[t / SIDE][t % SIDE] = step < k && column < n ? b[step * n + column] : 0;
        }
        __syncthreads();
        for (int i = 0; i < DEPTH; i++) {
            for (int r = 0; r < EACH; r++) {
                for (int s = 0; s < EACH; s++) sums[r][s] += a_tile[y + r * ACROSS][i] * b_tile[i][x + s * ACROSS];
            }
        }
        __syncthreads();
    }
    for (int r = 0; r < EACH; r++) {
        for (int s = 0; s < EACH; s++) {
            size_t row = top + y + r * ACROSS, column = left + x + s * ACROSS;
            if (row < m && column < n) c[row * n + column] = sums[r][s];
        }
    }
}

void multiply(float *c, const float *a, const float *b, size_t m, size_t n, size_t k) {
    multiply_tile<<<dim3((n + SIDE - 1) / SIDE, (m + SIDE - 1) / SIDE), ACROSS * ACROSS>>>(c, a, b, m, n, k);
    CHECK(cudaGetLastError());
}
