// Makes each round a launch, over the whole array.
#include "../common/errors.h"

__global__ void add_from_left(int *to, const int *from, size_t distance, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) to[i] = from[i] + (i >= distance ? from[i - distance] : 0);
}

void prefix_sum(int *out, const int *in, size_t n) {
    size_t bytes = n * sizeof(int);
    int *buffers[2], newer = 0;
    for (int *&buffer : buffers) CHECK(cudaMalloc(&buffer, bytes));
    CHECK(cudaMemcpy(buffers[0], in, bytes, cudaMemcpyDeviceToDevice));
    for (size_t distance = 1; distance < n; distance *= 2, newer = !newer) {
        add_from_left<<<(n + 255) / 256, 256>>>(buffers[!newer], buffers[newer], distance, n);
    }
    CHECK(cudaMemcpy(out, buffers[newer], bytes, cudaMemcpyDeviceToDevice));
    for (int *buffer : buffers) CHECK(cudaFree(buffer));
}
