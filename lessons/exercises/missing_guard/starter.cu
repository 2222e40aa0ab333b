// saxpy sets y[i] to a * x[i] + y[i]. Every result is right, and on a GPU it may pass its tests for years. Then one day
// some other array is damaged. Find out why, and mend it for any n from 1 to 100 million.
#include "../common/errors.h"

enum { BLOCK = 256 };

__global__ void saxpy_one(float *y, const float *x, float a, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    y[i] = a * x[i] + y[i];
}

void saxpy(float *y, const float *x, float a, size_t n) {
    saxpy_one<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(y, x, a, n);
    CHECK(cudaGetLastError());
}
