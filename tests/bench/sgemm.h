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

// Each side is spread evenly in its logarithm, from 1 to 32768, and k to eight times that. A shape is drawn again until
// it has from 2^17 to 2^37 multiply-adds, and at most 2^26 elements. Half are multiples of 8, as real work tends to be.
static inline Text sweep_shape(int i) {
    for (uint64_t draw = 1000 * (uint64_t)i;; draw++) {
        size_t sides[3];
        for (int d = 0; d < 3; d++) {
            sides[d] = (size_t)exp2((d == 2 ? 18 : 15) * (random_number(31 + d, draw) + 1) / 2);
            if (i % 2 && sides[d] > 8) sides[d] = sides[d] / 8 * 8;
        }
        double m = sides[0], n = sides[1], k = sides[2];
        if (m * n * k < 0x1p17 || m * n * k > 0x1p37 || m * k + k * n + m * n > 0x1p26) continue;
        return format_text("%zux%zux%zu", sides[0], sides[1], sides[2]);
    }
}
