#include "../../../common/grading/grader.h"

void block_sums(int *sums, const int *x, size_t n);

enum { RUN = 256 };

static void try_size(size_t n) {
    begin_case("n = %zu", n);
    Array *x = input("x", INT, 1, n), *sums = output("sums", INT, 1, (n + RUN - 1) / RUN);
    if (n > RUN) give(x, RUN, (1 << 28) + 1);  // more digits than a float has
    hand_over();
    block_sums(sums->ints, x->ints, n);
    take_back();
    for (size_t first = 0; first < x->count; first += RUN) {
        double sum = 0;
        for (size_t i = first; i < first + RUN && i < n; i++) sum += given(x, i);
        expect_next(sums, sum);
    }
    end_case();
}

void grade_results(void) { FOR_EACH(n, 256, 1, 255, 257, 5003) try_size(n); }

void grade_technique(void) {
    const char *advice = "Keep the tree, in which half of the threads add at once.";
    try_size(TIDY);
    expect_few_atomics(TIDY, advice);
    expect_no_lone_thread(advice);
    expect_kernel_work(TIDY);
}

void grade_sizes(void) { try_up_to(LONGEST, try_size); }
