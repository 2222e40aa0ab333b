#include "../../../common/grading/grader.h"

void squares(float *out, const float *in, int n);

static void try_size(size_t n) {
    begin_case("n = %zu", n);
    Array *in = input("in", FLOAT, 1, n), *out = output("out", FLOAT, 1, n);
    in->on_host = out->on_host = true;
    hand_over();
    squares(out->floats, in->floats, n);
    take_back();
    for (size_t i = 0; i < out->count; i++) expect_next(out, (float)(given(in, i) * given(in, i)));
    end_case();
}

void grade_results(void) { FOR_EACH(n, 1000, 1, 256, 257, 10007) try_size(n); }

void grade_technique(void) {
    try_size(TIDY);
    expect_kernel_work(TIDY);
}

void grade_sizes(void) { try_up_to(FAIRLY_LONG, try_size); }
