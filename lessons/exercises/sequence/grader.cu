#include "../../../common/grading/grader.h"

void sequence(int *out, int first, int step, int n);

static void try_size(size_t n) {
    int first = random_between(1, 99), step = random_between(2, 9);
    if (n % 2 == 1) step = -step;
    begin_case("first = %d, step = %d, n = %zu", first, step, n);
    Array *out = output("out", INT, 1, n);
    hand_over();
    sequence(out->ints, first, step, n);
    take_back();
    for (size_t i = 0; i < out->count; i++) expect_next(out, first + (double)i * step);
    end_case();
}

void grade_results(void) { FOR_EACH(n, 256, 1024, 257, 255, 1, 10006) try_size(n); }

void grade_technique(void) {
    try_size(TIDY);
    expect_kernel_work(TIDY);
}

void grade_sizes(void) { try_up_to(LONGEST, try_size); }
