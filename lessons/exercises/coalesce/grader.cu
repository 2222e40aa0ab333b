#include "../../../common/grading/grader.h"

void add_bias(float *matrix, const float *bias, size_t rows, size_t columns);

static void try_shape(size_t rows, size_t columns) {
    begin_case("rows = %zu, columns = %zu", rows, columns);
    Array *bias = input("bias", FLOAT, 1, columns), *matrix = in_out("matrix", FLOAT, rows, columns);
    hand_over();
    add_bias(matrix->floats, bias->floats, rows, columns);
    take_back();
    for (size_t i = 0; i < matrix->count; i++)
        expect_next(matrix, (float)(given(matrix, i) + given(bias, i % columns)));
    end_case();
}

void grade_results(void) {
    try_shape(32, 32);
    try_shape(1, 1);
    try_shape(9, 33);
    try_shape(131, 7);
    try_shape(53, 211);
}

void grade_technique(void) {
    size_t rows = 32, columns = 2048;
    double sectors = sectors_of(rows * columns * sizeof(float));
    try_shape(rows, columns);
    expect_kernel_work(rows * columns);
    const char *advice = "A warp's 32 threads should use 32 neighbouring floats, which fill 4 sectors.";
    allow_sectors(SECTORS_READ, 2.1 * sectors, advice);  // the matrix, and the bias once for each row
    allow_sectors(SECTORS_WRITTEN, 1.1 * sectors, advice);
}

void grade_sizes(void) { try_large_shapes(try_shape); }

void try_full_size(void) { try_shape(FULL_SIDE, FULL_SIDE); }
