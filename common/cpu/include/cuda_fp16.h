// Half precision. Arithmetic goes through double, which is exact or wide enough that rounding twice does no harm.
#pragma once
#include <fenv.h>

#include "cuda_runtime.h"

struct __half_raw {
    unsigned short x;
};

namespace cuda_cpu {
inline namespace gpu_step {
template <class Number>
CUDA_CPU_STEP unsigned short to_half(Number value) {
    return cuda_cpu_half_from_double(value, FE_TONEAREST);
}

// x + y, x - y, x * y or x / y, or else x * y + z, on the bits of `count` halves side by side.
template <char symbol, int count>
CUDA_CPU_STEP unsigned half_arithmetic(unsigned xs, unsigned ys, unsigned zs = 0) {
    unsigned results = 0;
    for (int shift = 0; shift < 16 * count; shift += 16) {
        double x = cuda_cpu_half_to_float(xs >> shift), y = cuda_cpu_half_to_float(ys >> shift);
        double result = symbol == '+'   ? x + y
                        : symbol == '-' ? x - y
                        : symbol == '*' ? x * y
                        : symbol == '/' ? x / y
                                        : x * y + cuda_cpu_half_to_float(zs >> shift);
        results |= (unsigned)cuda_cpu_half_from_double(result, FE_TONEAREST) << shift;
    }
    return results;
}
}  // namespace gpu_step
}  // namespace cuda_cpu

struct __half {
    unsigned short bits;

    __half() = default;
    constexpr __half(__half_raw raw) : bits(raw.x) {}
    template <class Number, std::enable_if_t<!std::is_class_v<Number>, int> = 0>
    CUDA_CPU_INLINE __half(Number value) : bits(cuda_cpu::to_half(value)) {}
    CUDA_CPU_INLINE operator float() const { return cuda_cpu_half_to_float(bits); }
    // With so many conversions, `sum += x` is ambiguous for a float sum, as it is under nvcc.
    CUDA_CPU_INLINE operator int() const { return whole<int>(INT_MIN, INT_MAX); }
    CUDA_CPU_INLINE operator unsigned() const { return whole<unsigned>(0, UINT_MAX); }
    CUDA_CPU_INLINE operator short() const { return whole<short>(SHRT_MIN, SHRT_MAX); }
    CUDA_CPU_INLINE operator unsigned short() const { return whole<unsigned short>(0, USHRT_MAX); }
    CUDA_CPU_INLINE operator char() const { return whole<char>(CHAR_MIN, CHAR_MAX); }
    CUDA_CPU_INLINE operator signed char() const { return whole<signed char>(SCHAR_MIN, SCHAR_MAX); }
    CUDA_CPU_INLINE operator unsigned char() const { return whole<unsigned char>(0, UCHAR_MAX); }
    CUDA_CPU_INLINE operator long() const { return whole<long>(LONG_MIN, LONG_MAX); }
    CUDA_CPU_INLINE operator unsigned long() const { return whole<unsigned long>(0, ULONG_MAX); }
    CUDA_CPU_INLINE operator long long() const { return whole<long long>(LLONG_MIN, LLONG_MAX); }
    CUDA_CPU_INLINE operator unsigned long long() const { return whole<unsigned long long>(0, ULLONG_MAX); }
    CUDA_CPU_INLINE operator bool() const { return bits & 0x7fff; }
    CUDA_CPU_INLINE operator __half_raw() const { return {bits}; }

    template <class Integer>
    CUDA_CPU_INLINE Integer whole(Integer least, Integer most) const {
        return cuda_cpu::saturate<Integer>(truncf(cuda_cpu_half_to_float(bits)), least, most, 0);
    }
};

struct alignas(4) __half2 {
    __half x, y;

    __half2() = default;
    CUDA_CPU_INLINE constexpr __half2(__half x, __half y) : x(x), y(y) {}
};

typedef __half half;
typedef __half2 half2;

// Conversions

