// Atomic functions, and loads and stores with cache hints.
#pragma once
#include "hooks.h"
#include "threads.h"

namespace cuda_cpu {

// Stores update(old) at `address`, and returns old. A thread that changes nothing may be waiting for a lock.
template <class T, class Update>
CUDA_CPU_INLINE T atomic(T *address, Update update) {
#ifdef CUDA_ON_CPU_CHECK
    T old = from_bits<T>(cuda_cpu_atomic_load(address, sizeof(T)));
    cuda_cpu_atomic_store(address, sizeof(T), bits_of<T>(update(old)));
#else
    T old;
    T next;
    if (cuda_cpu_is_shared(address)) {  // only this core can see it
        old = *address;
        *address = next = update(old);
    } else {
        __atomic_load(address, &old, __ATOMIC_RELAXED);
        do {
            next = update(old);
        } while (!__atomic_compare_exchange(address, &old, &next, true, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED));
    }
    if (bits_of(old) == bits_of(next)) cuda_cpu_poll();
#endif
    return old;
}

}  // namespace cuda_cpu

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
// These are templates only so that a program's own atomicAdd(double *, double) takes precedence.
#define CUDA_CPU_ATOMIC_IN_SCOPE(name, T, result)                                                  \
    template <class = void>                                                                        \
    CUDA_CPU_INLINE T name(T *address, T value) {                                                  \
        return cuda_cpu::atomic(address, [value]([[maybe_unused]] T old) -> T { return result; }); \
    }
#define CUDA_CPU_ATOMIC(name, T, result)              \
    CUDA_CPU_ATOMIC_IN_SCOPE(name, T, result)         \
    CUDA_CPU_ATOMIC_IN_SCOPE(name##_block, T, result) \
    CUDA_CPU_ATOMIC_IN_SCOPE(name##_system, T, result)
#define CUDA_CPU_INTEGER_ATOMIC(name, result) \
    CUDA_CPU_ATOMIC(name, int, result)        \
    CUDA_CPU_ATOMIC(name, unsigned, result)   \
    CUDA_CPU_ATOMIC(name, unsigned long long, result)
#define CUDA_CPU_ANY_INTEGER_ATOMIC(name, result) \
    CUDA_CPU_INTEGER_ATOMIC(name, result)         \
    CUDA_CPU_ATOMIC(name, long long, result)

CUDA_CPU_INTEGER_ATOMIC(atomicAdd, old + value)
CUDA_CPU_ATOMIC(atomicAdd, float, old + value)
CUDA_CPU_ATOMIC(atomicAdd, double, old + value)
CUDA_CPU_ATOMIC(atomicSub, int, old - value)
CUDA_CPU_ATOMIC(atomicSub, unsigned, old - value)
CUDA_CPU_INTEGER_ATOMIC(atomicExch, value)
CUDA_CPU_ATOMIC(atomicExch, float, value)
CUDA_CPU_ANY_INTEGER_ATOMIC(atomicMin, value < old ? value : old)
CUDA_CPU_ANY_INTEGER_ATOMIC(atomicMax, value > old ? value : old)
CUDA_CPU_ANY_INTEGER_ATOMIC(atomicAnd, (old & value))
CUDA_CPU_ANY_INTEGER_ATOMIC(atomicOr, old | value)
CUDA_CPU_ANY_INTEGER_ATOMIC(atomicXor, old ^ value)
CUDA_CPU_ATOMIC(atomicInc, unsigned, old >= value ? 0 : old + 1)
CUDA_CPU_ATOMIC(atomicDec, unsigned, old == 0 || old > value ? value : old - 1)

#define CUDA_CPU_SWAP_IN_SCOPE(name, T)                                                         \
    CUDA_CPU_INLINE T name(T *address, T expected, T value) {                                   \
        return cuda_cpu::atomic(address, [=](T old) { return old == expected ? value : old; }); \
    }
#define CUDA_CPU_SWAP(T)                       \
    CUDA_CPU_SWAP_IN_SCOPE(atomicCAS, T)       \
    CUDA_CPU_SWAP_IN_SCOPE(atomicCAS_block, T) \
    CUDA_CPU_SWAP_IN_SCOPE(atomicCAS_system, T)
CUDA_CPU_SWAP(int)
CUDA_CPU_SWAP(unsigned)
CUDA_CPU_SWAP(unsigned short)
CUDA_CPU_SWAP(unsigned long long)
// NOLINTEND(bugprone-macro-parentheses)

// The hints choose a cache, which changes no value.
#define CUDA_CPU_LOAD(name)                    \
    template <class T>                         \
    CUDA_CPU_INLINE T name(const T *address) { \
        return *address;                       \
    }
CUDA_CPU_LOAD(__ldg)
CUDA_CPU_LOAD(__ldca)
CUDA_CPU_LOAD(__ldcg)
CUDA_CPU_LOAD(__ldcs)
CUDA_CPU_LOAD(__ldlu)
CUDA_CPU_LOAD(__ldcv)

#define CUDA_CPU_STORE(name)                             \
    template <class T, class Value = T>                  \
    CUDA_CPU_INLINE void name(T *address, Value value) { \
        *address = value;                                \
    }
CUDA_CPU_STORE(__stwb)
CUDA_CPU_STORE(__stcg)
CUDA_CPU_STORE(__stcs)
CUDA_CPU_STORE(__stwt)
