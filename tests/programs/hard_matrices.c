// Writes a pair of matrices that is hard on a split product.
//
//     hard_matrices                          names the kinds
//     hard_matrices KIND M N K SEED A B      writes the files A and B
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "../../common/random.h"

// An entry of A (in row `line`) or of B (in column `line`), at position k of `length`.
typedef struct {
    bool of_b;
    size_t line, k, length;
    uint64_t seed;
} Entry;

// Independent draws for each entry, each line and each position; `salt` gives further ones.
static uint64_t key(Entry e, uint64_t salt) { return (((e.line << 22 | e.k) * 2 + e.of_b) << 3) + salt; }
static double uniform(Entry e) { return random_number(e.seed, key(e, 0)); }
static bool one_in(Entry e, unsigned n) { return random_bits(e.seed, key(e, 1)) % n == 0; }
static double power(Entry e, int spread) {
    return ldexp(1, (int)(random_bits(e.seed, key(e, 2)) % (2 * spread + 1)) - spread);
}
static Entry at(Entry e, size_t k) { return (Entry){e.of_b, e.line, k, e.length, e.seed}; }
static Entry position(Entry e) { return (Entry){false, 0, e.k, e.length, e.seed}; }

static double positive(Entry e) { return fabs(uniform(e)); }
static double constant(Entry e) { return e.of_b ? 0.1 : 0.7; }
static double integers(Entry e) { return round(uniform(e) * (e.of_b ? 5 : 3000)); }
static double wide(Entry e) { return uniform(e) * power(e, 20); }
static double very_wide(Entry e) { return uniform(e) * power(e, 45); }
static double scaled_lines(Entry e) { return uniform(e) * power(at(e, 0), 40); }
static double wildly_scaled_lines(Entry e) { return uniform(e) * power(at(e, 0), e.of_b ? 20 : 95); }
static double scales_cancel(Entry e) { return uniform(e) * pow(power(position(e), 30), e.of_b ? -1 : 1); }
static double scales_nearly_cancel(Entry e) { return uniform(e) * pow(power(position(e), 9), e.of_b ? -1 : 1); }

static double meets_zero(Entry e, double huge) { return e.k != 3 ? uniform(e) : e.of_b ? 0 : huge; }
static double large_meets_zero(Entry e) { return meets_zero(e, 0x1p22); }
static double huge_meets_zero(Entry e) { return meets_zero(e, 1e12); }
static double largest_meets_zero(Entry e) { return meets_zero(e, FLT_MAX); }
static double one_term_rules(Entry e) { return uniform(e) * (e.k == 3 && !e.of_b ? 1e11 : 1); }

// Among ordinary lines, one row's tiny entries meet one column's large ones, and nothing else does.
static double one_tiny_result(Entry e) {
    if (e.line != 5) return uniform(e);
    if (e.of_b) return e.k % 2 ? uniform(e) : 0;
    return uniform(e) * (e.k % 2 ? 0x1p-44 : 1);
}

static double cancelling(Entry e, size_t twin, double rest) {
    double value = uniform(at(e, twin));
    return e.of_b && twin != e.k ? -value * (1 + rest * uniform(e)) : value;
}
static double cancels_exactly(Entry e) { return cancelling(e, e.k / 2 * 2, 0); }
static double cancels_nearly(Entry e) { return cancelling(e, e.k / 2 * 2, 1e-3); }
static double cancels_partly(Entry e) { return cancelling(e, e.k / 2 * 2, 0.5); }
static double cancels_late(Entry e) { return cancelling(e, e.k % (e.length / 2), 1e-4); }

static double only_large_rows_cancel(Entry e) {
    if (e.of_b) return cancels_nearly(e);
    return e.line % 16 ? uniform(e) : cancels_nearly(e) * 0x1p24;
}

static double denormal_inputs(Entry e) { return uniform(e) * (e.of_b ? 1e30 : 1e-40); }
static double denormal_results(Entry e) { return uniform(e) * 1e-21; }
static double near_largest(Entry e) { return uniform(e) * (e.of_b ? 1e-3 : FLT_MAX); }
static double overflowing(Entry e) { return uniform(e) * (e.of_b ? 3 / sqrt((double)e.length) : FLT_MAX); }
static double not_finite(Entry e) {
    const double odd[] = {INFINITY, -INFINITY, NAN};
    return one_in(e, 8 * e.length) ? odd[(e.line + e.k) % 3] : one_in(at(e, e.k + 1), 4) ? 0 : uniform(e);
}

static double zero_lines(Entry e) { return e.line % 3 == 0 ? 0 : uniform(e); }
static double all_zero(Entry e) { return e.of_b ? uniform(e) : 0; }
static double identity(Entry e) { return e.of_b ? uniform(e) : e.line == e.k; }
static double diagonal(Entry e) { return e.of_b || e.line == e.k ? uniform(e) : 0; }
static double triangular(Entry e) { return e.k <= e.line ? uniform(e) : 0; }
static double sparse(Entry e) { return one_in(e, 16) ? uniform(e) : 0; }
static double half_zero(Entry e) { return fmax(0, uniform(e)); }
static double barely_overlapping(Entry e) {
    return (e.of_b ? e.k >= e.length / 2 : e.k <= e.length / 2) ? uniform(e) : 0;
}

#define KIND(function) \
    { #function, function }
static const struct {
    const char *name;
    double (*value)(Entry);
} kinds[] = {KIND(uniform),
             KIND(positive),
             KIND(constant),
             KIND(integers),
             KIND(wide),
             KIND(very_wide),
             KIND(scaled_lines),
             KIND(wildly_scaled_lines),
             KIND(scales_cancel),
             KIND(scales_nearly_cancel),
             KIND(large_meets_zero),
             KIND(huge_meets_zero),
             KIND(largest_meets_zero),
             KIND(one_term_rules),
             KIND(one_tiny_result),
             KIND(cancels_exactly),
             KIND(cancels_nearly),
             KIND(cancels_partly),
             KIND(cancels_late),
             KIND(only_large_rows_cancel),
             KIND(denormal_inputs),
             KIND(denormal_results),
             KIND(near_largest),
             KIND(overflowing),
             KIND(not_finite),
             KIND(zero_lines),
             KIND(all_zero),
             KIND(identity),
             KIND(diagonal),
             KIND(triangular),
             KIND(sparse),
             KIND(half_zero),
             KIND(barely_overlapping)};

static bool write_matrix(const char *path, double (*value)(Entry), Entry entry, size_t lines) {
    FILE *file = fopen(path, "wb");
    if (!file) return false;
    for (size_t i = 0; i < lines * entry.length; i++) {
        entry.line = entry.of_b ? i % lines : i / entry.length;
        entry.k = entry.of_b ? i / lines : i % entry.length;
        float number = (float)value(entry);
        fwrite(&number, sizeof number, 1, file);
    }
    return fclose(file) == 0;
}

int main(int argc, char **argv) {
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        if (argc == 1) puts(kinds[i].name);
        if (argc != 8 || strcmp(argv[1], kinds[i].name) != 0) continue;
        Entry of_a = {false, 0, 0, strtoull(argv[4], NULL, 10), strtoull(argv[5], NULL, 10)}, of_b = of_a;
        of_b.of_b = true;
        return !(write_matrix(argv[6], kinds[i].value, of_a, strtoull(argv[2], NULL, 10)) &&
                 write_matrix(argv[7], kinds[i].value, of_b, strtoull(argv[3], NULL, 10)));
    }
    return argc != 1;
}
