// A thread's place in the grid, and the functions by which threads meet.
#pragma once
#include "values.h"

// The runtime changes these as it changes threads, so each CUDA thread sees constants.
extern "C" {
extern const __thread uint3 threadIdx, blockIdx;
extern const __thread dim3 blockDim, gridDim;
#ifdef CUDA_CPU_OUTLINE
extern const __thread int warpSize;  // to nvcc it is no constant, and cannot size an array
#else
constexpr int warpSize = 32;
#endif
}

CUDA_CPU_INTRINSIC void __syncthreads() { cuda_cpu_barrier(0); }
CUDA_CPU_INTRINSIC int __syncthreads_count(int vote) { return cuda_cpu_barrier(vote != 0); }
CUDA_CPU_INTRINSIC int __syncthreads_or(int vote) { return cuda_cpu_barrier(vote != 0) != 0; }
CUDA_CPU_INTRINSIC int __syncthreads_and(int vote) { return cuda_cpu_barrier(vote == 0) == 0; }
CUDA_CPU_INTRINSIC void __threadfence_block() { cuda_cpu_fence(false); }
CUDA_CPU_INTRINSIC void __threadfence() { cuda_cpu_fence(true); }
CUDA_CPU_INTRINSIC void __threadfence_system() { cuda_cpu_fence(true); }
CUDA_CPU_INTRINSIC void __nanosleep(unsigned) { cuda_cpu_poll(); }
CUDA_CPU_INTRINSIC void __trap() { cuda_cpu_trap(); }
CUDA_CPU_INTRINSIC long long clock64() { return cuda_cpu_clock(); }

namespace cuda_cpu {

template <class T>
CUDA_CPU_INTRINSIC T shuffle(cuda_cpu_warp_function function, unsigned mask, T value, unsigned operand, int width) {
    return from_bits<T>(cuda_cpu_warp(function, mask, cuda_cpu::bits_of(value), operand, width));
}

}  // namespace cuda_cpu

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define CUDA_CPU_SHUFFLE_OF(T, name, function)                                            \
    CUDA_CPU_INTRINSIC T name(unsigned mask, T value, unsigned operand, int width = 32) { \
        return cuda_cpu::shuffle(function, mask, value, operand, width);                  \
    }
// NOLINTEND(bugprone-macro-parentheses)
#define CUDA_CPU_SHUFFLES_OF(T)                                     \
    CUDA_CPU_SHUFFLE_OF(T, __shfl_sync, CUDA_CPU_SHUFFLE)           \
    CUDA_CPU_SHUFFLE_OF(T, __shfl_up_sync, CUDA_CPU_SHUFFLE_UP)     \
    CUDA_CPU_SHUFFLE_OF(T, __shfl_down_sync, CUDA_CPU_SHUFFLE_DOWN) \
    CUDA_CPU_SHUFFLE_OF(T, __shfl_xor_sync, CUDA_CPU_SHUFFLE_XOR)
CUDA_CPU_SHUFFLES_OF(int)
CUDA_CPU_SHUFFLES_OF(unsigned)
CUDA_CPU_SHUFFLES_OF(long)
CUDA_CPU_SHUFFLES_OF(unsigned long)
CUDA_CPU_SHUFFLES_OF(long long)
CUDA_CPU_SHUFFLES_OF(unsigned long long)
CUDA_CPU_SHUFFLES_OF(float)
CUDA_CPU_SHUFFLES_OF(double)

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
// ../../join refuses a call of these. Any function of the same name that the program brings is a better match.
#define CUDA_CPU_DEFINE_REDUCTION(name, function) int name(...) __asm__(CUDA_CPU_MISSING_REDUCTION #name);
#else
// Widening to 64 bits keeps the order of signed and of unsigned values.
#define CUDA_CPU_DEFINE_REDUCTION(name, function)                     \
    CUDA_CPU_INTRINSIC int name(unsigned mask, int value) {           \
        return cuda_cpu_warp(function, mask, value, 0, warpSize);     \
    }                                                                 \
    CUDA_CPU_INTRINSIC unsigned name(unsigned mask, unsigned value) { \
        return cuda_cpu_warp(function, mask, value, 0, warpSize);     \
    }
#endif
CUDA_CPU_DEFINE_REDUCTION(__reduce_add_sync, CUDA_CPU_REDUCE_ADD)
CUDA_CPU_DEFINE_REDUCTION(__reduce_min_sync, CUDA_CPU_REDUCE_MIN)
CUDA_CPU_DEFINE_REDUCTION(__reduce_max_sync, CUDA_CPU_REDUCE_MAX)
CUDA_CPU_DEFINE_REDUCTION(__reduce_and_sync, CUDA_CPU_REDUCE_AND)
CUDA_CPU_DEFINE_REDUCTION(__reduce_or_sync, CUDA_CPU_REDUCE_OR)
CUDA_CPU_DEFINE_REDUCTION(__reduce_xor_sync, CUDA_CPU_REDUCE_XOR)

CUDA_CPU_INTRINSIC void __syncwarp(unsigned mask = ~0U) { cuda_cpu_syncwarp(mask); }
CUDA_CPU_INTRINSIC unsigned __activemask() { return cuda_cpu_active_mask(); }
CUDA_CPU_INTRINSIC unsigned __ballot_sync(unsigned mask, int vote) {
    return cuda_cpu_warp(CUDA_CPU_BALLOT, mask, vote != 0, 0, warpSize);
}
CUDA_CPU_INTRINSIC int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
CUDA_CPU_INTRINSIC int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, !vote) == 0; }
CUDA_CPU_INTRINSIC int __uni_sync(unsigned mask, int vote) {
    return cuda_cpu_warp(CUDA_CPU_MATCH_ALL, mask, vote != 0, 0, warpSize) != 0;
}
template <class T>
CUDA_CPU_INTRINSIC unsigned __match_any_sync(unsigned mask, T value) {
    return cuda_cpu_warp(CUDA_CPU_MATCH_ANY, mask, cuda_cpu::bits_of(value), 0, warpSize);
}
template <class T>
CUDA_CPU_INTRINSIC unsigned __match_all_sync(unsigned mask, T value, int *all_equal) {
    unsigned lanes = cuda_cpu_warp(CUDA_CPU_MATCH_ALL, mask, cuda_cpu::bits_of(value), 0, warpSize);
    *all_equal = lanes != 0;
    return lanes;
}
