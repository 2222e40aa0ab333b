// x runs along a row and y down the image. The grid overhangs both the right edge and the bottom, so there are two
// guards: a thread past the right edge would otherwise land on the next row.
#include "../common/errors.h"

__global__ void gray_pixel(unsigned char *gray, const unsigned char *rgb, int width, int height) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column >= width || row >= height) return;
    size_t pixel = (size_t)row * width + column;
    const unsigned char *colour = &rgb[3 * pixel];
    gray[pixel] = (77 * colour[0] + 150 * colour[1] + 29 * colour[2]) / 256;
}

void grayscale(unsigned char *gray, const unsigned char *rgb, int width, int height) {
    dim3 block(32, 8);
    dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
    gray_pixel<<<grid, block>>>(gray, rgb, width, height);
    CHECK(cudaGetLastError());
}
