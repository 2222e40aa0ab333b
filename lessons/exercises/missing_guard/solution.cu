// The last block overhangs the arrays. A GPU seldom notices a small overrun: it lands in padding, or in the next
// allocation. Comparing results cannot find that, which is why there are checkers.
#include "../common/errors.h"

enum { BLOCK = 256 };

__global__ void saxpy_one(float *y, const float *x, float a, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = a * x[i] + y[i];
}

void saxpy(float *y, const float *x, float a, size_t n) {
    saxpy_one<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(y, x, a, n);
    CHECK(cudaGetLastError());
}
