#include "../../../common/grading/grader.h"

void count_bytes(int *counts, const unsigned char *bytes, size_t n);

enum { BINS = 256 };

static void try_bytes(size_t n, bool all_alike) {
    begin_case("n = %zu%s", n, all_alike ? ", all alike" : "");
    Array *bytes = input("bytes", BYTE, 1, n), *counts = output("counts", INT, 1, BINS);
    int want[BINS] = {};
    for (size_t i = 0; i < bytes->count; i++) {
        if (all_alike) give(bytes, i, BINS - 1);
        want[(int)given(bytes, i)]++;
    }
    hand_over();
    count_bytes(counts->ints, bytes->bytes, n);
    take_back();
    for (int count : want) expect_next(counts, count);
    end_case();
}

static void try_size(size_t n) { try_bytes(n, false); }

void grade_results(void) { FOR_EACH(n, 256, 1, 255, 257, 10006) try_size(n); }

void grade_technique(void) {
    try_size(TIDY);
    expect_kernel_work(TIDY);
}

// Atomics that collide are slow on the CPU too, and cost more than their steps.
void grade_sizes(void) {
    try_bytes(1100003, true);
    try_up_to(FAIRLY_LONG, try_size);
}
