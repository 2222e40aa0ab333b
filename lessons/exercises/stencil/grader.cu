#include "../../../common/grading/grader.h"

void smooth(float *out, const float *in, size_t n);

enum { RADIUS = 8, WIDTH = 17 };

static void try_size(size_t n) {
    begin_case("n = %zu", n);
    Array *in = input("in", FLOAT, 1, n), *out = output("out", FLOAT, 1, n);
    hand_over();
    smooth(out->floats, in->floats, n);
    take_back();

    // A window slides along. The doubles' rounding adds up as it goes, but stays far below one of a float.
    double tolerance = 2 * WIDTH * FLOAT_ROUNDING;  // two roundings for each term, of numbers below 1
    double sum = 0;
    for (size_t i = 0; i < RADIUS && i < in->count; i++) sum += given(in, i);
    for (size_t i = 0; i < out->count; i++) {
        if (i + RADIUS < n) sum += given(in, i + RADIUS);
        expect_next(out, sum / WIDTH, tolerance);
        if (i >= RADIUS) sum -= given(in, i - RADIUS);
    }
    end_case();
}

void grade_results(void) { FOR_EACH(n, 256, 512, 1, 7, 255, 257, 263, 5002) try_size(n); }

void grade_technique(void) {
    double sectors = sectors_of(TIDY * sizeof(float));
    try_size(TIDY);
    expect_kernel_work(TIDY);
    allow_sectors(SECTORS_READ, 2 * sectors,
                  "Neighbouring threads want nearly the same floats. Let a block load them once.");
    allow_sectors(SECTORS_WRITTEN, 1.3 * sectors, "A warp should write 32 neighbouring floats, once.");
    allow_no_bank_conflicts("Neighbouring threads should use neighbouring floats of shared memory.");
}

void grade_sizes(void) { try_up_to(LONGEST, try_size); }

void try_full_size(void) { try_size(FULL_LENGTH); }