CUDA_CPU_INLINE half __ushort_as_half(unsigned short bits) { return __half_raw{bits}; }
CUDA_CPU_INLINE half __short_as_half(short bits) { return __ushort_as_half(bits); }
CUDA_CPU_INLINE unsigned short __half_as_ushort(half x) { return x.bits; }
CUDA_CPU_INLINE short __half_as_short(half x) { return x.bits; }

CUDA_CPU_INLINE float __half2float(half x) { return cuda_cpu_half_to_float(x.bits); }
CUDA_CPU_INLINE half __float2half(float x) { return x; }
CUDA_CPU_INLINE half __float2half_rn(float x) { return x; }
CUDA_CPU_INLINE half __float2half_rz(float x) { return __ushort_as_half(cuda_cpu_half_from_double(x, FE_TOWARDZERO)); }
CUDA_CPU_INLINE half __float2half_ru(float x) { return __ushort_as_half(cuda_cpu_half_from_double(x, FE_UPWARD)); }
CUDA_CPU_INLINE half __float2half_rd(float x) { return __ushort_as_half(cuda_cpu_half_from_double(x, FE_DOWNWARD)); }
CUDA_CPU_INLINE half __double2half(double x) { return x; }
CUDA_CPU_INLINE half __int2half_rn(int x) { return x; }
CUDA_CPU_INLINE half __uint2half_rn(unsigned x) { return x; }
CUDA_CPU_INTRINSIC int __half2int_rn(half x) { return __float2int_rn(x); }
CUDA_CPU_INLINE int __half2int_rz(half x) { return x; }

CUDA_CPU_INLINE half2 make_half2(half x, half y) { return {x, y}; }
CUDA_CPU_INLINE half2 __halves2half2(half x, half y) { return {x, y}; }
CUDA_CPU_INLINE half2 __half2half2(half x) { return {x, x}; }
CUDA_CPU_INLINE half2 __floats2half2_rn(float x, float y) { return {x, y}; }
CUDA_CPU_INLINE half2 __float2half2_rn(float x) { return {x, x}; }
CUDA_CPU_INLINE half2 __float22half2_rn(float2 pair) { return {pair.x, pair.y}; }
CUDA_CPU_INLINE half2 __lowhigh2highlow(half2 pair) { return {pair.y, pair.x}; }
CUDA_CPU_INLINE float2 __half22float2(half2 pair) { return {pair.x, pair.y}; }
CUDA_CPU_INLINE half __low2half(half2 pair) { return pair.x; }
CUDA_CPU_INLINE half __high2half(half2 pair) { return pair.y; }
CUDA_CPU_INLINE float __low2float(half2 pair) { return pair.x; }
CUDA_CPU_INLINE float __high2float(half2 pair) { return pair.y; }

// Arithmetic

namespace cuda_cpu {
template <char symbol, class T, class... Others>
CUDA_CPU_INLINE T on_halves(T x, Others... others) {
    return from_bits<T>(half_arithmetic < symbol, std::is_same_v<T, half2> ? 2 : 1 > (bits_of(x), bits_of(others)...));
}
}  // namespace cuda_cpu

