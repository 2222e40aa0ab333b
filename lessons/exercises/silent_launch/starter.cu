// fill should wait for its kernel and return cudaSuccess, or else return the error, be it a refused launch or a kernel
// that crashes. A refusal must not be left pending. Yet when the caller asks for more threads in a block than a GPU
// allows, fill does nothing and reports success. Mend that. Do not change the launch: the choice is the caller's.
#include "../common/errors.h"

__global__ void fill_one(int *out, int value, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = value;
}

cudaError_t fill(int *out, int value, int n, int threads) {
    fill_one<<<(n + threads - 1) / threads, threads>>>(out, value, n);
    return cudaDeviceSynchronize();
}
