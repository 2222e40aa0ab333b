// cudaMemcpy2D copies rows that lie a fixed distance apart, the *pitch*, and each side has its own. Pitches and the
// width are in bytes; the height is in rows.
#include "../common/errors.h"

void crop(float *out, const float *image, size_t image_width, size_t left, size_t top, size_t width, size_t height) {
    const float *corner = image + top * image_width + left;
    size_t row_bytes = width * sizeof(float), image_pitch = image_width * sizeof(float);
    CHECK(cudaMemcpy2D(out, row_bytes, corner, image_pitch, row_bytes, height, cudaMemcpyDeviceToHost));
}