#define CUDA_CPU_HALF_ARITHMETIC(symbol, name, pair_name)                                             \
    CUDA_CPU_INLINE half name(half x, half y) { return cuda_cpu::on_halves<*#symbol>(x, y); }         \
    CUDA_CPU_INLINE half2 pair_name(half2 p, half2 q) { return cuda_cpu::on_halves<*#symbol>(p, q); } \
    CUDA_CPU_INLINE half operator symbol(half x, half y) { return name(x, y); }                       \
    CUDA_CPU_INLINE half2 operator symbol(half2 p, half2 q) { return pair_name(p, q); }               \
    CUDA_CPU_INLINE half &operator symbol##=(half &x, half y) { return x = name(x, y); }              \
    CUDA_CPU_INLINE half2 &operator symbol##=(half2 &p, half2 q) { return p = pair_name(p, q); }
CUDA_CPU_HALF_ARITHMETIC(+, __hadd, __hadd2)
CUDA_CPU_HALF_ARITHMETIC(-, __hsub, __hsub2)
CUDA_CPU_HALF_ARITHMETIC(*, __hmul, __hmul2)
CUDA_CPU_HALF_ARITHMETIC(/, __hdiv, __h2div)

#define CUDA_CPU_HALF_COMPARISON(symbol, name)                                     \
    CUDA_CPU_INLINE bool name(half x, half y) { return (float)x symbol(float) y; } \
    CUDA_CPU_INLINE bool operator symbol(half x, half y) { return name(x, y); }
CUDA_CPU_HALF_COMPARISON(==, __heq)
CUDA_CPU_HALF_COMPARISON(!=, __hneu)
CUDA_CPU_HALF_COMPARISON(<, __hlt)
CUDA_CPU_HALF_COMPARISON(<=, __hle)
CUDA_CPU_HALF_COMPARISON(>, __hgt)
CUDA_CPU_HALF_COMPARISON(>=, __hge)

CUDA_CPU_INLINE bool __hne(half x, half y) { return x < y || x > y; }
CUDA_CPU_INLINE bool __hisnan(half x) { return x != x; }
CUDA_CPU_INLINE int __hisinf(half x) { return x.bits == 0x7c00 ? 1 : x.bits == 0xfc00 ? -1 : 0; }
CUDA_CPU_INTRINSIC half __hfma(half x, half y, half z) { return cuda_cpu::on_halves<'f'>(x, y, z); }
CUDA_CPU_INTRINSIC half2 __hfma2(half2 p, half2 q, half2 r) { return cuda_cpu::on_halves<'f'>(p, q, r); }
CUDA_CPU_INLINE half __hneg(half x) { return -(float)x; }
CUDA_CPU_INLINE half2 __hneg2(half2 p) { return {__hneg(p.x), __hneg(p.y)}; }
CUDA_CPU_INLINE half &operator++(half &x) { return x += half(1); }
CUDA_CPU_INLINE half &operator--(half &x) { return x -= half(1); }
CUDA_CPU_INLINE half operator++(half &x, int) {
    half old = x;
    ++x;
    return old;
}
CUDA_CPU_INLINE half operator--(half &x, int) {
    half old = x;
    --x;
    return old;
}
CUDA_CPU_INLINE half operator+(half x) { return x; }
CUDA_CPU_INLINE half operator-(half x) { return __hneg(x); }
CUDA_CPU_INLINE half2 operator-(half2 p) { return __hneg2(p); }
CUDA_CPU_INLINE half __habs(half x) { return fabsf(x); }
CUDA_CPU_INLINE half2 __habs2(half2 p) { return {__habs(p.x), __habs(p.y)}; }
CUDA_CPU_INLINE half __hmin(half x, half y) { return fminf(x, y); }
CUDA_CPU_INLINE half __hmax(half x, half y) { return fmaxf(x, y); }
CUDA_CPU_INLINE half2 __hmin2(half2 p, half2 q) { return {__hmin(p.x, q.x), __hmin(p.y, q.y)}; }
CUDA_CPU_INLINE half2 __hmax2(half2 p, half2 q) { return {__hmax(p.x, q.x), __hmax(p.y, q.y)}; }
CUDA_CPU_INTRINSIC half hsqrt(half x) { return sqrtf(x); }
CUDA_CPU_INTRINSIC half hrsqrt(half x) { return 1 / sqrt((double)(float)x); }
CUDA_CPU_INTRINSIC half hrcp(half x) { return 1 / (double)(float)x; }
CUDA_CPU_INTRINSIC half hexp(half x) { return exp((double)(float)x); }
CUDA_CPU_INTRINSIC half hlog(half x) { return log((double)(float)x); }

CUDA_CPU_ATOMIC_IN_SCOPE(atomicAdd, half, CUDA_CPU_ACCUMULATE, false, old + value)
CUDA_CPU_ATOMIC_IN_SCOPE(atomicAdd, half2, CUDA_CPU_ACCUMULATE, false, old + value)
CUDA_CPU_SHUFFLES_OF(half)
CUDA_CPU_SHUFFLES_OF(half2)

template <>
inline constexpr bool cuda_cpu::loads_at_once<half> = true;
template <>
inline constexpr bool cuda_cpu::loads_at_once<half2> = true;
