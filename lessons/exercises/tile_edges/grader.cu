#include "../../../common/grading/grader.h"

void multiply(float *c, const float *a, const float *b, size_t m, size_t n, size_t k);

static void try_shape(size_t m, size_t n, size_t k) {
    begin_case("m = %zu, n = %zu, k = %zu", m, n, k);
    Array *a = input("a", FLOAT, m, k), *b = input("b", FLOAT, k, n), *c = output("c", FLOAT, m, n);
    give_factors(a, b);
    hand_over();
    multiply(c->floats, a->floats, b->floats, m, n, k);
    take_back();
    expect_product(c, a, b);
    end_case();
}

void grade_results(void) {
    try_shape(32, 16, 48);
    try_shape(16, 16, 17);
    try_shape(17, 16, 16);
    try_shape(16, 15, 16);
    try_shape(1, 1, 1);
    try_shape(37, 53, 29);
}

void grade_technique(void) {
    size_t m = 256, n = 64, k = 32, tile = 16;
    try_shape(m, n, k);
    expect_kernel_work(m * n * k / 8);  // most of its loads are from shared memory, two for each product
    allow_sectors(SECTORS_READ, 1.1 * sectors_of(2 * m * n * k / tile * sizeof(float)),
                  "Keep the tiles: a block should load each float once, for 16 of its threads to use.");
}

void grade_sizes(void) {
    try_shape(LONGEST_SIDE, 3, 2);
    try_shape(3, LONGEST_SIDE, 2);
    try_shape(3, 2, 20011);
    try_shape(1049, 1051, 3);
}
