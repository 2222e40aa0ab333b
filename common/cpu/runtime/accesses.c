// Turns what a checking or profiling build reports about its memory into events.
#include "block.h"

static bool is_own_stack(const void *address) {
    return within(address, cpu_block.stack_top - STACK_BYTES, STACK_BYTES);
}
static bool is_argument(const void *address) {
    return within(address, cpu_block.launch->arguments, cpu_block.launch->arguments_size);
}

void cpu_publish_access(const void *address, size_t size, enum access_kind kind, enum access_shape shape,
                        const char *site) {
    struct access access = {address, site, size, kind, shape, NULL};
    if (size == 0) return;
    if (cpu_block.fate == BLOCK_IS_TRACED) {
        if (!is_own_stack(address) && !is_argument(address)) PUBLISH(traced_access, &access);
    } else if (!cpu_accesses_are_watched) {
        return;
    } else if (!in_kernel()) {
        access.region = cpu_find_region(address);
        PUBLISH(host_access, &access);
    } else if (is_own_stack(address)) {
        PUBLISH(stack_access, &access);
    } else if (cuda_cpu_is_shared(address)) {
        access.region = cpu_find_shared(address);
        PUBLISH(access, &access);
    } else if (!is_argument(address)) {
        access.region = cpu_find_region(address);
        cpu_open_pages(address, size);  // a fault would do it too, but would stop a debugger
        PUBLISH(access, &access);
    }
}

static __thread struct atomic atomic;  // between its load and its store

uint64_t cuda_cpu_atomic_load(const void *address, size_t size, enum cuda_cpu_atomic_function function) {
    if (!cpu_in_algorithm) cpu_require_kernel(CALL_SITE);
    // A thread that runs undisturbed never has to try again. So the launch's first warp gets in its own way.
    bool may_retry = in_kernel() && function == CUDA_CPU_COMPARE_AND_SWAP &&
                     cpu_block.threads[cpu_block.current].uses & CUDA_CPU_AWAITED;
    if (may_retry && cpu_block.index == 0 && cpu_block.current_warp == 0) cpu_pause_at(CALL_SITE, CALLER_FRAME);
    atomic = (struct atomic){{address, CALL_SITE, size, ATOMIC, AT_ONCE, cpu_find_region(address)}, function};
    cpu_publish_access(address, size, ATOMIC, AT_ONCE, CALL_SITE);
    memcpy(&atomic.before, address, size);
    return atomic.before;
}

void cuda_cpu_atomic_store(void *address, size_t size, uint64_t bits, bool one_block) {
    memcpy(address, &bits, size);
    if (cpu_in_algorithm) return;
    atomic.one_block = one_block;
    atomic.after = bits;
    PUBLISH(atomic, &atomic);
    if (atomic.after == atomic.before) cpu_poll_at(atomic.access.site, CALLER_FRAME);
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define UPDATE_ATOMICALLY(T)                                                                                       \
    for (T old = __atomic_load_n((T *)address, __ATOMIC_RELAXED);;) {                                              \
        done.before = old;                                                                                         \
        done.after = (T)update(old, value, expected);                                                              \
        if (__atomic_compare_exchange_n((T *)address, &old, done.after, true, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED)) \
            break;                                                                                                 \
    }
// NOLINTEND(bugprone-macro-parentheses)

uint64_t cuda_cpu_traced_atomic(void *address, uint64_t value, uint64_t expected, cuda_cpu_update *update,
                                struct cuda_cpu_atomic_kind kind) {
    struct atomic done = {{address, CALL_SITE, kind.size, ATOMIC, AT_ONCE}, kind.function, .is_real = kind.is_real};
    enum block_fate fate = cpu_block.fate;
    cpu_block.fate = BLOCK_RUNS;  // a GPU's threads do not run `update`
    if (kind.size == sizeof(uint16_t)) UPDATE_ATOMICALLY(uint16_t)
    if (kind.size == sizeof(uint32_t)) UPDATE_ATOMICALLY(uint32_t)
    if (kind.size == sizeof(uint64_t)) UPDATE_ATOMICALLY(uint64_t)
    cpu_block.fate = fate;
    if (fate == BLOCK_IS_TRACED) PUBLISH(traced_atomic, &done);
    if (done.after == done.before) cpu_poll_at(done.access.site, CALLER_FRAME);
    return done.before;
}

void cuda_cpu_begin_use(unsigned use) {
    uint64_t *uses = &cpu_block.threads[cpu_block.current].uses;
    *uses = *uses << CUDA_CPU_USE_BITS | (*uses & CUDA_CPU_PASSED_ON) | use;
}

bool cuda_cpu_end_use(bool result) {
    cpu_block.threads[cpu_block.current].uses >>= CUDA_CPU_USE_BITS;
    return result;
}

void cuda_cpu_kernel_ends(void) { PUBLISH(kernel_ends); }

bool cuda_cpu_loop(bool goes_on) {
    PUBLISH(loop_tested, CALL_SITE, goes_on);
    return goes_on;
}

void cuda_cpu_local_begins(const volatile void *address, size_t size, size_t margin, const char *name, bool unset) {
    struct cuda_cpu_local local = {(char *)address, size, margin, name, unset};
    PUBLISH(local_begins, &local);
}

void cuda_cpu_local_ends(const volatile void *address) { PUBLISH(local_ends, (const char *)address); }

void cuda_cpu_dynamic_name(const volatile void *element, const char *name) {
    PUBLISH(dynamic_name, (const char *)element, name);
}

void cuda_cpu_printing(const char *format, const struct cuda_cpu_print_argument *arguments, size_t count) {
    PUBLISH(printing, CALL_SITE, format, arguments, count);
}

void cuda_cpu_filling(double value, bool is_real, enum cuda_cpu_element element) {
    PUBLISH(filling, value, is_real, element);
}
