#include "../../../common/grading/grader.h"

void saxpy(float *y, const float *x, float a, size_t n);

static void try_size(size_t n) {
    int a = random_between(2, 9);
    begin_case("a = %d, n = %zu", a, n);
    Array *x = input("x", FLOAT, 1, n), *y = in_out("y", FLOAT, 1, n);
    hand_over();
    saxpy(y->floats, x->floats, a, n);
    take_back();
    double tolerance = 2 * (a + 1) * FLOAT_ROUNDING;  // two roundings, of numbers below a + 1
    for (size_t i = 0; i < y->count; i++) expect_next(y, a * given(x, i) + given(y, i), tolerance);
    end_case();
}

void grade_results(void) { FOR_EACH(n, 256, 1000, 1, 255, 257, 10006) try_size(n); }

void grade_technique(void) {
    try_size(TIDY);
    expect_kernel_work(TIDY);
}

void grade_sizes(void) { try_up_to(LONGEST, try_size); }
