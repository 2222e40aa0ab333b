// The maths that CUDA adds to the C library's. The fast intrinsics are as accurate here as the plain functions.
#pragma once
#include <limits.h>
#include <math.h>

#include "values.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define CUDA_CPU_MIN_MAX(Result, X, Y)                                                    \
    inline Result min(X x, Y y) { return (Result)x < (Result)y ? (Result)x : (Result)y; } \
    inline Result max(X x, Y y) { return (Result)x > (Result)y ? (Result)x : (Result)y; }
#define CUDA_CPU_INTEGER_MIN_MAX(T)                      \
    CUDA_CPU_MIN_MAX(T, T, T)                            \
    CUDA_CPU_MIN_MAX(unsigned T, unsigned T, unsigned T) \
    CUDA_CPU_MIN_MAX(unsigned T, T, unsigned T)          \
    CUDA_CPU_MIN_MAX(unsigned T, unsigned T, T)
CUDA_CPU_INTEGER_MIN_MAX(int)
CUDA_CPU_INTEGER_MIN_MAX(long)
CUDA_CPU_INTEGER_MIN_MAX(long long)
// NOLINTEND(bugprone-macro-parentheses)

inline float min(float x, float y) { return fminf(x, y); }
inline float max(float x, float y) { return fmaxf(x, y); }
inline double min(double x, double y) { return fmin(x, y); }
inline double max(double x, double y) { return fmax(x, y); }
inline double min(float x, double y) { return fmin((double)x, y); }
inline double max(float x, double y) { return fmax((double)x, y); }
inline double min(double x, float y) { return fmin(x, (double)y); }
inline double max(double x, float y) { return fmax(x, (double)y); }
inline unsigned umin(unsigned x, unsigned y) { return min(x, y); }
inline unsigned umax(unsigned x, unsigned y) { return max(x, y); }

// glibc declares __expf and its like but does not export them, so these go by other names.
#define CUDA_CPU_FAST(name) \
    CUDA_CPU_DEVICE_STEP float cuda_cpu_##name(float x) { return name(x); }
CUDA_CPU_FAST(expf)
CUDA_CPU_FAST(exp10f)
CUDA_CPU_FAST(logf)
CUDA_CPU_FAST(log2f)
CUDA_CPU_FAST(log10f)
CUDA_CPU_FAST(sinf)
CUDA_CPU_FAST(cosf)
CUDA_CPU_FAST(tanf)
CUDA_CPU_FAST(tanhf)
CUDA_CPU_INTRINSIC void cuda_cpu_sincosf(float x, float *sine, float *cosine) {
    *sine = cuda_cpu_sinf(x);
    *cosine = cuda_cpu_cosf(x);
}
CUDA_CPU_DEVICE_STEP float cuda_cpu_powf(float x, float y) { return x < 0 ? NAN : powf(x, y); }  // it takes log2(x)
#define __expf cuda_cpu_expf
#define __exp10f cuda_cpu_exp10f
#define __logf cuda_cpu_logf
#define __log2f cuda_cpu_log2f
#define __log10f cuda_cpu_log10f
#define __sinf cuda_cpu_sinf
#define __cosf cuda_cpu_cosf
#define __tanf cuda_cpu_tanf
#define __tanhf cuda_cpu_tanhf
#define __sincosf cuda_cpu_sincosf
#define __powf cuda_cpu_powf

// Templates, so that they give way where a newer glibc has the same functions.
inline namespace gpu_step {
template <class = void>
CUDA_CPU_STEP double rsqrt(double x) {
    return 1 / sqrt(x);
}
template <class = void>
CUDA_CPU_STEP float rsqrtf(float x) {
    return 1 / sqrt((double)x);
}
template <class = void>
CUDA_CPU_STEP double sinpi(double x) {
    double turn = remainder(x, 2.0);
    return sin(M_PI * (fabs(turn) > 0.5 ? copysign(1, turn) - turn : turn));
}
template <class = void>
CUDA_CPU_STEP double cospi(double x) {
    return sin(M_PI * (0.5 - fabs(remainder(x, 2.0))));
}
template <class = void>
CUDA_CPU_STEP float sinpif(float x) {
    return sinpi((double)x);
}
template <class = void>
CUDA_CPU_STEP float cospif(float x) {
    return cospi((double)x);
}
}  // namespace gpu_step

