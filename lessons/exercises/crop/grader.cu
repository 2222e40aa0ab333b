#include "../../../common/grading/grader.h"

void crop(float *out, const float *image, size_t image_width, size_t left, size_t top, size_t width, size_t height);

static void try_rectangle(size_t image_width, size_t left, size_t top, size_t width, size_t height) {
    begin_case("image_width = %zu, left = %zu, top = %zu, width = %zu, height = %zu%s", image_width, left, top, width,
               height, graded_stage == ESTIMATE ? ", out pinned" : "");
    Array *image = input("image", FLOAT, top + height, image_width), *out = output("out", FLOAT, height, width);
    out->on_host = true;
    hand_over();
    crop(out->floats, image->floats, image_width, left, top, width, height);
    take_back();
    for (size_t i = 0; i < out->count; i++) {
        expect_next(out, given(image, (top + i / width) * image_width + left + i % width));
    }
    end_case();
}

void grade_results(void) {
    try_rectangle(10, 2, 1, 5, 3);
    try_rectangle(1, 0, 0, 1, 1);
    try_rectangle(33, 0, 0, 33, 17);
    try_rectangle(101, 100, 7, 1, 50);
    try_rectangle(211, 13, 29, 97, 61);
}

// An answer may pack the rows together on the device first, but not one at a time.
void grade_technique(void) {
    size_t width = 64, height = 100, bytes = width * height * sizeof(float);
    try_rectangle(256, 32, 16, width, height);
    size_t other_calls = case_watch.copies_on_device + case_watch.launch_count;
    if (case_watch.copies_to_host != 1) wrong("it makes %zu copies to the host, want 1.", case_watch.copies_to_host);
    if (other_calls > 1)
        wrong("it makes %zu copies and launches on the device, and each has a fixed cost too.", other_calls);
    if (case_watch.bytes_to_host > bytes) {
        wrong("it copies %zu bytes to the host, and the rectangle has only %zu.", case_watch.bytes_to_host, bytes);
    }
}

void grade_sizes(void) {
    try_rectangle(5, 1, 2, 3, LONGEST_SIDE);
    try_rectangle(LONGEST_SIDE, 2, 1, LONGEST_SIDE - 3, 3);
    try_rectangle(2063, 5, 7, 2053, 2053);
}

void try_full_size(void) { try_rectangle(FULL_SIDE, 32, 16, FULL_SIDE / 2, FULL_SIDE / 2); }
