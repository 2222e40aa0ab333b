// resample stretches or squeezes a signal: out[i] is in[i * in_count / out_count], the division rounding down. It works
// on short clips, and fails on two seconds of sound. Yet both counts, and every index, fit in an int. Make it exact for
// any counts from 1 to 100 million.
#include "../common/errors.h"

enum { BLOCK = 256 };

__global__ void pick_sample(float *out, int out_count, const float *in, int in_count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= out_count) return;
    size_t source = i * in_count / out_count;
    out[i] = in[source];
}

void resample(float *out, int out_count, const float *in, int in_count) {
    pick_sample<<<(out_count + BLOCK - 1) / BLOCK, BLOCK>>>(out, out_count, in, in_count);
    CHECK(cudaGetLastError());
}
