// The maths functions that store a result through a pointer, which the compiler cannot see them do.
// watched-calls.txt sends a program's calls here.
#include <math.h>

#include "check.h"

#define CHECK_STORE(pointer) cpu_check_access((const char *)(pointer), sizeof *(pointer), WRITE, CALL_SITE)

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define WATCHED_MATHS(T, suffix)                             \
    void cpu_check_sincos##suffix(T x, T *sine, T *cosine) { \
        CHECK_STORE(sine);                                   \
        *sine = sin##suffix(x);                              \
        CHECK_STORE(cosine);                                 \
        *cosine = cos##suffix(x);                            \
    }                                                        \
    T cpu_check_modf##suffix(T x, T *whole) {                \
        CHECK_STORE(whole);                                  \
        return modf##suffix(x, whole);                       \
    }                                                        \
    T cpu_check_frexp##suffix(T x, int *exponent) {          \
        CHECK_STORE(exponent);                               \
        return frexp##suffix(x, exponent);                   \
    }                                                        \
    T cpu_check_remquo##suffix(T x, T y, int *quotient) {    \
        CHECK_STORE(quotient);                               \
        return remquo##suffix(x, y, quotient);               \
    }
// NOLINTEND(bugprone-macro-parentheses)
WATCHED_MATHS(float, f)
WATCHED_MATHS(double, )
