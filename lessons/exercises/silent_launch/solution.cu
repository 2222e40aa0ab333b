// A launch can fail twice over: it can be refused, or its kernel can crash. cudaGetLastError reports the first, and
// synchronising the second. A refused launch was never queued, so waiting for the queue finds nothing wrong.
#include "../common/errors.h"

__global__ void fill_one(int *out, int value, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = value;
}

cudaError_t fill(int *out, int value, int n, int threads) {
    fill_one<<<(n + threads - 1) / threads, threads>>>(out, value, n);
    cudaError_t error = cudaGetLastError();  // asking clears it, so ask once and keep the answer
    if (error != cudaSuccess) return error;
    return cudaDeviceSynchronize();
}
