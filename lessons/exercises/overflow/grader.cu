#include <limits.h>

#include "../../../common/grading/grader.h"

void resample(float *out, int out_count, const float *in, int in_count);

static void try_counts(size_t out_count, size_t in_count) {
    begin_case("out_count = %zu, in_count = %zu", out_count, in_count);
    if (graded_stage != SIZES && out_count * in_count > INT_MAX) {
        advise("Shorter signals come out right. Can the type of each number on the way to the index hold it exactly?");
    }
    Array *in = input("in", FLOAT, 1, in_count), *out = output("out", FLOAT, 1, out_count);
    hand_over();
    resample(out->floats, out_count, in->floats, in_count);
    take_back();
    for (size_t i = 0; i < out->count; i++) expect_next(out, given(in, i * in_count / out_count));
    end_case();
}

void grade_results(void) {
    try_counts(1, 1);
    try_counts(257, 1000);
    try_counts(10007, 255);
    try_counts(88200, 96000);
    try_counts(70001, 99991);  // with no common factor to cancel
    try_counts(4900, 100);     // 49 times the nearest double to 1 / 49 is less than 1
}

void grade_technique(void) {
    try_counts(TIDY, 4096);
    expect_kernel_work(TIDY);
}

static void try_size(size_t out_count) { try_counts(out_count, out_count / 7 + 1); }

void grade_sizes(void) {
    try_counts(1009, 5000011);
    try_up_to(LONGEST, try_size);
}
