// Judges each load and store: whose memory it is, whether it is in bounds, and whether it has been written.
#include "check.h"

static __attribute__((noreturn, cold)) void refuse(const struct access *access, const struct region *region) {
    const char *verb = verb_for(access->kind);
    if (!shadow_of(region)) {
        cpu_fault(cudaErrorIllegalAddress, access->site, "use after free",
                  "%s %s %s, which was freed at %s.\nFree it only after its last use.", cpu_thread_name(), verb,
                  cpu_describe(region), cpu_place(region->freed_at));
    }
    static char title[64];
    snprintf(title, sizeof title, "out-of-bounds %s in %s memory", is_write(access->kind) ? "write" : "read",
             space_name(region->space));
    bool dynamic = region->space == CUDA_CPU_SHARED && !region->name;
    if (region->origin == FROM_DECLARATION) cpu_settle_bad_index(true);
    cpu_fault(cudaErrorIllegalAddress, access->site, title, "%s %s %zu bytes at byte %td of %s.\n%s", cpu_thread_name(),
              verb, access->size, access->address - region->base, cpu_describe(region),
              dynamic ? "Check the index, and the size in bytes that the launch gives as its third parameter."
              : region->origin == FROM_DECLARATION
                  ? "Check the index against the array's size and the block's."
                  : "Guard the index, as in `if (i < n)`, and check that the allocation's size is in bytes.");
}

static __attribute__((noreturn, cold)) void refuse_stranger(const struct access *access) {
    const char *verb = verb_for(access->kind);
    if (cpu_is_stack(access->address)) {
        cpu_fault(cudaErrorIllegalAddress, access->site, "out-of-bounds access to local memory",
                  "%s %s outside its own local variables.\nCheck the index, and do not pass a local's address to "
                  "another thread.",
                  cpu_thread_name(), verb);
    }
    if (cpu_is_arena(access->address)) {
        cpu_fault(
            cudaErrorIllegalAddress, access->site, "out-of-bounds access in global memory",
            "%s %s an address far from any allocation.\nLook for an index that overflows, or is not initialised.\n"
            "threadIdx and blockIdx are unsigned, so in thread 0, `threadIdx.x - 1` is over 4 billion.",
            cpu_thread_name(), verb);
    }
    const struct cuda_cpu_variable *variable = cpu_find_host_copy(access->address);
    if (variable) {
        cpu_fault(cudaErrorIllegalAddress, cpu_block.launch->operation.site, "host address of a device variable",
                  "The host gives the kernel `%s`, but on the host that name has an address which a GPU cannot use.\n"
                  "Use the variable by name inside the kernel, or get its address from cudaGetSymbolAddress.",
                  variable->name);
    }
    for (size_t distance = 1; distance <= CUDA_CPU_VARIABLE_MARGIN; distance++) {
        const struct region *near = cpu_find_region(access->address - distance);
        if (!near && distance <= sizeof(double)) near = cpu_find_region(access->address + distance);
        if (near) refuse(access, near);
    }
    if ((uintptr_t)access->address < 1 << 20) {
        cpu_fault(cudaErrorIllegalAddress, access->site, "null pointer used in a kernel",
                  "%s %s address %#zx.\nCheck that cudaMalloc succeeded, and that it set this very pointer.",
                  cpu_thread_name(), verb, (uintptr_t)access->address);
    }
    if (is_program_constant(access->address)) {
        cpu_fault(cudaErrorIllegalAddress, access->site, "host constant used in a kernel",
                  "%s %s a table, a string or a table of virtual functions that lies in the host's memory.\n"
                  "Copy a table or string to the GPU first. Build an object with virtual functions in a kernel.",
                  cpu_thread_name(), verb);
    }
    cpu_fault(cudaErrorIllegalAddress, access->site, "host pointer used in a kernel",
              "%s %s address %p, which is not in GPU memory.\n"
              "Pass the pointer that cudaMalloc gave, not the host's. If you did, the index is far out of bounds.\n"
              "A reference parameter, and `this` in a lambda, are the host's pointers too: pass the values instead.",
              cpu_thread_name(), verb, (const void *)access->address);
}

static __attribute__((cold)) void report_unwritten(const struct access *access, const struct region *region) {
    bool shared = region->space == CUDA_CPU_SHARED;
    struct suspicion finding = {"read of unwritten memory", access->site, .severity = ERROR, .explained_by_race = true};
    if (cpu_host_wrote(region, access->address - region->base) || cpu_is_repeat(finding)) return;
    cpu_add_finding(
        finding, "%s %s byte %td of %s, which is uninitialised.\n%s", cpu_thread_name(), verb_for(access->kind),
        access->address - region->base, cpu_describe(region),
        shadow_of(region)->garbage_from
            ? cpu_format("The host had not set the buffer that it copied at %s. Fill that first.",
                         cpu_place(shadow_of(region)->garbage_from))
        : shared ? "Shared memory starts as garbage in each block: write it, then call __syncthreads(), then read it."
                 : "New memory is not zeroed: fill it first, with cudaMemcpy, cudaMemset or a kernel.");
}

// A struct is copied with its padding, so only an access's first byte has to have been written.
static inline void track_written(const struct access *access, struct region *region, size_t offset) {
    struct shadow *shadow = shadow_of(region);
    if (region->space == CUDA_CPU_SHARED && shadow->block_serial != cpu_block.serial) {
        shadow->block_serial = cpu_block.serial;
        memset(shadow->written, 0, words_in(region));
    }
    bool reads = !is_write(access->kind) || access->kind == ATOMIC;
    if (reads && !is_written(region, offset)) {
        report_unwritten(access, region);
    } else if (reads && cpu_garbage_was_copied) {
        cpu_check_for_garbage(access);
    }
    if (!is_write(access->kind)) return;
    if (access->size == 4 && offset % 4 == 0) {
        shadow->written[offset / 4] = 0xf;
    } else {
        cpu_mark_written(region, offset, access->size);
    }
}

void cpu_check_access(const struct access *access) {
    struct region *region = access->region;
    if (cpu_write_is_unsettled) cpu_settle_write();
    if (!region && !is_write(access->kind) && cpu_is_device_constant(access->address)) return;
    if (!region) refuse_stranger(access);
    if (access->kind == ATOMIC && (uintptr_t)access->address % access->size)
        cpu_report_misaligned(access->address, access->size, access->site);
    if (!shadow_of(region) || !holds(region, access->address, access->size)) refuse(access, region);
    if (region->space == CUDA_CPU_CONSTANT && is_write(access->kind)) {
        cpu_fault(cudaErrorIllegalAddress, access->site, "write to constant memory",
                  "%s writes %s.\nOnly the host may, with cudaMemcpyToSymbol. Use __device__ for a variable that "
                  "kernels change.",
                  cpu_thread_name(), cpu_describe(region));
    }
    track_written(access, region, access->address - region->base);
    if (region->space == CUDA_CPU_SHARED && !region->name) cpu_check_aliases(access);
    if (access->kind == ATOMIC) return;  // whether it races depends on what it does
    cpu_record_access(access);
    if (is_write(access->kind)) cpu_note_progress();
}

void cpu_check_atomic(const struct atomic *atomic) {
    cpu_record_atomic(atomic);
    if (atomic->after != atomic->before) cpu_note_progress();
}
