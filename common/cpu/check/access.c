// Judges each load and store: whose memory it is, whether it is in bounds, and whether it has been written.
#include <link.h>

#include "check.h"

extern const char program_data[] __asm__("__data_start");  // below lie the program's code and constants

// The device thread's thread-local variables: threadIdx, and the references that __shared__ variables become.
static const char *thread_locals;
static size_t thread_locals_size;

static int find_thread_locals(struct dl_phdr_info *program, size_t size, void *unused) {
    (void)size, (void)unused;
    thread_locals = program->dlpi_tls_data;
    for (int i = 0; i < program->dlpi_phnum; i++) {
        if (program->dlpi_phdr[i].p_type == PT_TLS) thread_locals_size = program->dlpi_phdr[i].p_memsz;
    }
    return 1;
}

void cpu_survey_harmless_memory(void) {
    if (!thread_locals) dl_iterate_phdr(find_thread_locals, NULL);
}

static inline bool is_private(const char *address) {
    return within(address, cpu_block.stack_top - STACK_BYTES, STACK_BYTES) ||
           within(address, thread_locals, thread_locals_size) ||
           within(address, arguments_of(cpu_block.launch), cpu_block.launch->arguments_size);
}

struct attempt {
    const char *address, *site;
    size_t size;
    enum access_kind kind;
};

static __attribute__((noreturn, cold)) void refuse_stranger(struct attempt access) {
    const char *verb = verb_for(access.kind);
    if (cpu_is_fiber_stack(access.address)) {
        cpu_fault(cudaErrorIllegalAddress, access.site, "out-of-bounds access to local memory",
                  "%s %s outside its own local variables.\nCheck the index, and do not pass a local's address to "
                  "another thread.",
                  cpu_thread_name(), verb);
    }
    if (cpu_is_arena(access.address)) {
        cpu_fault(cudaErrorIllegalAddress, access.site, "out-of-bounds access in global memory",
                  "%s %s an address far from any allocation.\nLook for an index that overflows, or is not initialised.",
                  cpu_thread_name(), verb);
    }
    for (size_t distance = 1; distance <= 256; distance++) {
        const struct region *variable = cpu_find_region(access.address - distance);
        if (!variable) continue;
        cpu_settle_bad_index(true);
        cpu_fault(cudaErrorIllegalAddress, access.site, "out-of-bounds access, or host memory used in a kernel",
                  "%s %s byte %td of %s.\nCheck the index. If it is right, this is a host variable, which a kernel "
                  "cannot use.",
                  cpu_thread_name(), verb, access.address - variable->base, cpu_describe(variable));
    }
    if ((uintptr_t)access.address < 1 << 20) {
        cpu_fault(cudaErrorIllegalAddress, access.site, "null pointer used in a kernel",
                  "%s %s address %#zx.\nCheck that cudaMalloc succeeded, and that it set this very pointer.",
                  cpu_thread_name(), verb, (uintptr_t)access.address);
    }
    cpu_fault(cudaErrorIllegalAddress, access.site, "host pointer used in a kernel",
              "%s %s address %p, which is not in GPU memory.\n"
              "Pass the pointer that cudaMalloc gave, not the host's. If you did, the index is far out of bounds.",
              cpu_thread_name(), verb, (const void *)access.address);
}

static __attribute__((noreturn, cold)) void refuse(struct attempt access, const struct region *region) {
    const char *verb = verb_for(access.kind);
    if (!region->shadow) {
        cpu_fault(cudaErrorIllegalAddress, access.site, "use after free",
                  "%s %s %s, which was freed at %s.\nFree it only after its last use.", cpu_thread_name(), verb,
                  cpu_describe(region), cpu_place(region->freed_at));
    }
    static char title[64];
    snprintf(title, sizeof title, "out-of-bounds %s in %s memory", is_write(access.kind) ? "write" : "read",
             cpu_space_name(region->space));
    bool dynamic = region->space == CUDA_CPU_SHARED && !region->name;
    if (region->origin == FROM_DECLARATION) cpu_settle_bad_index(true);
    cpu_fault(cudaErrorIllegalAddress, access.site, title, "%s %s %zu bytes at byte %td of %s.\n%s", cpu_thread_name(),
              verb, access.size, access.address - region->base, cpu_describe(region),
              dynamic ? "Check the index, and the size in bytes that the launch gives as its third parameter."
              : region->origin == FROM_DECLARATION
                  ? "Check the index against the array's size and the block's."
                  : "Guard the index, as in `if (i < n)`, and check that the allocation's size is in bytes.");
}

static __attribute__((cold)) void report_unwritten(struct attempt access, const struct region *region) {
    bool shared = region->space == CUDA_CPU_SHARED;
    struct finding finding = {
        .key = {"read of unwritten memory", access.site, NULL}, .severity = ERROR, .explained_by_race = true};
    if (cpu_host_wrote(region, access.address - region->base) || cpu_is_repeat(finding.key)) return;
    cpu_add_finding(
        finding, "%s %s byte %td of %s, which is uninitialised.\n%s", cpu_thread_name(), verb_for(access.kind),
        access.address - region->base, cpu_describe(region),
        shared ? "Shared memory starts as garbage in each block: write it, then call __syncthreads(), then read it."
               : "New memory is not zeroed: fill it first, with cudaMemcpy, cudaMemset or a kernel.");
}

