// The loop of any matrix product, with 16 x 16 tiles in place of numbers. There is no threadIdx: the warp's 32 threads
// make each call together, with the same arguments. A load's last argument is the length of a row of the whole matrix.
#include <cuda_fp16.h>
#include <mma.h>

#include "../common/errors.h"

namespace wmma = nvcuda::wmma;
enum { TILE = 16, WARP = 32 };

__global__ void multiply_tile(float *c, const half *a, const half *b, size_t n, size_t k) {
    size_t top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    wmma::fragment<wmma::accumulator, TILE, TILE, TILE, float> sum;
    wmma::fill_fragment(sum, 0);

    wmma::fragment<wmma::matrix_a, TILE, TILE, TILE, half, wmma::row_major> a_tile;
    wmma::fragment<wmma::matrix_b, TILE, TILE, TILE, half, wmma::row_major> b_tile;
    for (size_t first = 0; first < k; first += TILE) {
        wmma::load_matrix_sync(a_tile, a + top * k + first, k);
        wmma::load_matrix_sync(b_tile, b + first * n + left, n);
        wmma::mma_sync(sum, a_tile, b_tile, sum);
    }

    wmma::store_matrix_sync(c + top * n + left, sum, n, wmma::mem_row_major);
}

void multiply(float *c, const half *a, const half *b, size_t m, size_t n, size_t k) {
    multiply_tile<<<dim3(n / TILE, m / TILE), WARP>>>(c, a, b, n, k);
    CHECK(cudaGetLastError());
}
