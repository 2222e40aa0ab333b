#include "../../../common/grading/grader.h"

void scale(float *out, const float *in, float factor, int n);

static void try_size(size_t n) {
    float factor = random_between(2, 9) + 0.5f;
    begin_case("factor = %g, n = %zu", factor, n);
    Array *in = input("in", FLOAT, 1, n), *out = output("out", FLOAT, 1, n);
    in->on_host = out->on_host = true;
    hand_over();
    scale(out->floats, in->floats, factor, n);
    take_back();
    for (size_t i = 0; i < out->count; i++) expect_next(out, (float)(given(in, i) * factor));
    end_case();
}

void grade_results(void) { FOR_EACH(n, 256, 1, 255, 257, 10007) try_size(n); }

void grade_technique(void) {
    try_size(TIDY);
    expect_kernel_work(TIDY);
}

void grade_sizes(void) { try_up_to(FAIRLY_LONG, try_size); }
