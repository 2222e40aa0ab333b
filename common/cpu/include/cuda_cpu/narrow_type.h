// A 16-bit float and a pair of them. cuda_fp16.h and cuda_bf16.h each include this, after they have defined:
//   __ONE, __PAIR, __RAW    the three types
//   __FORMAT                its cuda_cpu_format
//   __NAMED(before, after)  a function's name, with the type's in the middle
//   __TWICE                 the function that makes a pair of one number
//   __FUSES_FROM            the first __CUDA_ARCH__ that has __hfma for it

struct __RAW {
    unsigned short x;
};

struct __ONE {
    unsigned short bits;

    __ONE() = default;
    constexpr __ONE(__RAW raw) : bits(raw.x) {}
    template <class Number, std::enable_if_t<!std::is_class_v<Number>, int> = 0>
    CUDA_CPU_INLINE __ONE(Number value) : bits(cuda_cpu::to_half<__FORMAT>(value)) {}
    CUDA_CPU_INLINE operator float() const { return cuda_cpu::widen<__FORMAT>(bits); }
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
    CUDA_CPU_INLINE operator __RAW() const { return {bits}; }

    template <class Integer>
    CUDA_CPU_INLINE Integer whole(Integer least, Integer most) const {
        return cuda_cpu::saturate<Integer>(truncf(cuda_cpu::widen<__FORMAT>(bits)), least, most, 0);
    }
};

struct alignas(4) __PAIR {
    __ONE x, y;

    __PAIR() = default;
    CUDA_CPU_INLINE constexpr __PAIR(__ONE x, __ONE y) : x(x), y(y) {}
};

// Conversions

CUDA_CPU_INLINE __ONE __NAMED(__ushort_as_, )(unsigned short bits) { return __RAW{bits}; }
CUDA_CPU_INLINE __ONE __NAMED(__short_as_, )(short bits) { return __NAMED(__ushort_as_, )(bits); }
CUDA_CPU_INLINE unsigned short __NAMED(__, _as_ushort)(__ONE x) { return x.bits; }
CUDA_CPU_INLINE short __NAMED(__, _as_short)(__ONE x) { return x.bits; }

CUDA_CPU_INLINE float __NAMED(__, 2float)(__ONE x) { return cuda_cpu::widen<__FORMAT>(x.bits); }
CUDA_CPU_INLINE __ONE __NAMED(__float2, )(float x) { return x; }
CUDA_CPU_INLINE __ONE __NAMED(__float2, _rn)(float x) { return x; }
CUDA_CPU_INLINE __ONE __NAMED(__float2, _rz)(float x) {
    return __NAMED(__ushort_as_, )(cuda_cpu_half_from_double(x, __FORMAT, FE_TOWARDZERO));
}
CUDA_CPU_INLINE __ONE __NAMED(__float2, _ru)(float x) {
    return __NAMED(__ushort_as_, )(cuda_cpu_half_from_double(x, __FORMAT, FE_UPWARD));
}
CUDA_CPU_INLINE __ONE __NAMED(__float2, _rd)(float x) {
    return __NAMED(__ushort_as_, )(cuda_cpu_half_from_double(x, __FORMAT, FE_DOWNWARD));
}
CUDA_CPU_INLINE __ONE __NAMED(__double2, )(double x) { return x; }
CUDA_CPU_INLINE __ONE __NAMED(__int2, _rn)(int x) { return x; }
CUDA_CPU_INLINE __ONE __NAMED(__uint2, _rn)(unsigned x) { return x; }
CUDA_CPU_INTRINSIC int __NAMED(__, 2int_rn)(__ONE x) { return cuda_cpu::saturate<int>(rintf(x), INT_MIN, INT_MAX, 0); }
CUDA_CPU_INLINE int __NAMED(__, 2int_rz)(__ONE x) { return x; }

CUDA_CPU_INLINE __PAIR __NAMED(make_, 2)(__ONE x, __ONE y) { return {x, y}; }
CUDA_CPU_INLINE __PAIR __NAMED(__halves2, 2)(__ONE x, __ONE y) { return {x, y}; }
CUDA_CPU_INLINE __PAIR __TWICE(__ONE x) { return {x, x}; }
CUDA_CPU_INLINE __PAIR __NAMED(__floats2, 2_rn)(float x, float y) { return {x, y}; }
CUDA_CPU_INLINE __PAIR __NAMED(__float2, 2_rn)(float x) { return {x, x}; }
CUDA_CPU_INLINE __PAIR __NAMED(__float22, 2_rn)(float2 pair) { return {pair.x, pair.y}; }
CUDA_CPU_INLINE __PAIR __lowhigh2highlow(__PAIR pair) { return {pair.y, pair.x}; }
CUDA_CPU_INLINE float2 __NAMED(__, 22float2)(__PAIR pair) { return {pair.x, pair.y}; }
CUDA_CPU_INLINE __ONE __NAMED(__low2, )(__PAIR pair) { return pair.x; }
CUDA_CPU_INLINE __ONE __NAMED(__high2, )(__PAIR pair) { return pair.y; }
CUDA_CPU_INLINE float __low2float(__PAIR pair) { return pair.x; }
CUDA_CPU_INLINE float __high2float(__PAIR pair) { return pair.y; }

// Arithmetic

