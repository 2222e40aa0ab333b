#include "../../../common/grading/grader.h"

void multiply(float *c, const __half *a, const __half *b, size_t m, size_t n, size_t k);

static void try_shape(size_t m, size_t n, size_t k) {
    begin_case("m = %zu, n = %zu, k = %zu", m, n, k);
    Array *a = input("a", HALF, m, k), *b = input("b", HALF, k, n), *c = output("c", FLOAT, m, n);
    give_factors(a, b);
    hand_over();
    multiply(c->floats, a->halves, b->halves, m, n, k);
    take_back();
    expect_product(c, a, b);
    end_case();
}

void grade_results(void) {
    try_shape(16, 16, 16);
    try_shape(16, 16, 48);
    try_shape(48, 16, 16);
    try_shape(16, 48, 16);
    try_shape(48, 80, 112);
}

void grade_technique(void) {
    size_t m = 256, n = 64, k = 32;
    try_shape(m, n, k);
    expect_tensor_cores(m * n * k);
}

void grade_sizes(void) {
    size_t long_side = 65536 + 16;
    try_shape(long_side, 16, 16);
    try_shape(16, long_side, 16);
    try_shape(16, 16, long_side);
}
