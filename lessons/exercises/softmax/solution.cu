// Subtracting one number from a whole row changes none of its shares. Subtract the largest, and no exp is above 1,
// while their sum is at least 1. That makes three passes over the row: its maximum, its sum, and the shares.
#include <math.h>

#include "../common/errors.h"

enum { WARP = 32 };
static const unsigned ALL_LANES = 0xffffffff;

// __shfl_xor_sync gives lane l the x of lane l ^ bit. Lanes thus swap in pairs, and all of them end with the result.
__device__ float warp_maximum(float x) {
    for (int bit = WARP / 2; bit > 0; bit /= 2) x = fmaxf(x, __shfl_xor_sync(ALL_LANES, x, bit));
    return x;
}

__device__ float warp_sum(float x) {
    for (int bit = WARP / 2; bit > 0; bit /= 2) x += __shfl_xor_sync(ALL_LANES, x, bit);
    return x;
}

__global__ void softmax_row(float *out, const float *in, size_t columns) {
    const float *scores = in + blockIdx.x * columns;
    float *shares = out + blockIdx.x * columns;

    float largest = -INFINITY;
    for (size_t i = threadIdx.x; i < columns; i += WARP) largest = fmaxf(largest, scores[i]);
    largest = warp_maximum(largest);

    float sum = 0;
    for (size_t i = threadIdx.x; i < columns; i += WARP) sum += expf(scores[i] - largest);
    sum = warp_sum(sum);

    for (size_t i = threadIdx.x; i < columns; i += WARP) shares[i] = expf(scores[i] - largest) / sum;
}

void softmax(float *out, const float *in, size_t rows, size_t columns) {
    softmax_row<<<rows, WARP>>>(out, in, columns);
    CHECK(cudaGetLastError());
}
