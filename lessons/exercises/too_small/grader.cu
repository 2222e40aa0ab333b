#include "../../../common/grading/grader.h"

void reverse(float *data, int n);

static void try_size(size_t n) {
    begin_case("n = %zu", n);
    Array *data = in_out("data", FLOAT, 1, n);
    hand_over();
    reverse(data->floats, n);
    take_back();
    for (size_t i = 0; i < data->count; i++) expect_next(data, given(data, n - 1 - i));
    end_case();
}

void grade_results(void) { FOR_EACH(n, 100, 1, 256, 257, 514, 10007) try_size(n); }

void grade_technique(void) {
    try_size(TIDY);
    expect_kernel_work(TIDY);
}

void grade_sizes(void) { try_up_to(FAIRLY_LONG, try_size); }
