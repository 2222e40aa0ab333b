#include <math.h>

#include "../../../common/grading/grader.h"

void row_sums(float *sums, const __half *matrix, size_t rows, size_t columns);

static void try_shape(size_t rows, size_t columns) {
    begin_case("rows = %zu, columns = %zu", rows, columns);
    Array *matrix = input("matrix", HALF, rows, columns), *sums = output("sums", FLOAT, 1, rows);
    for (size_t i = 0; i < matrix->count; i++) give(matrix, i, fabs(given(matrix, i)));  // so that the totals grow
    hand_over();
    row_sums(sums->floats, matrix->halves, rows, columns);
    take_back();
    double roundings = columns / 32.0 + 32;  // one lane's part of the row, and then the lanes' totals
    for (size_t first = 0; first < matrix->count; first += columns) {
        double sum = 0;
        for (size_t i = first; i < first + columns; i++) sum += given(matrix, i);
        expect_next(sums, sum, roundings * FLOAT_ROUNDING * sum);
    }
    end_case();
}

void grade_results(void) {
    try_shape(1, 1);
    try_shape(5, 31);
    try_shape(3, 10007);
    try_shape(37, 33);
    try_shape(8, 258);
}

void grade_technique(void) {
    size_t rows = 64, columns = 1024;
    const char *advice = "Keep a warp for each row, whose lanes read neighbouring halves and then add up their sums.";
    try_shape(rows, columns);
    expect_few_atomics(rows * columns, advice);
    expect_no_lone_thread(advice);
    expect_kernel_work(rows * columns);
    allow_sectors(SECTORS_READ, 4.5 * sectors_of(rows * columns * 2), advice);
}

static void try_rows(size_t rows) { try_shape(rows, 3); }

void grade_sizes(void) {
    try_shape(3, LONGEST_SIDE);
    try_up_to(LONGEST_SIDE, try_rows);
}
