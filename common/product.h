// The host's side of a matrix product C = A B: making A and B, and checking C. A is m x k and B is k x n, row by row.
#pragma once
#include <float.h>

#include "lesson.h"

// One element of C in double precision, and the sum of |a||b| over its terms, which rounding errors scale with.
typedef struct {
    double value, magnitude;
} Exact;

__host__ __device__ static inline void add_term(Exact *sum, double a, double b) {
    sum->value += a * b;
    sum->magnitude += fabs(a * b);
}

// All of it is in host memory.
typedef struct {
    Size size;
    float *a, *b, *c;
    Exact *exact;     // the lesson fills this, from its reference
    bool is_random;   // A's and B's entries are independent, and of both signs
    bool has_result;  // c holds all of a right answer
} Product;

// From -1 to 1, times a power of two from 2^-spread to 2^spread.
static inline float *random_matrix(size_t count, int spread, uint64_t seed) {
    float *matrix = (float *)host_bytes(count * sizeof(float));
    fill_random_floats(matrix, count, seed);
    for (size_t i = 0; spread && i < count; i++) {
        matrix[i] *= (float)(1ull << random_bits(seed + 2, i) % (2 * spread + 1)) / (float)(1ull << spread);
    }
    return matrix;
}

// A, B, C and the exact answer, on both sides.
static inline Need product_need(Size size) {
    double inputs = ((double)size.m + size.n) * size.k, outputs = (double)size.m * size.n;
    double bytes = sizeof(float) * (inputs + outputs) + sizeof(Exact) * outputs;
    return Need{bytes, bytes};
}

// Takes over a and b, which come from malloc.
static inline Product open_product(Size size, float *a, float *b) {
    size_t count = size.m * size.n;
    return Product{size, a, b, (float *)host_bytes(count * sizeof(float)), (Exact *)host_bytes(count * sizeof(Exact))};
}

static inline Product random_product(Size size, int spread) {
    Product product =
        open_product(size, random_matrix(size.m * size.k, spread, 1), random_matrix(size.k * size.n, spread, 2));
    product.is_random = true;
    return product;
}

static inline void free_product(const Product *product) {
    free(product->a);
    free(product->b);
    free(product->c);
    free(product->exact);
}

// An element may be off by relative * sum(|a||b|) + absolute.
typedef struct {
    double relative, absolute;
} Bound;

// One rounding is off by at most 2^-24 of its result, and a term passes through at most k of them; 16 more are for the
// products themselves. On random data the roundings mostly cancel, and 4 sqrt(k) is a safe, much stricter count.
// Below 2^-126 a float has fewer digits, and each rounding may cost up to 2^-149 instead.
static inline Bound float32_bound(const Product *product) {
    double k = (double)product->size.k, roundings = 16 + (product->is_random ? fmin(k, 4 * sqrt(k)) : k);
    return Bound{ldexp(roundings, -24), ldexp(k, -149)};
}

// An infinity among the inputs makes the answer infinite; unless the finite terms overflow the other way, to give NaN.
static inline bool may_overflow_into_nan(const Product *product, size_t element) {
    size_t n = product->size.n, k = product->size.k;
    double finite = 0;
    for (size_t i = 0; i < k; i++) {
        double term = (double)product->a[element / n * k + i] * product->b[i * n + element % n];
        if (isfinite(term)) finite += fabs(term);
    }
    return finite > FLT_MAX;
}

static inline bool is_acceptable(const Product *product, size_t element, Exact exact, double tolerance) {
    float got = product->c[element];
    if (isnan(exact.value)) return isnan(got);
    if (isinf(exact.value)) return got == exact.value || (isnan(got) && may_overflow_into_nan(product, element));
    // With terms this large, a sum in floats may overflow on the way, depending on its order.
    if (!isfinite(got) && exact.magnitude + tolerance > FLT_MAX) return true;
    return is_close(got, exact.value, tolerance);
}

// Checks the first `rows` rows of c. *error gets the error in norm, relative to the norm of C.
static inline Verdict check_product(Product *product, size_t rows, Bound bound, double *error) {
    size_t n = product->size.n;
    double sum = 0, error_squared = 0, norm_squared = 0;
    product->has_result = false;
    for (size_t i = 0; i < rows * n; i++) {
        float got = product->c[i];
        Exact exact = product->exact[i];
        double tolerance = bound.relative * exact.magnitude + bound.absolute;
        if (!is_acceptable(product, i, exact, tolerance)) {
            return wrong_with(NAN, "row %zu, column %zu is %.9g, want %.9g within %.2g%s", i / n, i % n, got,
                              exact.value, tolerance, hint_for(got));
        }
        if (!isfinite(got)) continue;
        sum += got;
        error_squared += (got - exact.value) * (got - exact.value);
        norm_squared += exact.value * exact.value;
    }
    *error = error_squared > 0 ? sqrt(error_squared / norm_squared) : 0;
    product->has_result = rows == product->size.m;
    return right_with(sum);
}

static inline Work product_work(Size size, double limit, double error) {
    Work work = work_of(2e-9 * size.m * size.n * size.k, "GFLOP/s", limit);
    work.note = format_text("error %.1e", error);
    return work;
}
