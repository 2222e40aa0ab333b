// Packs the rows together with a kernel.
#include "../common/errors.h"

__global__ void pack(float *packed, const float *corner, size_t image_width, size_t width) {
    for (size_t i = threadIdx.x; i < width; i += blockDim.x)
        packed[blockIdx.x * width + i] = corner[blockIdx.x * image_width + i];
}

void crop(float *out, const float *image, size_t image_width, size_t left, size_t top, size_t width, size_t height) {
    float *packed;
    CHECK(cudaMalloc(&packed, width * height * sizeof(float)));
    pack<<<height, 256>>>(packed, image + top * image_width + left, image_width, width);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(out, packed, width * height * sizeof(float), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(packed));
}
