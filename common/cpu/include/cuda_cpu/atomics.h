// Atomic functions, and loads and stores with cache hints.
#pragma once
#include "hooks.h"
#include "threads.h"
#include "vectors.h"

namespace cuda_cpu {

// Update is a lambda that captures nothing, and so any byte will do for one.
template <class T, class Update>
cuda_cpu_bits update_bits(cuda_cpu_bits old, cuda_cpu_bits value, cuda_cpu_bits expected) {
    char nothing = 0;
    return cuda_cpu::bits_of<T>((*(Update *)&nothing)(from_bits<T>(old), from_bits<T>(value), from_bits<T>(expected)));
}

// Stores update(old, value, expected) at `address`, and returns old. A thread that changes nothing may be waiting for a
// lock.
template <class T, class Update>
CUDA_CPU_INLINE T atomic(T *address, T value, T expected, [[maybe_unused]] cuda_cpu_atomic_function function,
                         [[maybe_unused]] bool one_block, [[maybe_unused]] Update update) {
#if defined(CUDA_ON_CPU_CHECK) || defined(CUDA_CPU_OUTLINE)
    T old = from_bits<T>(cuda_cpu_atomic_load(address, sizeof(T), function));
    cuda_cpu_atomic_store(address, sizeof(T), cuda_cpu::bits_of<T>(update(old, value, expected)), one_block);
#elif defined(CUDA_CPU_TRACED)
    T old = from_bits<T>(cuda_cpu_traced_atomic(address, cuda_cpu::bits_of(value), cuda_cpu::bits_of(expected),
                                                update_bits<T, Update>, {function, sizeof(T), !std::is_integral_v<T>}));
#else
    T old;
    T next;
    if (cuda_cpu_is_shared(address)) {  // only this core can see it
        old = *address;
        *address = next = update(old, value, expected);
    } else {
        __atomic_load(address, &old, __ATOMIC_RELAXED);
        do {
            next = update(old, value, expected);
        } while (!__atomic_compare_exchange(address, &old, &next, true, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED));
    }
    if (cuda_cpu::bits_of(old) == cuda_cpu::bits_of(next)) cuda_cpu_poll();
#endif
    return old;
}

}  // namespace cuda_cpu

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define CUDA_CPU_ATOMIC_IN_SCOPE(name, T, function, one_block, result)                           \
    CUDA_CPU_INTRINSIC T name(T *address, T value) {                                             \
        return cuda_cpu::atomic(address, value, value, function, one_block,                      \
                                []([[maybe_unused]] T old, T value, T) -> T { return result; }); \
    }
