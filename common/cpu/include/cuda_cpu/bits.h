// Integer intrinsics, and casts that keep a value's bits.
#pragma once
#include "threads.h"

CUDA_CPU_INTRINSIC int __float_as_int(float x) { return cuda_cpu::bits_of(x); }
CUDA_CPU_INTRINSIC unsigned __float_as_uint(float x) { return cuda_cpu::bits_of(x); }
CUDA_CPU_INTRINSIC float __int_as_float(int x) { return cuda_cpu::from_bits<float>(x); }
CUDA_CPU_INTRINSIC float __uint_as_float(unsigned x) { return cuda_cpu::from_bits<float>(x); }
CUDA_CPU_INTRINSIC long long __double_as_longlong(double x) { return cuda_cpu::bits_of(x); }
CUDA_CPU_INTRINSIC double __longlong_as_double(long long x) { return cuda_cpu::from_bits<double>(x); }
CUDA_CPU_INTRINSIC int __double2hiint(double x) { return cuda_cpu::bits_of(x) >> 32; }
CUDA_CPU_INTRINSIC int __double2loint(double x) { return cuda_cpu::bits_of(x); }

namespace cuda_cpu {
constexpr cuda_cpu_bits join(unsigned high, unsigned low) { return (cuda_cpu_bits)high << 32 | low; }
}  // namespace cuda_cpu

CUDA_CPU_INTRINSIC double __hiloint2double(int high, int low) {
    return cuda_cpu::from_bits<double>(cuda_cpu::join(high, low));
}

CUDA_CPU_DEVICE_STEP int __popc(unsigned x) { return __builtin_popcount(x); }
CUDA_CPU_DEVICE_STEP int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
CUDA_CPU_DEVICE_STEP int __clz(int x) { return x ? __builtin_clz(x) : 32; }
CUDA_CPU_DEVICE_STEP int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
CUDA_CPU_DEVICE_STEP int __ffs(int x) { return __builtin_ffs(x); }
CUDA_CPU_DEVICE_STEP int __ffsll(long long x) { return __builtin_ffsll(x); }

CUDA_CPU_DEVICE_STEP unsigned __brev(unsigned x) {
    x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
    x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
    x = (x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f);
    return __builtin_bswap32(x);
}
CUDA_CPU_DEVICE_STEP unsigned long long __brevll(unsigned long long x) {
    return cuda_cpu::join(__brev(x), __brev(x >> 32));
}

CUDA_CPU_DEVICE_STEP unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
    unsigned result = 0;
    for (int byte = 0; byte < 4; byte++) {
        unsigned source = selectors >> 4 * byte & 7;
        result |= (cuda_cpu::join(high, low) >> 8 * source & 0xff) << 8 * byte;
    }
    return result;
}

CUDA_CPU_DEVICE_STEP unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
    return cuda_cpu::join(high, low) << (shift & 31) >> 32;
}
CUDA_CPU_DEVICE_STEP unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
    return cuda_cpu::join(high, low) >> (shift & 31);
}

CUDA_CPU_DEVICE_STEP int __mulhi(int x, int y) { return (long long)x * y >> 32; }
CUDA_CPU_DEVICE_STEP unsigned __umulhi(unsigned x, unsigned y) { return (unsigned long long)x * y >> 32; }
CUDA_CPU_DEVICE_STEP long long __mul64hi(long long x, long long y) { return (__int128)x * y >> 64; }
CUDA_CPU_DEVICE_STEP unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
    return (unsigned __int128)x * y >> 64;
}
CUDA_CPU_DEVICE_STEP int __mul24(int x, int y) {
    return (long long)((int)((unsigned)x << 8) >> 8) * ((int)((unsigned)y << 8) >> 8);
}
CUDA_CPU_DEVICE_STEP unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
CUDA_CPU_DEVICE_STEP unsigned __sad(int x, int y, unsigned sum) { return sum + (x > y ? 0U + x - y : 0U + y - x); }
CUDA_CPU_DEVICE_STEP unsigned __usad(unsigned x, unsigned y, unsigned sum) { return sum + (x > y ? x - y : y - x); }

CUDA_CPU_DEVICE_STEP int __dp4a(int x, int y, int sum) {
    for (int shift = 0; shift < 32; shift += 8) sum += 0U + (signed char)(x >> shift) * (signed char)(y >> shift);
    return sum;
}
CUDA_CPU_DEVICE_STEP unsigned __dp4a(unsigned x, unsigned y, unsigned sum) {
    for (int shift = 0; shift < 32; shift += 8) sum += (x >> shift & 0xff) * (y >> shift & 0xff);
    return sum;
}
