// What a program compiled with -fsanitize=thread calls. A checking build reports every access through these, and a
// profiling build those of some blocks. A fast build has them only if its kernels use `volatile`, so that threads can
// take turns at each such access.
#include "block.h"

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the compiler chooses these names

// Old warp-synchronous code expects a warp's lanes to reach each access together. A checker reports such code in any
// order, and follows a flag in global memory best when a thread runs on.
static void take_turns(const void *address, bool write, const char *site, const void *frame) {
    if (!in_kernel()) return;
    if (write) {
        cpu_block.threads[cpu_block.current].polls = 0;
    } else {
        cpu_poll_at(site, frame);
    }
    if (cuda_cpu_is_shared(address) || (!cpu_accesses_are_watched && cpu_is_arena(address))) cpu_pause_at(site, frame);
}

static inline bool is_reporting(void) { return cpu_accesses_are_watched || cpu_block.fate == BLOCK_IS_TRACED; }

// threadIdx, and the references that __shared__ variables become, are the runtime's business and not the program's.
#define TELL(address, size, kind, shape)                                           \
    (!is_reporting() || within(address, cpu_own_variables, cpu_own_variables_size) \
         ? (void)0                                                                 \
         : cpu_publish_access(address, size, kind, shape, CALL_SITE))
#define ACCESS(name, size, kind) \
    void __tsan_##name(void *address) { TELL(address, size, kind, AT_ONCE); }
#define VOLATILE_ACCESS(name, size, kind, write)             \
    void __tsan_##name(void *address) {                      \
        take_turns(address, write, CALL_SITE, CALLER_FRAME); \
        TELL(address, size, kind, AT_ONCE);                  \
    }
#define ACCESSES(size)                                                         \
    ACCESS(read##size, size, READ)                                             \
    ACCESS(write##size, size, WRITE)                                           \
    ACCESS(unaligned_read##size, size, READ)                                   \
    ACCESS(unaligned_write##size, size, WRITE)                                 \
    VOLATILE_ACCESS(volatile_read##size, size, VOLATILE_READ, false)           \
    VOLATILE_ACCESS(volatile_write##size, size, VOLATILE_WRITE, true)          \
    VOLATILE_ACCESS(unaligned_volatile_read##size, size, VOLATILE_READ, false) \
    VOLATILE_ACCESS(unaligned_volatile_write##size, size, VOLATILE_WRITE, true)
ACCESSES(1)
ACCESSES(2)
ACCESSES(4)
ACCESSES(8)
ACCESSES(16)

void __tsan_read_range(void *address, size_t size) { TELL(address, size, READ, IN_PIECES); }
void __tsan_write_range(void *address, size_t size) { TELL(address, size, WRITE, IN_PIECES); }

// clang copies even a float4 by calling memcpy, so what looks like one is taken to move at once.
static bool moves_at_once(const void *address, size_t size) {
    return size && size <= 16 && (size & (size - 1)) == 0 && (uintptr_t)address % size == 0;
}

void *__tsan_memmove(void *to, const void *from, size_t size) {
    TELL(from, size, READ, moves_at_once(from, size) ? AT_ONCE : IN_PIECES);
    TELL(to, size, WRITE, moves_at_once(to, size) ? AT_ONCE : IN_PIECES);
    return memmove(to, from, size);
}

void *__tsan_memcpy(void *to, const void *from, size_t size) __attribute__((alias("__tsan_memmove")));

void *__tsan_memset(void *to, int byte, size_t size) {
    TELL(to, size, WRITE, IN_PIECES);
    return memset(to, byte, size);
}

// This one comes from -fsanitize-coverage=trace-pc.
void __sanitizer_cov_trace_pc(void) {
    if (cpu_block.fate == BLOCK_IS_TRACED) PUBLISH(basic_block, CALL_SITE, CALLER_FRAME);
}

void __tsan_init(void) {}
void __tsan_func_entry(void *caller) { (void)caller; }
void __tsan_func_exit(void) {}
void __tsan_vptr_read(void *slot) { TELL(slot, sizeof slot, READ, AT_ONCE); }
void __tsan_vptr_update(void *slot, void *table) { TELL(slot, sizeof table, WRITE, AT_ONCE); }

// The compiler routes the host's own atomics here too. Their last arguments, memory orders, go unread.
#define TOLD(address, kind)                              \
    ({                                                   \
        TELL(address, sizeof *(address), kind, AT_ONCE); \
        (address);                                       \
    })
#define FETCH(bits, T, operation)                                                          \
    T __tsan_atomic##bits##_fetch_##operation(T *address, T value) {                       \
        return __atomic_fetch_##operation(TOLD(address, ATOMIC), value, __ATOMIC_SEQ_CST); \
    }
#define SWAP(bits, T, strength)                                                                             \
    int __tsan_atomic##bits##_compare_exchange_##strength(T *address, T *expected, T value) {               \
        return __atomic_compare_exchange_n(TOLD(address, ATOMIC), expected, value, false, __ATOMIC_SEQ_CST, \
                                           __ATOMIC_SEQ_CST);                                               \
    }
#define ATOMICS(bits, T)                                                            \
    T __tsan_atomic##bits##_load(const T *address) {                                \
        return __atomic_load_n(TOLD(address, VOLATILE_READ), __ATOMIC_SEQ_CST);     \
    }                                                                               \
    void __tsan_atomic##bits##_store(T *address, T value) {                         \
        __atomic_store_n(TOLD(address, VOLATILE_WRITE), value, __ATOMIC_SEQ_CST);   \
    }                                                                               \
    T __tsan_atomic##bits##_exchange(T *address, T value) {                         \
        return __atomic_exchange_n(TOLD(address, ATOMIC), value, __ATOMIC_SEQ_CST); \
    }                                                                               \
    T __tsan_atomic##bits##_compare_exchange_val(T *address, T expected, T value) { \
        return __sync_val_compare_and_swap(TOLD(address, ATOMIC), expected, value); \
    }                                                                               \
    SWAP(bits, T, strong)                                                           \
    SWAP(bits, T, weak)                                                             \
    FETCH(bits, T, add) FETCH(bits, T, sub) FETCH(bits, T, and) FETCH(bits, T, or) FETCH(bits, T, xor)
ATOMICS(8, uint8_t)
ATOMICS(16, uint16_t)
ATOMICS(32, uint32_t)
ATOMICS(64, uint64_t)

void __tsan_atomic_thread_fence(void) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __tsan_atomic_signal_fence(void) {}

// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)
