// Numbers as bits, and other helpers that the host needs as well as the device.
#pragma once
#include "hooks.h"

namespace cuda_cpu {

// Whether one instruction loads it. The vector and half types add themselves.
template <class T>
constexpr bool loads_at_once = std::is_arithmetic_v<T>;

template <class T>
CUDA_CPU_UNWATCHED cuda_cpu_bits bits_of(T value) {
    static_assert(sizeof(T) <= sizeof(cuda_cpu_bits), "a warp function or an atomic moves at most 8 bytes");
    cuda_cpu_bits bits = 0;
    __builtin_memcpy(&bits, &value, sizeof value);
    return bits;
}
template <class T>
CUDA_CPU_UNWATCHED T from_bits(cuda_cpu_bits bits) {
    T value;
    __builtin_memcpy((void *)&value, &bits, sizeof value);
    return value;
}

// A GPU's conversions to an integer saturate, where C's are undefined.
template <class Integer>
Integer saturate(double whole, Integer least, Integer most, Integer for_nan) {
    if (whole != whole) return for_nan;
    return whole <= (double)least ? least : whole >= (double)most ? most : (Integer)whole;
}

}  // namespace cuda_cpu
