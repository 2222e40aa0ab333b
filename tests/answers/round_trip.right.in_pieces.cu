// Works in pieces, on two streams.
#include "../common/errors.h"

enum { BLOCK = 256, PIECE = 1 << 16 };

__global__ void scale_in_place(float *x, float factor, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) x[i] *= factor;
}

void scale(float *out, const float *in, float factor, int n) {
    float *x;
    cudaStream_t streams[2];
    CHECK(cudaMalloc(&x, n * sizeof(float)));
    for (cudaStream_t &stream : streams) CHECK(cudaStreamCreate(&stream));
    for (int first = 0; first < n; first += PIECE) {
        int count = min(n - first, (int)PIECE);
        cudaStream_t stream = streams[first / PIECE % 2];
        CHECK(cudaMemcpyAsync(x + first, in + first, count * sizeof(float), cudaMemcpyHostToDevice, stream));
        scale_in_place<<<(count + BLOCK - 1) / BLOCK, BLOCK, 0, stream>>>(x + first, factor, count);
        CHECK(cudaMemcpyAsync(out + first, x + first, count * sizeof(float), cudaMemcpyDeviceToHost, stream));
    }
    CHECK(cudaDeviceSynchronize());
    for (cudaStream_t stream : streams) CHECK(cudaStreamDestroy(stream));
    CHECK(cudaFree(x));
}
