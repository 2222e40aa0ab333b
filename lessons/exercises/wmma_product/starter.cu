// Set C to A B on tensor cores. A is m x k and B is k x n, both of halves; C is of floats. All are stored row after
// row, and m, n and k are multiples of 16, up to 100,000. Each block is one warp, and makes one 16 x 16 tile of C.
#include <cuda_fp16.h>
#include <mma.h>

#include "../common/errors.h"

namespace wmma = nvcuda::wmma;
enum { TILE = 16, WARP = 32 };

__global__ void multiply_tile(float *c, const half *a, const half *b, size_t n, size_t k) {
    size_t top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    wmma::fragment<wmma::accumulator, TILE, TILE, TILE, float> sum;
    wmma::fill_fragment(sum, 0);

    // Your code goes here.

    wmma::store_matrix_sync(c + top * n + left, sum, n, wmma::mem_row_major);
}

void multiply(float *c, const half *a, const half *b, size_t m, size_t n, size_t k) {
    multiply_tile<<<dim3(n / TILE, m / TILE), WARP>>>(c, a, b, n, k);
    CHECK(cudaGetLastError());
}
