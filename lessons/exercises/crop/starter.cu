// crop brings a rectangle of an image from the device to out, on the host, where its rows follow each other with no
// gaps. It is right, but each copy or launch has a fixed cost of some microseconds. Do it in one copy to the host, of
// no more bytes than now, and make no call for each row. Each side is from 1 to 100,000.
#include "../common/errors.h"

void crop(float *out, const float *image, size_t image_width, size_t left, size_t top, size_t width, size_t height) {
    for (size_t row = 0; row < height; row++) {
        const float *from = image + (top + row) * image_width + left;
        CHECK(cudaMemcpy(out + row * width, from, width * sizeof(float), cudaMemcpyDeviceToHost));
    }
}