inline void sincospif(float x, float *sine, float *cosine) {
    *sine = sinpif(x);
    *cosine = cospif(x);
}
CUDA_CPU_STEP float rcbrtf(float x) { return 1 / cbrt((double)x); }
CUDA_CPU_INTRINSIC float rhypotf(float x, float y) { return 1 / hypot((double)x, (double)y); }
CUDA_CPU_INTRINSIC float norm3df(float x, float y, float z) { return hypot(hypot((double)x, (double)y), (double)z); }
CUDA_CPU_INTRINSIC float rnorm3df(float x, float y, float z) {
    return 1 / hypot(hypot((double)x, (double)y), (double)z);
}
inline double normcdf(double x) { return erfc(-x * M_SQRT1_2) / 2; }
CUDA_CPU_STEP float normcdff(float x) { return normcdf(x); }
CUDA_CPU_INTRINSIC float fdividef(float x, float y) { return x / y; }
CUDA_CPU_DEVICE_STEP float __fdividef(float x, float y) { return x / y; }
CUDA_CPU_DEVICE_STEP float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }

namespace cuda_cpu {
// Keeps the compiler from fusing a multiplication with an addition, as the _rn functions promise.
template <class T>
CUDA_CPU_INLINE T rounded(T x) {
    asm("" : "+g"(x));
    return x;
}
}  // namespace cuda_cpu

CUDA_CPU_INTRINSIC float __fadd_rn(float x, float y) { return cuda_cpu::rounded(x) + cuda_cpu::rounded(y); }
CUDA_CPU_INTRINSIC float __fsub_rn(float x, float y) { return cuda_cpu::rounded(x) - cuda_cpu::rounded(y); }
CUDA_CPU_INTRINSIC float __fmul_rn(float x, float y) { return cuda_cpu::rounded(x * y); }
CUDA_CPU_INTRINSIC float __fdiv_rn(float x, float y) { return x / y; }
CUDA_CPU_INTRINSIC float __fmaf_rn(float x, float y, float z) { return fmaf(x, y, z); }
CUDA_CPU_INTRINSIC float __frcp_rn(float x) { return 1 / x; }
CUDA_CPU_INTRINSIC float __fsqrt_rn(float x) { return sqrtf(x); }
CUDA_CPU_INTRINSIC float __frsqrt_rn(float x) { return rsqrtf(x); }
CUDA_CPU_INTRINSIC double __dadd_rn(double x, double y) { return cuda_cpu::rounded(x) + cuda_cpu::rounded(y); }
CUDA_CPU_INTRINSIC double __dsub_rn(double x, double y) { return cuda_cpu::rounded(x) - cuda_cpu::rounded(y); }
CUDA_CPU_INTRINSIC double __dmul_rn(double x, double y) { return cuda_cpu::rounded(x * y); }
CUDA_CPU_INTRINSIC double __ddiv_rn(double x, double y) { return x / y; }
CUDA_CPU_INTRINSIC double __fma_rn(double x, double y, double z) { return fma(x, y, z); }
CUDA_CPU_INTRINSIC double __drcp_rn(double x) { return 1 / x; }
CUDA_CPU_INTRINSIC double __dsqrt_rn(double x) { return sqrt(x); }

CUDA_CPU_INTRINSIC float __int2float_rn(int x) { return x; }
CUDA_CPU_INTRINSIC float __uint2float_rn(unsigned x) { return x; }
CUDA_CPU_INTRINSIC float __ll2float_rn(long long x) { return x; }
CUDA_CPU_INTRINSIC double __int2double_rn(int x) { return x; }
CUDA_CPU_INTRINSIC float __double2float_rn(double x) { return x; }

#define CUDA_CPU_TO_INTEGER(name, From, To, least, most, for_nan)              \
    CUDA_CPU_DEVICE_STEP To name##_rn(From x) {                                \
        return cuda_cpu::saturate<To>(rint((double)x), least, most, for_nan);  \
    }                                                                          \
    CUDA_CPU_DEVICE_STEP To name##_rz(From x) {                                \
        return cuda_cpu::saturate<To>(trunc((double)x), least, most, for_nan); \
    }                                                                          \
    CUDA_CPU_DEVICE_STEP To name##_ru(From x) {                                \
        return cuda_cpu::saturate<To>(ceil((double)x), least, most, for_nan);  \
    }                                                                          \
    CUDA_CPU_DEVICE_STEP To name##_rd(From x) { return cuda_cpu::saturate<To>(floor((double)x), least, most, for_nan); }
CUDA_CPU_TO_INTEGER(__float2int, float, int, INT_MIN, INT_MAX, 0)
CUDA_CPU_TO_INTEGER(__float2uint, float, unsigned, 0, UINT_MAX, 0)
CUDA_CPU_TO_INTEGER(__float2ll, float, long long, LLONG_MIN, LLONG_MAX, LLONG_MIN)
CUDA_CPU_TO_INTEGER(__double2int, double, int, INT_MIN, INT_MAX, INT_MIN)
CUDA_CPU_TO_INTEGER(__double2ll, double, long long, LLONG_MIN, LLONG_MAX, LLONG_MIN)
