#include <float.h>
#include <math.h>

#include "../../../common/grading/grader.h"

void softmax(float *out, const float *in, size_t rows, size_t columns);

static void expect_shares(Array *out, const Array *in, int spread) {
    // A rounding for each term of the sum, and some in exp, which magnifies that of its argument.
    double roundings = in->columns + 8.0 * spread + 16;
    for (size_t first = 0; first < in->count; first += in->columns) {
        size_t end = first + in->columns;
        double largest = -INFINITY, sum = 0;
        for (size_t i = first; i < end; i++) largest = fmax(largest, given(in, i));
        for (size_t i = first; i < end; i++) sum += exp(given(in, i) - largest);
        for (size_t i = first; i < end; i++) {
            double share = exp(given(in, i) - largest) / sum;
            expect_next(out, share, roundings * FLOAT_ROUNDING * share + FLT_MIN);
        }
    }
}

// Scores lie within `spread` of a centre, whose sign changes from row to row. The very last is raised by `rise`.
static void try_scores(size_t rows, size_t columns, int centre, int spread, int rise = 0) {
    begin_case("rows = %zu, columns = %zu and scores from %d to %d%s%s", rows, columns, centre - spread,
               centre + spread, centre ? ", or their opposites in odd rows" : "",
               rise ? ", but for a far higher one at the end" : "");
    if (columns > 10000) advise("Shorter rows come out right. A row may be longer than any shared memory.");
    Array *in = input("in", FLOAT, rows, columns), *out = output("out", FLOAT, rows, columns);
    for (size_t i = 0; i < in->count; i++) {
        double score = (i / columns % 2 ? -centre : centre) + spread * given(in, i);
        give(in, i, i == in->count - 1 ? score + rise : score);
    }
    hand_over();
    softmax(out->floats, in->floats, rows, columns);
    take_back();
    expect_shares(out, in, spread);
    end_case();
}

void grade_results(void) {
    try_scores(4, 32, 0, 2);
    try_scores(1, 1, 0, 2);
    try_scores(37, 33, 0, 2);
    try_scores(3, 1031, 0, 2, 200);
    try_scores(5, 31, -500, 5);
    try_scores(5, 100, 900, 5);
    try_scores(9, 258, 0, 300);
    try_scores(2, 12301, 0, 2, 200);  // more than a block's 48 KB of shared memory
}

void grade_technique(void) {
    size_t rows = 64, columns = 1024;
    double sectors = sectors_of(rows * columns * sizeof(float));
    const char *advice = "Share each row among neighbouring threads, and go over it only a few times.";
    try_scores(rows, columns, 0, 2);
    expect_few_atomics(rows * columns, "Combine a warp's values first, with shuffles.");
    expect_no_lone_thread("Let each thread take some of the row, and then combine their results in a tree.");
    expect_kernel_work(rows * columns);
    allow_sectors(SECTORS_READ, 6 * sectors, advice);
    allow_sectors(SECTORS_WRITTEN, 3 * sectors, advice);
}

static void try_rows(size_t rows) { try_scores(rows, 3, 0, 2); }

void grade_sizes(void) {
    try_scores(2, LONGEST_SIDE, 0, 2, 200);
    try_up_to(LONGEST_SIDE, try_rows);
}
