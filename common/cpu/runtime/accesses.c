// Turns what a checking build reports about its memory into events.
#include "block.h"

// threadIdx, and the references that __shared__ variables become, are the runtime's business and not the program's.
static bool is_thread_local(const char *address) {
    static __thread const char *start;
    static __thread size_t size;
    if (!start) start = cpu_thread_locals(&size);
    return within(address, start, size);
}

void cpu_publish_access(struct access access) {
    if (!cpu_accesses_are_watched || access.size == 0) return;
    if (!in_kernel()) {
        access.region = cpu_find_region(access.address);
        PUBLISH(host_access, &access);
    } else if (within(access.address, cpu_block.stack_top - STACK_BYTES, STACK_BYTES)) {
        PUBLISH(stack_access, &access);
    } else if (!is_thread_local(access.address) &&
               !within(access.address, cpu_block.launch->arguments, cpu_block.launch->arguments_size)) {
        access.region = cpu_find_region(access.address);
        cpu_open_pages(access.address, access.size);  // a fault would do it too, but would stop a debugger
        PUBLISH(access, &access);
    }
}

static __thread struct atomic atomic;  // between its load and its store

uint64_t cuda_cpu_atomic_load(const void *address, size_t size) {
    cpu_require_kernel(CALL_SITE);
    atomic = (struct atomic){.access = {address, CALL_SITE, size, ATOMIC, AT_ONCE, cpu_find_region(address)}};
    cpu_publish_access(atomic.access);
    memcpy(&atomic.before, address, size);
    return atomic.before;
}

void cuda_cpu_atomic_store(void *address, size_t size, uint64_t bits, enum cuda_cpu_atomic_function function,
                           bool one_block) {
    memcpy(address, &bits, size);
    atomic.function = function;
    atomic.one_block = one_block;
    atomic.after = bits;
    PUBLISH(atomic, &atomic);
    if (atomic.after == atomic.before) cpu_poll_at(atomic.access.site, CALLER_FRAME);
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

void cuda_cpu_filling(double value, bool is_real, size_t element_size) {
    PUBLISH(filling, value, is_real, element_size);
}