// A struct is copied with its padding, so only an access's first byte has to have been written.
static inline void track_written(struct attempt access, struct region *region, size_t offset) {
    struct shadow *shadow = region->shadow;
    if (region->space == CUDA_CPU_SHARED && shadow->block_serial != cpu_block.serial) {
        shadow->block_serial = cpu_block.serial;
        memset(shadow->written, 0, region->size / 4 + 1);
    }
    bool reads = !is_write(access.kind) || access.kind == ATOMIC;
    if (reads && !is_written(region, offset)) report_unwritten(access, region);
    if (!is_write(access.kind)) return;
    if (access.size == 4 && offset % 4 == 0) {
        shadow->written[offset / 4] = 0xf;
    } else {
        cpu_mark_written(region, offset, access.size);
    }
}

// Returns the region that was accessed, or null if the access is of no interest.
static inline __attribute__((always_inline)) struct region *judge(struct attempt access) {
    if (is_write(access.kind) && cpu_write_is_unsettled) cpu_settle_write();
    if (is_private(access.address)) return NULL;
    struct region *region = region_in_kernel(access.address);
    if (!region) {
        if (!is_write(access.kind) && within(access.address, program_start, program_data - program_start)) return NULL;
        refuse_stranger(access);
    }
    if (!region->shadow || !holds(region, access.address, access.size)) refuse(access, region);
    if (region->space == CUDA_CPU_CONSTANT && is_write(access.kind)) {
        cpu_fault(cudaErrorIllegalAddress, access.site, "write to constant memory",
                  "%s writes %s.\nOnly the host may, with cudaMemcpyToSymbol. Use __device__ for a variable that "
                  "kernels change.",
                  cpu_thread_name(), cpu_describe(region));
    }
    size_t offset = access.address - region->base;
    track_written(access, region, offset);
    cpu_record_access(region, offset, access.size, access.kind, cpu_site_number(access.site));
    if (access.kind == WRITE || access.kind == VOLATILE_WRITE) cpu_check_progress();
    return region;
}

static inline void judge_on_host(struct attempt access) {
    struct region *region = cpu_find_region(access.address);
    if (region && !cpu_in_operation)
        cpu_check_host_access(region, access.address, access.size, access.kind, access.site);
}

static __attribute__((noinline)) void check_in_kernel(const char *address, size_t size, enum access_kind kind,
                                                      const char *site) {
    const struct region *region = judge((struct attempt){address, site, size, kind});
    if (region && cpu_counting) cpu_count(cpu_site_number(site), region->space, kind, address, size);
}

void cpu_check_access(const char *address, size_t size, enum access_kind kind, const char *site) {
    if (in_kernel()) {
        check_in_kernel(address, size, kind, site);
    } else {
        judge_on_host((struct attempt){address, site, size, kind});
    }
}

static const struct region *check_uncounted(struct attempt access) {
    if (access.size == 0) return NULL;
    if (in_kernel()) return judge(access);
    judge_on_host(access);
    return NULL;
}

// A struct that is not aligned to its size moves in pieces. The pieces are guessed to be words, where they can be.
void cpu_check_range(const char *address, size_t size, enum access_kind kind, const char *site) {
    const struct region *region = check_uncounted((struct attempt){address, site, size, kind});
    if (!region || !cpu_counting) return;
    size_t piece = size % 4 == 0 ? 4 : size % 2 == 0 ? 2 : 1;
    for (size_t done = 0; done < size; done += piece)
        cpu_count(cpu_site_number(site), region->space, kind, address + done, piece);
}

// clang copies even a float4 by calling memcpy, so what looks like one is counted as one access.
static void check_block(const char *address, size_t size, enum access_kind kind, const char *site) {
    if (size && size <= 16 && (size & (size - 1)) == 0 && (uintptr_t)address % size == 0) {
        cpu_check_access(address, size, kind, site);
    } else {
        cpu_check_range(address, size, kind, site);
    }
}

void cpu_check_block_move(const char *to, const char *from, size_t size, const char *site) {
    check_block(from, size, READ, site);
    check_block(to, size, WRITE, site);
}

void cpu_check_matrix_element(const char *address, size_t size, bool store, const char *site) {
    check_uncounted((struct attempt){address, site, size, store ? WRITE : READ});
}

static __thread struct {
    uint64_t bits;
    const char *site;
} loaded;

uint64_t cuda_cpu_atomic_load(const void *address, size_t size) {
    cpu_require_kernel(CALL_SITE);
    if (is_private(address)) {
        cpu_fault(cudaErrorIllegalAddress, CALL_SITE, "atomic on local memory",
                  "%s passes an atomic function the address of its own variable.\nPass one in global or shared memory.",
                  cpu_thread_name());
    }
    if ((uintptr_t)address % size) cpu_report_misaligned(address, size, CALL_SITE);
    loaded.bits = 0;
    loaded.site = CALL_SITE;
    judge((struct attempt){address, CALL_SITE, size, ATOMIC});
    memcpy(&loaded.bits, address, size);
    return loaded.bits;
}

void cuda_cpu_atomic_store(void *address, size_t size, uint64_t bits) {
    memcpy(address, &bits, size);
    if (cpu_counting) cpu_count_atomic(cpu_site_number(loaded.site), address, size, bits == loaded.bits + 1);
    if (bits == loaded.bits) {
        cpu_poll_at(loaded.site, CALLER_FRAME);
    } else {
        cpu_check_progress();
    }
}
