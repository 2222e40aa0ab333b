// What the races of matrix products share.
#pragma once
#include "../../common/product.h"
#include "cublas.h"

// cuBLAS stores matrices column by column, so it sees ours transposed: it is asked for C' = B' A'.
static inline void multiply_with_cublas(float *c, const float *a, const float *b, size_t m, size_t n, size_t k) {
    float one = 1, zero = 0;
    check_cublas(cublasSgemm(cublas(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, n, a, k, &zero, c, n));
}

// The shape that opens a case's name: "512" or "3001x2999x4097".
static inline Size shape_in(const char *name) {
    Size size = {};
    if (sscanf(name, "%zux%zux%zu", &size.m, &size.n, &size.k) == 1) size.n = size.k = size.m;
    return size;
}

// Checks both sides, prints their errors in norm, and races them. check(ours, &error) runs our side or the peer, and
// judges it.
template <class Check, class Ours, class Peer>
static void race_products(const char *lesson, const char *name, const char *peer_name, const char *rung, Check check,
                          Ours ours, Peer peer) {
    double our_error = 0, their_error = 0;
    require_right(name, rung, check(true, &our_error));
    require_right(name, peer_name, check(false, &their_error));
    fprintf(stderr, "%s,%s: error in norm %.2e, cuBLAS's %.2e\n", lesson, name, our_error, their_error);
    race(lesson, name, peer_name, rung, ON_DEVICE, ours, peer);
}

// From a thousand multiply-adds to 2^41. Every third shape is roughly a cube; in the others each side varies up to a
// thousandfold. Half are multiples of 8, as real work tends to be.
static inline Text sweep_shape(int i) {
    double side = cbrt((double)sweep_size(i, 1e3, 0x1p41, 18)), spread = i % 3 == 2 ? 1.3 : 100;
    double stretch[3], volume = 1;
    for (int d = 0; d < 3; d++) volume *= stretch[d] = pow(spread, random_number(19 + d, i));
    size_t sides[3];
    for (int d = 0; d < 3; d++) {
        sides[d] = (size_t)ceil(side * stretch[d] / cbrt(volume));
        if (i % 2 && sides[d] > 8) sides[d] = sides[d] / 8 * 8;
    }
    return format_text("%zux%zux%zu", sides[0], sides[1], sides[2]);
}
