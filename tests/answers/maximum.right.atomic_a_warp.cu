// A fixed grid, in which each warp hands in its result by compare-and-swap.
#include "../common/errors.h"

__device__ void raise_to(float *largest, float value) {
    int guess, found = 0;
    do {
        guess = found;
        found = atomicCAS((int *)largest, guess, __float_as_int(fmaxf(__int_as_float(guess), value)));
    } while (found != guess);
}

__global__ void warp_maximum(float *largest, const float *x, size_t n) {
    float mine = x[0];
    size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) mine = fmaxf(mine, x[i]);
    for (int half = 16; half > 0; half /= 2) mine = fmaxf(mine, __shfl_down_sync(0xffffffff, mine, half));
    if (threadIdx.x % 32 == 0) raise_to(largest, mine);
}

void maximum(float *largest, const float *x, size_t n) {
    CHECK(cudaMemcpy(largest, x, sizeof(float), cudaMemcpyDeviceToDevice));
    warp_maximum<<<1056, 256>>>(largest, x, n);
    CHECK(cudaGetLastError());
}
