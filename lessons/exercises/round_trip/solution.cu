// Allocate, copy in, launch, copy out, free. There is no call to synchronise: the copy joins the same queue as the
// kernel, behind it, and returns only when the data has arrived.
#include "../common/errors.h"

enum { BLOCK = 256 };

__global__ void scale_in_place(float *x, float factor, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) x[i] *= factor;
}

void scale(float *out, const float *in, float factor, int n) {
    size_t bytes = n * sizeof(float);
    float *x;
    CHECK(cudaMalloc(&x, bytes));
    CHECK(cudaMemcpy(x, in, bytes, cudaMemcpyHostToDevice));
    scale_in_place<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(x, factor, n);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(out, x, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(x));
}
