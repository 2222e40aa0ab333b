// float4, int2 and the other vector types, with CUDA's alignments.
#pragma once
#include "values.h"

// clang checks a struct's alignment when it is passed to a constructor, but not when it is copied trivially.
#if defined(__clang__) && defined(CUDA_ON_CPU_CHECK) && !defined(CUDA_CPU_OUTLINE)
#define CUDA_CPU_CONSTRUCTORS(Vector, parameters, ...)                                                    \
    Vector() = default;                                                                                   \
    constexpr Vector parameters : __VA_ARGS__ {}                                                          \
    CUDA_CPU_INLINE Vector(const Vector &other) { __builtin_memcpy((void *)this, &other, sizeof other); } \
    CUDA_CPU_INLINE Vector &operator=(const Vector &other) {                                              \
        return *(Vector *)__builtin_memmove((void *)this, &other, sizeof other);                          \
    }
#else
#define CUDA_CPU_CONSTRUCTORS(Vector, parameters, ...)
#endif

#define CUDA_CPU_VECTORS_1_2_4(name, T)                                                          \
    struct name##1 {                                                                             \
        T x;                                                                                     \
    };                                                                                           \
    struct alignas(2 * sizeof(T)) name##2 {                                                      \
        T x, y;                                                                                  \
        CUDA_CPU_CONSTRUCTORS(name##2, (T x, T y = 0), x(x), y(y))                               \
    };                                                                                           \
    struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 {                                 \
        T x, y, z, w;                                                                            \
        CUDA_CPU_CONSTRUCTORS(name##4, (T x, T y = 0, T z = 0, T w = 0), x(x), y(y), z(z), w(w)) \
    };                                                                                           \
    template <>                                                                                  \
    inline constexpr bool cuda_cpu::loads_at_once<name##2> = true;                               \
    template <>                                                                                  \
    inline constexpr bool cuda_cpu::loads_at_once<name##4> = sizeof(T) <= 4;                     \
    CUDA_CPU_INLINE name##1 make_##name##1(T x) { return {x}; }                                  \
    CUDA_CPU_INLINE name##2 make_##name##2(T x, T y) { return {x, y}; }                          \
    CUDA_CPU_INLINE name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

#define CUDA_CPU_VECTORS(name, T)   \
    CUDA_CPU_VECTORS_1_2_4(name, T) \
    struct name##3 {                \
        T x, y, z;                  \
    };                              \
    CUDA_CPU_INLINE name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }

CUDA_CPU_VECTORS(char, signed char)
CUDA_CPU_VECTORS(uchar, unsigned char)
CUDA_CPU_VECTORS(short, short)
CUDA_CPU_VECTORS(ushort, unsigned short)
CUDA_CPU_VECTORS(int, int)
CUDA_CPU_VECTORS(long, long)
CUDA_CPU_VECTORS(ulong, unsigned long)
CUDA_CPU_VECTORS(longlong, long long)
CUDA_CPU_VECTORS(ulonglong, unsigned long long)
CUDA_CPU_VECTORS(float, float)
CUDA_CPU_VECTORS(double, double)

// uint3 is in api.h, since C needs it too.
CUDA_CPU_VECTORS_1_2_4(uint, unsigned)
CUDA_CPU_INLINE uint3 make_uint3(unsigned x, unsigned y, unsigned z) { return {x, y, z}; }

// CUDA 13 names the alignment of four 64-bit numbers.
#define CUDA_CPU_ALIGNED_FOUR(name, T, bytes)  \
    struct alignas(bytes) name##4_##bytes##a { \
        T x, y, z, w;                          \
    };                                         \
    CUDA_CPU_INLINE name##4_##bytes##a make_##name##4_##bytes##a(T x, T y, T z, T w) { return {x, y, z, w}; }
#define CUDA_CPU_ALIGNED_FOURS(name, T) CUDA_CPU_ALIGNED_FOUR(name, T, 16) CUDA_CPU_ALIGNED_FOUR(name, T, 32)
CUDA_CPU_ALIGNED_FOURS(long, long)
CUDA_CPU_ALIGNED_FOURS(ulong, unsigned long)
CUDA_CPU_ALIGNED_FOURS(longlong, long long)
CUDA_CPU_ALIGNED_FOURS(ulonglong, unsigned long long)
CUDA_CPU_ALIGNED_FOURS(double, double)
