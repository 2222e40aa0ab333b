// A block's 256 results need 272 floats: its own, and a *halo* of 8 on each side. The block loads them into shared
// memory once. Threads past the end still load and still reach the barrier; they only skip the sum.
#include "../common/errors.h"

enum { BLOCK = 256, RADIUS = 8, WIDTH = 2 * RADIUS + 1, TILE = BLOCK + 2 * RADIUS };

__device__ float element_or_zero(const float *in, long long i, long long n) { return i >= 0 && i < n ? in[i] : 0; }

__global__ void smooth_one(float *out, const float *in, long long n) {
    __shared__ float tile[TILE];
    long long first = (long long)blockIdx.x * BLOCK, i = first + threadIdx.x;
    for (int t = threadIdx.x; t < TILE; t += BLOCK) tile[t] = element_or_zero(in, first - RADIUS + t, n);
    __syncthreads();

    if (i >= n) return;
    float sum = 0;
    for (int offset = 0; offset < WIDTH; offset++) sum += tile[threadIdx.x + offset];
    out[i] = sum / WIDTH;
}

void smooth(float *out, const float *in, size_t n) {
    smooth_one<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(out, in, n);
    CHECK(cudaGetLastError());
}
