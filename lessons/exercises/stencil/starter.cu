// smooth sets out[i] to the mean of the 17 floats from in[i - 8] to in[i + 8], taking those beyond the ends as 0. It is
// right, but it asks global memory for every float 17 times. Make it ask about once, and twice at most. Keep the loads
// and stores coalesced, and cause no bank conflicts. n is from 1 to 100 million.
#include "../common/errors.h"

enum { BLOCK = 256, RADIUS = 8, WIDTH = 2 * RADIUS + 1 };

__device__ float element_or_zero(const float *in, long long i, long long n) { return i >= 0 && i < n ? in[i] : 0; }

__global__ void smooth_one(float *out, const float *in, long long n) {
    long long i = (long long)blockIdx.x * BLOCK + threadIdx.x;
    if (i >= n) return;
    float sum = 0;
    for (int offset = -RADIUS; offset <= RADIUS; offset++) sum += element_or_zero(in, i + offset, n);
    out[i] = sum / WIDTH;
}

void smooth(float *out, const float *in, size_t n) {
    smooth_one<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(out, in, n);
    CHECK(cudaGetLastError());
}
