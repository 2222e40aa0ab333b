// What the graders of matrix products share.
//
// A sum of k products is rounded k times, and tensor cores round towards zero, which doubles the bound. For a large k
// that would let anything through. So those sums are of small whole numbers, which floats add with no rounding at all.
#include <math.h>

#include "grader.h"

enum { MOST_ROUNDED_TERMS = 1000 };

void give_factors(Array *a, Array *b) {
    if (a->columns <= MOST_ROUNDED_TERMS) return;
    for (Array *factor : {a, b}) {
        for (size_t i = 0; i < factor->count; i++) give(factor, i, round(3 * given(factor, i)));
    }
}

void expect_product(Array *c, const Array *a, const Array *b) {
    size_t n = c->columns, k = a->columns;
    double roundings = k <= MOST_ROUNDED_TERMS ? 2.0 * k : 0;
    for (size_t i = 0; i < c->count; i++) {
        double sum = 0, magnitude = 0;
        for (size_t row = i / n, column = i % n, step = 0; step < k; step++) {
            double term = given(a, row * k + step) * given(b, step * n + column);
            sum += term;
            magnitude += fabs(term);
        }
        expect_next(c, sum, roundings * FLOAT_ROUNDING * magnitude);
    }
}
