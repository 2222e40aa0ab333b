#include "../../../common/grading/grader.h"

void transpose(float *out, const float *in, size_t rows, size_t columns);

static void try_shape(size_t rows, size_t columns) {
    begin_case("rows = %zu, columns = %zu", rows, columns);
    Array *in = input("in", FLOAT, rows, columns), *out = output("out", FLOAT, columns, rows);
    hand_over();
    transpose(out->floats, in->floats, rows, columns);
    take_back();
    for (size_t i = 0; i < out->count; i++) expect_next(out, given(in, i % rows * columns + i / rows));
    end_case();
}

void grade_results(void) {
    try_shape(32, 32);
    try_shape(64, 96);
    try_shape(1, 1);
    try_shape(31, 33);
    try_shape(131, 1);
    try_shape(67, 101);
}

void grade_technique(void) {
    size_t rows = 128, columns = 256;
    double sectors = sectors_of(rows * columns * sizeof(float));
    try_shape(rows, columns);
    expect_kernel_work(rows * columns);
    allow_sectors(SECTORS_READ, 1.1 * sectors, "A warp should read along a row of in: 32 floats then fill 4 sectors.");
    allow_sectors(SECTORS_WRITTEN, 1.1 * sectors,
                  "A warp should write along a row of out: 32 floats then fill 4 sectors.");
    allow_no_bank_conflicts("Floats that lie 32 apart in shared memory share a bank, which serves one at a time.");
}

void grade_sizes(void) { try_large_shapes(try_shape); }

void try_full_size(void) { try_shape(FULL_SIDE, FULL_SIDE); }
