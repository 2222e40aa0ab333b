#include "../../../common/grading/grader.h"

void prefix_sum(int *out, const int *in, size_t n);

static void try_size(size_t n) {
    begin_case("n = %zu", n);
    if (n > TIDY) {
        advise(
            "Smaller sizes come out right. Does the grid reach every element, however many there are?\n"
            "And can the step that adds up the blocks' totals take any number of them?");
    }
    Array *in = input("in", INT, 1, n), *out = output("out", INT, 1, n);
    if (n > 1000) give(in, 1000, (1 << 28) + 1);  // more digits than a float has
    hand_over();
    prefix_sum(out->ints, in->ints, n);
    take_back();
    double sum = 0;
    for (size_t i = 0; i < out->count; i++) {
        sum += given(in, i);
        expect_next(out, sum);
    }
    end_case();
}

// The last has more blocks of 256 than one such block has threads.
void grade_results(void) { FOR_EACH(n, 8, 1, 255, 256, 257, 1030, 5003, 66049) try_size(n); }

void grade_technique(void) {
    const char *advice = "Work in rounds: each thread adds the sum 1 place to its left, then 2, then 4, all at once.";
    try_size(TIDY);
    expect_few_atomics(TIDY, advice);
    expect_no_lone_thread(advice);
    expect_kernel_work(TIDY);
    expect_few_repeated_loads(TIDY, "Work out what comes before each block once, and not in each of its threads.");
}

void grade_sizes(void) { try_up_to(FAIRLY_LONG, try_size, DEEP); }
