// Eight rows to a block, with the maximum and the sum found in one pass.
#include "../common/errors.h"

enum { WARP = 32, WARPS = 8 };

__device__ void merge(float *largest, float *sum, float other_largest, float other_sum) {
    float both = fmaxf(*largest, other_largest);
    *sum = *sum * __expf(*largest - both) + other_sum * __expf(other_largest - both);
    *largest = both;
}

__global__ void softmax_rows(float *out, const float *in, size_t rows, size_t columns) {
    size_t row = blockIdx.x * WARPS + threadIdx.y;
    if (row >= rows) return;
    float largest = -1e30f, sum = 0;
    for (size_t i = threadIdx.x; i < columns; i += WARP) merge(&largest, &sum, in[row * columns + i], 1);
    for (int bit = WARP / 2; bit > 0; bit /= 2) {
        merge(&largest, &sum, __shfl_xor_sync(0xffffffff, largest, bit), __shfl_xor_sync(0xffffffff, sum, bit));
    }
    for (size_t i = threadIdx.x; i < columns; i += WARP)
        out[row * columns + i] = __expf(in[row * columns + i] - largest) / sum;
}

void softmax(float *out, const float *in, size_t rows, size_t columns) {
    softmax_rows<<<(rows + WARPS - 1) / WARPS, dim3(WARP, WARPS)>>>(out, in, rows, columns);
    CHECK(cudaGetLastError());
}