#define CUDA_CPU_HALF_ARITHMETIC(symbol, name, pair_name)                                                          \
    CUDA_CPU_INLINE __ONE name(__ONE x, __ONE y) { return cuda_cpu::on_halves<__FORMAT, *#symbol>(x, y); }         \
    CUDA_CPU_INLINE __PAIR pair_name(__PAIR p, __PAIR q) { return cuda_cpu::on_halves<__FORMAT, *#symbol>(p, q); } \
    CUDA_CPU_INLINE __ONE operator symbol(__ONE x, __ONE y) { return name(x, y); }                                 \
    CUDA_CPU_INLINE __PAIR operator symbol(__PAIR p, __PAIR q) { return pair_name(p, q); }                         \
    CUDA_CPU_INLINE __ONE &operator symbol##=(__ONE &x, __ONE y) { return x = name(x, y); }                        \
    CUDA_CPU_INLINE __PAIR &operator symbol##=(__PAIR &p, __PAIR q) { return p = pair_name(p, q); }
CUDA_CPU_HALF_ARITHMETIC(+, __hadd, __hadd2)
CUDA_CPU_HALF_ARITHMETIC(-, __hsub, __hsub2)
CUDA_CPU_HALF_ARITHMETIC(*, __hmul, __hmul2)
CUDA_CPU_HALF_ARITHMETIC(/, __hdiv, __h2div)

#define CUDA_CPU_HALF_COMPARISON(symbol, name)                                       \
    CUDA_CPU_INLINE bool name(__ONE x, __ONE y) { return (float)x symbol(float) y; } \
    CUDA_CPU_INLINE bool operator symbol(__ONE x, __ONE y) { return name(x, y); }
CUDA_CPU_HALF_COMPARISON(==, __heq)
CUDA_CPU_HALF_COMPARISON(!=, __hneu)
CUDA_CPU_HALF_COMPARISON(<, __hlt)
CUDA_CPU_HALF_COMPARISON(<=, __hle)
CUDA_CPU_HALF_COMPARISON(>, __hgt)
CUDA_CPU_HALF_COMPARISON(>=, __hge)

CUDA_CPU_INLINE bool __hne(__ONE x, __ONE y) { return x < y || x > y; }
CUDA_CPU_INLINE bool __hisnan(__ONE x) { return x != x; }
CUDA_CPU_INLINE int __hisinf(__ONE x) { return (float)x == INFINITY ? 1 : (float)x == -INFINITY ? -1 : 0; }
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= __FUSES_FROM
CUDA_CPU_INTRINSIC __ONE __hfma(__ONE x, __ONE y, __ONE z) { return cuda_cpu::on_halves<__FORMAT, 'f'>(x, y, z); }
CUDA_CPU_INTRINSIC __PAIR __hfma2(__PAIR p, __PAIR q, __PAIR r) { return cuda_cpu::on_halves<__FORMAT, 'f'>(p, q, r); }
#endif
CUDA_CPU_INLINE __ONE __hneg(__ONE x) { return -(float)x; }
CUDA_CPU_INLINE __PAIR __hneg2(__PAIR p) { return {__hneg(p.x), __hneg(p.y)}; }
CUDA_CPU_INLINE __ONE &operator++(__ONE &x) { return x += __ONE(1); }
CUDA_CPU_INLINE __ONE &operator--(__ONE &x) { return x -= __ONE(1); }
CUDA_CPU_INLINE __ONE operator++(__ONE &x, int) {
    __ONE old = x;
    ++x;
    return old;
}
CUDA_CPU_INLINE __ONE operator--(__ONE &x, int) {
    __ONE old = x;
    --x;
    return old;
}
CUDA_CPU_INLINE __ONE operator+(__ONE x) { return x; }
CUDA_CPU_INLINE __ONE operator-(__ONE x) { return __hneg(x); }
CUDA_CPU_INLINE __PAIR operator-(__PAIR p) { return __hneg2(p); }
CUDA_CPU_INLINE __ONE __habs(__ONE x) { return fabsf(x); }
CUDA_CPU_INLINE __PAIR __habs2(__PAIR p) { return {__habs(p.x), __habs(p.y)}; }
CUDA_CPU_INLINE __ONE __hmin(__ONE x, __ONE y) { return fminf(x, y); }
CUDA_CPU_INLINE __ONE __hmax(__ONE x, __ONE y) { return fmaxf(x, y); }
CUDA_CPU_INLINE __PAIR __hmin2(__PAIR p, __PAIR q) { return {__hmin(p.x, q.x), __hmin(p.y, q.y)}; }
CUDA_CPU_INLINE __PAIR __hmax2(__PAIR p, __PAIR q) { return {__hmax(p.x, q.x), __hmax(p.y, q.y)}; }
CUDA_CPU_INTRINSIC __ONE hsqrt(__ONE x) { return sqrtf(x); }
CUDA_CPU_INTRINSIC __ONE hrsqrt(__ONE x) { return 1 / sqrt((double)(float)x); }
CUDA_CPU_INTRINSIC __ONE hrcp(__ONE x) { return 1 / (double)(float)x; }
CUDA_CPU_INTRINSIC __ONE hexp(__ONE x) { return exp((double)(float)x); }
CUDA_CPU_INTRINSIC __ONE hlog(__ONE x) { return log((double)(float)x); }

#ifndef CUDA_CPU_PLAIN
CUDA_CPU_ATOMIC_IN_SCOPE(atomicAdd, __ONE, CUDA_CPU_ACCUMULATE, false, old + value)
CUDA_CPU_ATOMIC_IN_SCOPE(atomicAdd, __PAIR, CUDA_CPU_ACCUMULATE, false, old + value)
CUDA_CPU_SHUFFLES_OF(__ONE)
CUDA_CPU_SHUFFLES_OF(__PAIR)
#endif

template <>
inline constexpr bool cuda_cpu::loads_at_once<__ONE> = true;
template <>
inline constexpr bool cuda_cpu::loads_at_once<__PAIR> = true;

#undef __ONE
#undef __PAIR
#undef __RAW
#undef __FORMAT
#undef __NAMED
#undef __TWICE
#undef __FUSES_FROM
