// The three things that cuBLAS's routines come down to. They work in doubles, whatever the elements are.
#include <math.h>

#include "library.h"

static inline double load(const struct operand *operand, size_t row, size_t column) {
    const char *address = element_of(operand, row, column);
    return operand->type == CUDA_R_32F ? *(const float *)address : cpu_load_number(address, operand->type);
}

static double value_of(const struct routine *routine, const struct factor *factor) {
    if (!factor->place.rows) return factor->value;
    return cpu_use_operand(&routine->operation, &factor->place, READ) ? load(&factor->place, 0, 0) : 0;
}

// What is multiplied by 0 is not read, so it need not have been set.
void cpu_add_matrices(struct operation *call) {
    const struct routine *routine = (struct routine *)call;
    const struct operand *a = &routine->a, *b = &routine->b, *c = &routine->c;
    double alpha = value_of(routine, &routine->alpha), beta = value_of(routine, &routine->beta);
    if (alpha != 0) cpu_use_operand(call, a, READ);
    if (beta != 0) cpu_use_operand(call, b, READ);
    if (!cpu_use_operand(call, c, WRITE)) return;
    for (size_t j = 0; j < c->columns; j++) {
        for (size_t i = 0; i < c->rows; i++) {
            double sum = alpha != 0 ? alpha * load(a, i, j) : 0;
            cpu_store_number(element_of(c, i, j), c->type, beta != 0 ? sum + beta * load(b, i, j) : sum);
        }
    }
}

enum { TILE = 64, AT_A_TIME = 4 };
typedef double tile[TILE][TILE];  // column by column

// Beyond the matrix's last row, and up to a multiple of AT_A_TIME columns, the tile gets zeros.
static void load_tile(tile into, const struct operand *operand, size_t top, size_t left) {
    size_t rows = smaller(TILE, operand->rows - top), columns = smaller(TILE, operand->columns - left);
    for (size_t j = 0; j < round_up(columns, AT_A_TIME); j++) {
        size_t filled = j < columns ? rows : 0;
        for (size_t i = 0; i < filled; i++) into[j][i] = load(operand, top + i, left + j);
        memset(&into[j][filled], 0, (TILE - filled) * sizeof(double));
    }
}

static void add_columns(double *restrict sums, const double (*restrict a)[TILE], const double *restrict b) {
    for (size_t i = 0; i < TILE; i++) sums[i] += a[0][i] * b[0] + a[1][i] * b[1] + a[2][i] * b[2] + a[3][i] * b[3];
}

static void multiply_tile(const struct routine *routine, size_t top, size_t left, double alpha, double beta) {
    static tile a, b, sums;  // only the device's thread comes here
    const struct operand *c = &routine->c;
    size_t depth = alpha != 0 ? routine->a.columns : 0, columns = smaller(TILE, c->columns - left);
    memset(sums, 0, columns * sizeof *sums);
    for (size_t start = 0; start < depth; start += TILE) {
        load_tile(a, &routine->a, top, start);
        load_tile(b, &routine->b, start, left);
        for (size_t j = 0; j < columns; j++) {
            for (size_t k = 0; k < smaller(TILE, depth - start); k += AT_A_TIME) add_columns(sums[j], &a[k], &b[j][k]);
        }
    }
    for (size_t j = 0; j < columns; j++) {
        for (size_t i = 0; i < smaller(TILE, c->rows - top); i++) {
            double kept = beta != 0 ? beta * load(c, top + i, left + j) : 0;
            cpu_store_number(element_of(c, top + i, left + j), c->type, alpha * sums[j][i] + kept);
        }
    }
}

void cpu_multiply_matrices(struct operation *call) {
    const struct routine *routine = (struct routine *)call;
    double alpha = value_of(routine, &routine->alpha), beta = value_of(routine, &routine->beta);
    if (alpha != 0) cpu_use_operand(call, &routine->a, READ), cpu_use_operand(call, &routine->b, READ);
    if (beta != 0) cpu_use_operand(call, &routine->c, READ);
    if (!cpu_use_operand(call, &routine->c, WRITE)) return;
    for (size_t left = 0; left < routine->c.columns; left += TILE) {
        for (size_t top = 0; top < routine->c.rows; top += TILE) multiply_tile(routine, top, left, alpha, beta);
    }
}

void cpu_reduce_vectors(struct operation *call) {
    const struct routine *routine = (struct routine *)call;
    const struct operand *x = &routine->a, *result = &routine->c;
    cpu_use_operand(call, x, READ);
    if (!cpu_use_operand(call, &routine->b, READ)) return;
    if ((!call->blocking || cpu_find_region(result->first)) && !cpu_use_operand(call, result, WRITE)) return;
    long double sum = 0;  // whose range holds any double's square
    double largest = -1;
    int place = 0;  // it counts from 1
    for (size_t i = 0; i < x->rows; i++) {
        double value = load(x, i, 0);
        sum += routine->reduction == DOT      ? value * load(&routine->b, i, 0)
               : routine->reduction == LENGTH ? (long double)value * value
                                              : fabs(value);
        if (fabs(value) > largest) largest = fabs(value), place = (int)i + 1;
    }
    if (routine->reduction == PLACE_OF_LARGEST) {
        *(int *)result->first = place;
    } else {
        cpu_store_number(result->first, result->type, (double)(routine->reduction == LENGTH ? sqrtl(sum) : sum));
    }
}
