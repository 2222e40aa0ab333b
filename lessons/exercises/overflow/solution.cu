// An int times an int is an int, whatever the result is stored in. So widen one factor before multiplying. The same
// fault hides in row * columns and in blockIdx.x * blockDim.x, where it takes gigabytes of data to show.
#include "../common/errors.h"

enum { BLOCK = 256 };

__global__ void pick_sample(float *out, int out_count, const float *in, int in_count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= out_count) return;
    size_t source = (size_t)i * in_count / out_count;
    out[i] = in[source];
}

void resample(float *out, int out_count, const float *in, int in_count) {
    pick_sample<<<(out_count + BLOCK - 1) / BLOCK, BLOCK>>>(out, out_count, in, in_count);
    CHECK(cudaGetLastError());
}