#define CUDA_CPU_ATOMIC(name, T, function, result)                    \
    CUDA_CPU_ATOMIC_IN_SCOPE(name, T, function, false, result)        \
    CUDA_CPU_ATOMIC_IN_SCOPE(name##_block, T, function, true, result) \
    CUDA_CPU_ATOMIC_IN_SCOPE(name##_system, T, function, false, result)
#define CUDA_CPU_INTEGER_ATOMIC(name, function, result) \
    CUDA_CPU_ATOMIC(name, int, function, result)        \
    CUDA_CPU_ATOMIC(name, unsigned, function, result)   \
    CUDA_CPU_ATOMIC(name, unsigned long long, function, result)
#define CUDA_CPU_ANY_INTEGER_ATOMIC(name, function, result) \
    CUDA_CPU_INTEGER_ATOMIC(name, function, result)         \
    CUDA_CPU_ATOMIC(name, long long, function, result)

// Sums of integers wrap around, which in C only unsigned ones may.
CUDA_CPU_INTEGER_ATOMIC(atomicAdd, CUDA_CPU_ACCUMULATE, 0U + old + value)
CUDA_CPU_ATOMIC(atomicAdd, float, CUDA_CPU_ACCUMULATE, old + value)
CUDA_CPU_ATOMIC(atomicAdd, double, CUDA_CPU_ACCUMULATE, old + value)
CUDA_CPU_ATOMIC(atomicSub, int, CUDA_CPU_ACCUMULATE, 0U + old - value)
CUDA_CPU_ATOMIC(atomicSub, unsigned, CUDA_CPU_ACCUMULATE, old - value)
CUDA_CPU_INTEGER_ATOMIC(atomicExch, CUDA_CPU_EXCHANGE, value)
CUDA_CPU_ATOMIC(atomicExch, float, CUDA_CPU_EXCHANGE, value)
CUDA_CPU_ANY_INTEGER_ATOMIC(atomicMin, CUDA_CPU_SETTLE, value < old ? value : old)
CUDA_CPU_ANY_INTEGER_ATOMIC(atomicMax, CUDA_CPU_SETTLE, value > old ? value : old)
CUDA_CPU_ANY_INTEGER_ATOMIC(atomicAnd, CUDA_CPU_SETTLE, (old & value))
CUDA_CPU_ANY_INTEGER_ATOMIC(atomicOr, CUDA_CPU_SETTLE, old | value)
CUDA_CPU_ANY_INTEGER_ATOMIC(atomicXor, CUDA_CPU_ACCUMULATE, old ^ value)
CUDA_CPU_ATOMIC(atomicInc, unsigned, CUDA_CPU_ACCUMULATE, old >= value ? 0 : old + 1)
CUDA_CPU_ATOMIC(atomicDec, unsigned, CUDA_CPU_ACCUMULATE, old == 0 || old > value ? value : old - 1)

// From sm_90 on. Each element is added atomically, and the vector as a whole is not.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
CUDA_CPU_INTRINSIC float2 atomicAdd(float2 *address, float2 value) {
    return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};
}
CUDA_CPU_INTRINSIC float4 atomicAdd(float4 *address, float4 value) {
    return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y), atomicAdd(&address->z, value.z),
            atomicAdd(&address->w, value.w)};
}
#endif

#define CUDA_CPU_SWAP_IN_SCOPE(name, T, one_block)                                                         \
    CUDA_CPU_INTRINSIC T name(T *address, T expected, T value) {                                           \
        return cuda_cpu::atomic(address, value, expected, CUDA_CPU_COMPARE_AND_SWAP, one_block,            \
                                [](T old, T value, T expected) { return old == expected ? value : old; }); \
    }
#define CUDA_CPU_SWAP(T)                             \
    CUDA_CPU_SWAP_IN_SCOPE(atomicCAS, T, false)      \
    CUDA_CPU_SWAP_IN_SCOPE(atomicCAS_block, T, true) \
    CUDA_CPU_SWAP_IN_SCOPE(atomicCAS_system, T, false)
CUDA_CPU_SWAP(int)
CUDA_CPU_SWAP(unsigned)
CUDA_CPU_SWAP(unsigned short)
CUDA_CPU_SWAP(unsigned long long)
// NOLINTEND(bugprone-macro-parentheses)

// The hints choose a cache, which changes no value.
#define CUDA_CPU_LOAD(name)                                                   \
    template <class T, std::enable_if_t<cuda_cpu::loads_at_once<T>, int> = 0> \
    CUDA_CPU_INTRINSIC T name(const T *address) {                             \
        return *address;                                                      \
    }
CUDA_CPU_LOAD(__ldg)
CUDA_CPU_LOAD(__ldca)
CUDA_CPU_LOAD(__ldcg)
CUDA_CPU_LOAD(__ldcs)
CUDA_CPU_LOAD(__ldlu)
CUDA_CPU_LOAD(__ldcv)

#define CUDA_CPU_STORE(name)                                \
    template <class T, class Value = T>                     \
    CUDA_CPU_INTRINSIC void name(T *address, Value value) { \
        *address = value;                                   \
    }
CUDA_CPU_STORE(__stwb)
CUDA_CPU_STORE(__stcg)
CUDA_CPU_STORE(__stcs)
CUDA_CPU_STORE(__stwt)
