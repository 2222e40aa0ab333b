// A dot product as older books write it. `volatile` makes the CPU back end run a whole file unoptimised, so these
// kernels have a file to themselves.
#include "../cases.h"

constexpr int THREADS = 256, N = 4 * M;

// This counts on a warp's lanes moving in step, which CUDA no longer promises. New code uses shuffles.
__device__ void finish_in_warp(volatile float *partial, int t) {
    partial[t] += partial[t + 32];
    partial[t] += partial[t + 16];
    partial[t] += partial[t + 8];
    partial[t] += partial[t + 4];
    partial[t] += partial[t + 2];
    partial[t] += partial[t + 1];
}

__global__ void dot(float *block_sums, const float *a, const float *b, int n) {
    __shared__ float partial[THREADS];
    int t = threadIdx.x;
    float sum = 0;
    for (int i = blockIdx.x * THREADS + t; i < n; i += gridDim.x * THREADS) sum += a[i] * b[i];
    partial[t] = sum;
    __syncthreads();
    for (int active = THREADS / 2; active > 32; active /= 2) {
        if (t < active) partial[t] += partial[t + active];
        __syncthreads();
    }
    if (t < 32) finish_in_warp(partial, t);
    if (t == 0) block_sums[blockIdx.x] = partial[0];
}

static void dot_in(int blocks) {
    float *a = uniform(N), *b = uniform(N), *block_sums = zeros(blocks);
    measure([&] { dot<<<blocks, THREADS>>>(block_sums, a, b, N); });
}

CASE("dot/blocks32") { dot_in(32); }
CASE("dot/pair_a_thread") { dot_in(N / THREADS); }
