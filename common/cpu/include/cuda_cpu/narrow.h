// Arithmetic on 16-bit floats. It goes through double, which is exact or wide enough that rounding twice does no harm.
#pragma once
#include <fenv.h>
#include <limits.h>
#include <math.h>

#include "../cuda_runtime.h"

namespace cuda_cpu {

template <cuda_cpu_format format>
CUDA_CPU_INLINE float widen(unsigned short bits) {
    return format == CUDA_CPU_HALF ? cuda_cpu_half_to_float(bits) : from_bits<float>((unsigned)bits << 16);
}

inline namespace gpu_step {
template <cuda_cpu_format format, class Number>
CUDA_CPU_STEP unsigned short to_half(Number value) {
    return cuda_cpu_half_from_double(value, format, FE_TONEAREST);
}

// x + y, x - y, x * y or x / y, or else x * y + z, on the bits of `count` numbers side by side.
template <cuda_cpu_format format, char symbol, int count>
CUDA_CPU_STEP unsigned half_arithmetic(unsigned xs, unsigned ys, unsigned zs = 0) {
    unsigned results = 0;
    for (int shift = 0; shift < 16 * count; shift += 16) {
        double x = widen<format>(xs >> shift), y = widen<format>(ys >> shift);
        double result = symbol == '+'   ? x + y
                        : symbol == '-' ? x - y
                        : symbol == '*' ? x * y
                        : symbol == '/' ? x / y
                                        : cuda_cpu_sticky_sum(x * y, widen<format>(zs >> shift));
        results |= (unsigned)cuda_cpu_half_from_double(result, format, FE_TONEAREST) << shift;
    }
    return results;
}
}  // namespace gpu_step

template <cuda_cpu_format format, char symbol, class T, class... Others>
CUDA_CPU_INLINE T on_halves(T x, Others... others) {
    return from_bits<T>(
        half_arithmetic<format, symbol, sizeof(T) / 2>(cuda_cpu::bits_of(x), cuda_cpu::bits_of(others)...));
}

}  // namespace cuda_cpu
