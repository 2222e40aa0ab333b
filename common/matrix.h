// The set-up and checking of a matrix product C = A B, where A is m x k and B is k x n, all stored row by row.
#pragma once
#include <float.h>

#include "lesson.h"

// What a kernel needs to know.
typedef struct {
    const float *a, *b;
    float *c;
    size_t m, n, k;
} Matrices;

// C's tiles, one for each block, are numbered along blockIdx.x alone, since a grid's y stops at 65535.
__host__ __device__ static inline size_t count_tiles(Matrices p, int rows, int columns) {
    return blocks_for(p.m, rows) * blocks_for(p.n, columns);
}

typedef struct {
    size_t row, column;
} Corner;

__device__ static inline Corner corner_of_tile(Matrices p, int rows, int columns, unsigned number) {
    unsigned across = (unsigned)blocks_for(p.n, columns);
    return Corner{(size_t)(number / across) * rows, (size_t)(number % across) * columns};
}

__device__ static inline Corner tile_corner(Matrices p, int rows, int columns) {
    return corner_of_tile(p, rows, columns, blockIdx.x);
}

// One element of C in double precision, and the sum of |a||b| over its terms, which rounding errors scale with.
typedef struct {
    double value, magnitude;
} Exact;

typedef struct {
    Matrices host, device;
    Exact *exact;
    bool random;      // false for the learner's own files
    bool has_result;  // host.c holds all of a right answer
} Product;

enum { UNIFORM, WIDE };
static const char *const matrix_data_kinds[] = {"uniform", "wide", NULL};

// From -1 to 1; if wide, times a power of two from 2^-20 to 2^20.
static inline float *random_matrix(size_t count, int kind, uint64_t seed) {
    float *matrix = (float *)host_bytes(count * sizeof(float));
    fill_random_floats(matrix, count, seed);
    for (size_t i = 0; kind == WIDE && i < count; i++) {
        matrix[i] *= (float)(1ull << random_bits(seed + 2, i) % 41) / (1 << 20);
    }
    return matrix;
}

// The reference is the definition, in doubles, where the product of two floats is exact.
__host__ __device__ static inline Exact exact_element(Matrices p, size_t element) {
    const float *a = p.a + element / p.n * p.k, *b = p.b + element % p.n;
    Exact exact = {0, 0};
    for (size_t i = 0; i < p.k; i++) {
        double term = (double)a[i] * b[i * p.n];
        exact.value += term;
        exact.magnitude += fabs(term);
    }
    return exact;
}

static __global__ void exact_elements(Exact *exact, Matrices p, size_t first, size_t count) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) exact[i] = exact_element(p, first + i);
}

enum { EXACT_BAND = 1 << 18 };  // elements in one launch: little memory, and no trouble with a watchdog

// A CPU would take minutes over a large product, so the GPU does those.
static inline void compute_exact(Product *product) {
    Matrices host = product->host;
    size_t count = host.m * host.n;
    if (ON_CPU || count < 64 || (double)count * host.k <= 1 << 24) {
        for (size_t i = 0; i < count; i++) product->exact[i] = exact_element(host, i);
        return;
    }
    Exact *band = (Exact *)device_bytes(EXACT_BAND * sizeof(Exact));
    for (size_t first = 0; first < count; first += EXACT_BAND) {
        size_t part = smaller(EXACT_BAND, count - first);
        exact_elements<<<blocks_for(part, 256), 256>>>(band, product->device, first, part);
        CHECK(cudaGetLastError());
        CHECK(cudaMemcpy(product->exact + first, band, part * sizeof(Exact), cudaMemcpyDeviceToHost));
    }
    CHECK(cudaFree(band));
}

static inline Need product_need(Size size) {
    double inputs = ((double)size.m + size.n) * size.k, outputs = (double)size.m * size.n;
    double floats = sizeof(float) * (inputs + outputs);
    return Need{floats + sizeof(Exact) * outputs, floats + 32.0 * MIB};  // with some scratch
}

// Takes A and B from --a and --b, or makes them.
static inline Product open_product(Size size, const Options *options) {
    Product product = {};
    Matrices host = {options->a.floats, options->b.floats, NULL, size.m, size.n, size.k}, device = host;
    product.random = !host.a;
    if (product.random) {
        host.a = random_matrix(size.m * size.k, options->data, 1);
        host.b = random_matrix(size.k * size.n, options->data, 2);
    }
    host.c = (float *)host_bytes(size.m * size.n * sizeof(float));
    device.a = (float *)copy_to_device(host.a, size.m * size.k * sizeof(float));
    device.b = (float *)copy_to_device(host.b, size.k * size.n * sizeof(float));
    device.c = (float *)device_bytes(size.m * size.n * sizeof(float));
    product.host = host;
    product.device = device;
    product.exact = (Exact *)host_bytes(size.m * size.n * sizeof(Exact));
    compute_exact(&product);
    return product;
}

