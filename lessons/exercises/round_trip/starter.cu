// Set out[i] to in[i] * factor, on the GPU. The kernel is ready, but in and out are the host's memory, which a kernel
// cannot use. Write the rest, leave in as it is, and leave nothing allocated. n is from 1 to 100 million.
#include "../common/errors.h"

enum { BLOCK = 256 };

__global__ void scale_in_place(float *x, float factor, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) x[i] *= factor;
}

void scale(float *out, const float *in, float factor, int n) {
    // Your code goes here.
}
