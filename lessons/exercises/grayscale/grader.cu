#include "../../../common/grading/grader.h"

void grayscale(unsigned char *gray, const unsigned char *rgb, int width, int height);

static void try_shape(size_t height, size_t width) {
    begin_case("width = %zu, height = %zu", width, height);
    Array *rgb = input("rgb", BYTE, height, 3 * width), *gray = output("gray", BYTE, height, width);
    hand_over();
    grayscale(gray->bytes, rgb->bytes, width, height);
    take_back();
    for (size_t pixel = 0; pixel < gray->count; pixel++) {
        int red = given(rgb, 3 * pixel), green = given(rgb, 3 * pixel + 1), blue = given(rgb, 3 * pixel + 2);
        int shade = (77 * red + 150 * green + 29 * blue) / 256;
        expect_next(gray, shade);
    }
    end_case();
}

void grade_results(void) {
    try_shape(8, 32);
    try_shape(32, 64);
    try_shape(9, 33);
    try_shape(1, 1);
    try_shape(131, 7);
    try_shape(53, 211);
}

void grade_technique(void) {
    try_shape(128, 256);
    expect_kernel_work(128 * 256);
}

void grade_sizes(void) { try_large_shapes(try_shape); }