static inline void poison_product(Product *product) {
    size_t bytes = product->host.m * product->host.n * sizeof(float);
    memset(product->host.c, POISON, bytes);
    CHECK(cudaMemset(product->device.c, POISON, bytes));
}

static inline void fetch_product(Product *product) {
    size_t bytes = product->host.m * product->host.n * sizeof(float);
    CHECK(cudaMemcpy(product->host.c, product->device.c, bytes, cudaMemcpyDeviceToHost));
}

// An element may be off by relative * sum(|a||b|) + absolute.
typedef struct {
    double relative, absolute;
} Bound;

// One rounding is off by at most 2^-24 of its result, and a term passes through at most k of them; 16 more are for the
// products themselves. On random data the roundings mostly cancel, and 4 sqrt(k) is a safe, much stricter count.
// Below 2^-126 a float has fewer digits, and each rounding may cost up to 2^-149 instead.
static inline Bound float32_bound(const Product *product) {
    double k = (double)product->host.k, roundings = 16 + (product->random ? fmin(k, 4 * sqrt(k)) : k);
    return Bound{ldexp(roundings, -24), ldexp(k, -149)};
}

// An infinity among the inputs makes the answer infinite; unless the finite terms overflow the other way, to give NaN.
static inline bool may_overflow_into_nan(Matrices p, size_t element) {
    double finite = 0;
    for (size_t i = 0; i < p.k; i++) {
        double term = (double)p.a[element / p.n * p.k + i] * p.b[i * p.n + element % p.n];
        if (isfinite(term)) finite += fabs(term);
    }
    return finite > FLT_MAX;
}

static inline bool is_acceptable(Matrices p, size_t element, Exact exact, double tolerance) {
    float got = p.c[element];
    if (isnan(exact.value)) return isnan(got);
    if (isinf(exact.value)) return got == exact.value || (isnan(got) && may_overflow_into_nan(p, element));
    // With terms this large, a sum in floats may overflow on the way, depending on its order.
    if (!isfinite(got) && exact.magnitude + tolerance > FLT_MAX) return true;
    return is_close(got, exact.value, tolerance);
}

// Checks the first `rows` rows of host.c. *error gets the error in norm, relative to the norm of C.
static inline Verdict check_product(Product *product, size_t rows, Bound bound, double *error) {
    Matrices host = product->host;
    double sum = 0, error_squared = 0, norm_squared = 0;
    product->has_result = false;
    for (size_t i = 0; i < rows * host.n; i++) {
        float got = host.c[i];
        Exact exact = product->exact[i];
        double tolerance = bound.relative * exact.magnitude + bound.absolute;
        if (!is_acceptable(host, i, exact, tolerance)) {
            return wrong_with(NAN, "row %zu, column %zu is %.9g, want %.9g within %.2g%s", i / host.n, i % host.n, got,
                              exact.value, tolerance, hint_for(got));
        }
        if (!isfinite(got)) continue;
        sum += got;
        error_squared += (got - exact.value) * (got - exact.value);
        norm_squared += exact.value * exact.value;
    }
    *error = error_squared > 0 ? sqrt(error_squared / norm_squared) : 0;
    product->has_result = rows == host.m;
    return right_with(sum);
}

static inline Work product_work(Size size, double limit, double error) {
    Work work = work_of(2e-9 * size.m * size.n * size.k, "GFLOP/s", limit);
    work.note = format_text("error %.1e", error);
    return work;
}

// Writes --out, but only if the whole run has gone right.
static inline void save_product(const Product *product, Run *run) {
    Output *out = &run->options.out;
    if (!out->path) return;
    flush_report(run);
    if (product->has_result && !run->wrong) return write_matrix(out, product->host.c, product->host.m, product->host.n);
    fprintf(stderr, "'%s' was not written, since %s.\n", out->path,
            run->wrong ? "a rung was wrong" : "no rung gave an answer");
    run->wrong++;
}

static inline void free_product(const Product *product) {
    free((void *)product->host.a);
    free((void *)product->host.b);
    free(product->host.c);
    free(product->exact);
    CHECK(cudaFree((void *)product->device.a));
    CHECK(cudaFree((void *)product->device.b));
    CHECK(cudaFree(product->device.c));
}
