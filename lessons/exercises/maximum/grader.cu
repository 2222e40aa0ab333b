#include <float.h>

#include "../../../common/grading/grader.h"

void maximum(float *largest, const float *x, size_t n);

// The floats lie within `spread` of the centre, but for the largest, which is planted where it is easily missed.
// *largest starts out holding more than any of them, as it might after an earlier call.
static void try_data(size_t n, size_t place, double centre, double spread) {
    begin_case("n = %zu, floats near %g and the largest at x[%zu]", n, centre, place);
    if (n > TIDY) {
        advise(
            "Smaller sizes come out right. Does the grid reach every element, however many there are?\n"
            "And can the step that combines the blocks' results take any number of them?");
    }
    Array *x = input("x", FLOAT, 1, n), *largest = in_out("largest", FLOAT, 1, 1);
    for (size_t i = 0; i < x->count; i++) give(x, i, centre + spread * given(x, i));
    give(x, place, centre + 2 * spread);
    give(largest, 0, FLT_MAX);
    hand_over();
    maximum(largest->floats, x->floats, n);
    take_back();
    expect_next(largest, given(x, place));
    end_case();
}

void grade_results(void) {
    try_data(256, 77, 0, 1);
    try_data(1, 0, 0, 1);
    try_data(255, 0, 0, 1);
    try_data(257, 256, 0, 1);
    try_data(1000, 511, -5000, 1);
    try_data(5003, random_between(0, 5002), 5000, 1);
    try_data(1030, 1029, -3e38, 1e36);
    try_data(66049, 66048, -9, 1);  // more blocks of 256 than one such block has threads
}

void grade_technique(void) {
    try_data(TIDY, 5000, 0, 1);
    expect_few_atomics(TIDY, "Atomics on one address take turns. Let each block find its own maximum first.");
    expect_no_lone_thread("Combine values in a tree, as lesson 06 does, in which many threads work at once.");
    expect_kernel_work(TIDY);
}

static void try_size(size_t n) { try_data(n, n - 1, -9, 1); }

void grade_sizes(void) {
    try_data(1100003, 777777, -9, 1);
    try_up_to(LONGEST, try_size, DEEP);
}
