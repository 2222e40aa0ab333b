// What -fsanitize=undefined and the stack protector call in a checking build. They see what addresses alone cannot:
// an index past one row of a tile, the alignment that a type needs, arithmetic that has no right answer.
#include <unwind.h>

#include "runtime.h"

// The layouts of these are the compilers'.
struct location {
    const char *file;
    uint32_t line, column;
};
struct type {
    uint16_t kind, info;  // for an integer: bit 0 says signed, the rest is log2 of its width. For a float: its width
    char name[];
};
struct problem {
    struct location location;
    const struct type *type;
    union {
        const struct type *second_type;
        unsigned char log_alignment;
    };
};

// A number that fits in a register comes as itself, and a wider one by its address.
static long long integer_of(const struct type *type, const void *value) {
    unsigned width = 1U << (type->info >> 1);
    if (width > 64) return *(const long long *)value;
    uintptr_t bits = (uintptr_t)value << (64 - width);
    return type->info & 1 ? (long long)bits >> (64 - width) : (long long)(bits >> (64 - width));
}

static double real_of(const struct type *type, const void *value) {
    union {
        const void *bits;
        float narrow;
        double wide;
    } number = {value};
    return type->info == 32 ? number.narrow : type->info == 64 ? number.wide : (double)*(const long double *)value;
}

#define TELL(...) PUBLISH(undefined, &(struct undefined){.site = CALL_SITE, __VA_ARGS__})

// NOLINTBEGIN(bugprone-reserved-identifier): the compiler chooses these names

void __ubsan_handle_out_of_bounds(const struct problem *problem, const void *index) {
    TELL(.kind = BAD_INDEX, .type = problem->type->name, .right = integer_of(problem->second_type, index));
}

void __ubsan_handle_type_mismatch_v1(const struct problem *problem, const char *address) {
    TELL(.kind = BAD_ALIGNMENT, .address = address, .left = 1LL << problem->log_alignment);
}

void __ubsan_handle_alignment_assumption(void) {}

void __ubsan_handle_shift_out_of_bounds(const struct problem *problem, const void *value, const void *count) {
    (void)value;
    TELL(.kind = BAD_SHIFT, .type = problem->type->name, .left = 1LL << (problem->type->info >> 1),
         .right = integer_of(problem->second_type, count));
}

void __ubsan_handle_float_cast_overflow(const struct problem *problem, const void *value) {
    TELL(.kind = BAD_CAST, .type = problem->second_type->name, .real = real_of(problem->type, value));
}

#define ARITHMETIC(operation, its_symbol)                                                                     \
    void __ubsan_handle_##operation##_overflow(const struct problem *problem, const void *x, const void *y) { \
        TELL(.kind = OVERFLOW, .type = problem->type->name, .left = integer_of(problem->type, x),             \
             .right = integer_of(problem->type, y), .symbol = (its_symbol));                                  \
    }
ARITHMETIC(add, '+')
ARITHMETIC(sub, '-')
ARITHMETIC(mul, '*')
ARITHMETIC(divrem, '/')

void __ubsan_handle_negate_overflow(const struct problem *problem, const void *x) {
    TELL(.kind = OVERFLOW, .type = problem->type->name, .right = integer_of(problem->type, x), .symbol = '-');
}

void __ubsan_handle_missing_return(void) {
    TELL(.kind = NO_RETURN);
    cpu_stop_program();
}

// NOLINTEND(bugprone-reserved-identifier)

// clang gives the call itself no line, so this names the start of its function.
void cpu_watched___stack_chk_fail(void) {
    PUBLISH(undefined,
            &(struct undefined){.kind = STACK_OVERRUN, .site = _Unwind_FindEnclosingFunction((void *)CALL_SITE)});
    cpu_stop_program();
}
