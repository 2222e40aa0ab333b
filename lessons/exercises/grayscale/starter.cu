// Turn a colour image gray. Both images are stored row after row. A colour pixel is three bytes (red, green, blue), and
// a gray pixel is one: (77 * red + 150 * green + 29 * blue) / 256, in whole numbers. Use a 2-D grid, a thread a pixel.
// The width and the height are each from 1 to 100,000.
#include "../common/errors.h"

__global__ void gray_pixel(unsigned char *gray, const unsigned char *rgb, int width, int height) {
    // Your code goes here.
}

void grayscale(unsigned char *gray, const unsigned char *rgb, int width, int height) {
    dim3 block(32, 8);
    dim3 grid(1, 1);  // this covers only the top left corner
    gray_pixel<<<grid, block>>>(gray, rgb, width, height);
    CHECK(cudaGetLastError());
}
