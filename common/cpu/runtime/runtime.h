// What the runtime's files share. All of it begins with cpu_, a prefix that compile.sh keeps private in programs.
//
// Host calls put operations in one queue. A device thread takes them in order, and shares out each launch's
// blocks among one worker a core. A worker runs one block at a time, with a fiber for each thread that waits.
#pragma once
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cuda_cpu/hooks.h"

#ifdef CUDA_ON_CPU_CHECK
enum { CHECKING = true };
#define CHECKED(call) call
#else
enum { CHECKING = false };
#define CHECKED(call) ((void)0)
#endif

// An address inside the instruction that called this function.
#define CALL_SITE ((const char *)__builtin_return_address(0) - 1)
// Where the caller's part of the stack begins.
#define CALLER_FRAME __builtin_dwarf_cfa()

// NOLINTBEGIN(bugprone-macro-parentheses): `lane` is declared
#define FOR_EACH_LANE(lane, mask)                                                                    \
    for (unsigned rest_##lane = (mask), lane; rest_##lane && (lane = __builtin_ctz(rest_##lane), 1); \
         rest_##lane &= rest_##lane - 1)
// NOLINTEND(bugprone-macro-parentheses)

enum {
    WARP = 32,
    MAX_THREADS = 1024,
    MAX_WARPS = MAX_THREADS / WARP,
    DEFAULT_SHARED = 48 << 10,
    MAX_SHARED = 227 << 10,
};

static inline bool within(const void *address, const void *base, size_t size) {
    return (uintptr_t)address - (uintptr_t)base < size;
}
static inline size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }
static inline size_t smaller(size_t x, size_t y) { return x < y ? x : y; }
static inline size_t larger(size_t x, size_t y) { return x > y ? x : y; }
static inline uint3 unflatten(uint64_t index, dim3 shape) {
    return (uint3){index % shape.x, index / shape.x % shape.y, index / shape.x / shape.y};
}

// system.c

__attribute__((noreturn, format(printf, 1, 2))) void cpu_die(const char *format, ...);
void *cpu_allocate(size_t size);  // zeroed
void *cpu_resize(void *memory, size_t size);
void *cpu_reserve(size_t size, int protection);  // addresses, which take memory only once they are touched
void cpu_start_thread(void *(*main)(void *));
double cpu_seconds(void);
// For locks that a kernel's thread may take: the watchdog must not stop it while it holds one.
extern __thread volatile int cpu_locks_held;
void cpu_lock(pthread_mutex_t *lock);
void cpu_unlock(pthread_mutex_t *lock);
double cpu_setting(const char *variable, double least, double most, double otherwise);

// errors.c

cudaError_t cpu_fail(cudaError_t error);  // makes it this thread's last error, unless it is cudaSuccess
cudaError_t cpu_sticky_error(void);       // a kernel's fault, once the host has synchronised
cudaError_t cpu_device_error(void);
bool cpu_device_failed(void);
void cpu_fail_device(cudaError_t error);
void cpu_notice_device_error(void);
void cpu_reset_errors(void);

#define RETURN_IF_FAILED(call)        \
    do {                              \
        cudaError_t failure = (call); \
        cpu_fail(failure);            \
        if (failure) return failure;  \
    } while (0)

// device.c

const cudaDeviceProp *cpu_properties(void);
size_t cpu_limit(enum cudaLimit limit);

// regions.c: every stretch of memory that a kernel may use

enum origin { FROM_MALLOC, FROM_POOL, FROM_KERNEL, FROM_REGISTER, FROM_DECLARATION };
struct region {
    char *base;
    size_t size, margin;  // the unused addresses on each side belong to it too
    enum cuda_cpu_space space;
    enum origin origin;
    const char *name;                // of a variable
    const char *made_at, *freed_at;  // call sites
    bool released;                   // a stream-ordered free is on record before it takes effect
    bool address_given;              // of a variable, by cudaGetSymbolAddress or a kernel
    struct shadow *shadow;           // the checker's
    unsigned granules_held;
    struct region *next;
};
static inline bool on_device(const struct region *region) {
    return region && (region->space == CUDA_CPU_DEVICE || region->space == CUDA_CPU_CONSTANT);
}
static inline bool holds(const struct region *region, const void *address, size_t size) {
    size_t offset = (uintptr_t)address - (uintptr_t)region->base;
    return offset <= region->size && size <= region->size - offset;
}

struct region *cpu_new_region(size_t size, enum cuda_cpu_space space, enum origin origin, const char *site);
struct region *cpu_adopt_region(struct region region);
void cpu_release_region(struct region *region);
void cpu_release_all_regions(void);
struct region *cpu_find_region(const void *address);  // it may be freed, or only near
bool cpu_is_arena(const void *address);
size_t cpu_device_bytes_used(void);
void cpu_open_device_memory(void);
void cpu_close_device_memory(void);

// allocate.c

void cpu_reset_pool(void);

// queue.c

enum { DEFAULT_STREAM, HOUSEKEEPING_STREAM };  // ids
struct CUstream_st {
    unsigned id, flags;
    uint64_t last_ticket;
};

// The first member of each kind of operation. The queue frees it.
struct operation {
    void (*run)(struct operation *self);
    cudaStream_t stream;
    const char *name, *site;
    bool blocking;  // the host waits for it
    struct operation *next;
};
uint64_t cpu_submit(struct operation *operation);
void cpu_wait(uint64_t ticket);
bool cpu_finished(uint64_t ticket);
cudaError_t cpu_synchronize(uint64_t ticket);  // waits, then lets the host see output and faults
uint64_t cpu_last_ticket(void);
const char *cpu_running_site(void);  // the call that queued what the device thread is doing

// streams.c

cudaError_t cpu_resolve_stream(cudaStream_t *stream);

// kernels.c

cudaFuncAttributes cpu_kernel_limits(const void *function);  // the loosest, if the function is unknown

// launch.c, workers.c

struct launch {
    struct operation operation;
    dim3 grid, block;
    unsigned threads;
    uint64_t blocks;
    size_t dynamic_shared;
    void (*run_thread)(void *arguments);
    size_t arguments_size;
    _Alignas(16) char storage[];
};
enum { ARGUMENT_ALIGNMENT = 128 };
#define FORBIDDEN_ADDRESSES 0xffff800000000000U  // from here up, they are the operating system's
static inline char *arguments_of(const struct launch *launch) {
    return (char *)launch->storage + (-(uintptr_t)launch->storage & (ARGUMENT_ALIGNMENT - 1));
}
void cpu_run_grid(const struct launch *launch);

// shared.c

void cpu_prepare_shared(size_t dynamic_size);
struct region *cpu_find_shared(const void *address);

// library.c

void cpu_flush_output(void);
void cpu_report_lost_output(void);
void cpu_reset_heap(void);

// source.c

// The linker defines these.
extern const char program_start[] __asm__("__executable_start"), program_code_end[] __asm__("__etext");
static inline bool is_program_code(const void *address) {
    return within(address, program_start, program_code_end - program_start);
}

struct source_line {
    const char *file, *function;  // file is null outside the program's own source
    int line;
};
void cpu_look_up_sites(const char *const *sites, size_t count);  // ahead of time, since many at once is quicker
struct source_line cpu_source_line(const char *site);
const char *cpu_place(const char *site);  // "file:line"
void cpu_print_location(FILE *out, const char *site, const char *severity, const char *title);
void cpu_print_indented(FILE *out, const char *text);
const char *cpu_current_site(void);  // the innermost call on this stack that is the program's own

// faults.c

void cpu_watch_worker(void);
__attribute__((noreturn)) void cpu_stop_program(void);  // after a report
// Tells of a fault in the program. Lines of `text` are indented. The checker counts it as a finding.
void cpu_report(const char *site, const char *title, const char *text);
// Ends the launch from inside it, says why, and makes `error` sticky.
__attribute__((noreturn, format(printf, 4, 5))) void cpu_fault(cudaError_t error, const char *site, const char *title,
                                                               const char *format, ...);
const char *cpu_thread_name(void);

#ifdef CUDA_ON_CPU_CHECK
#include "../check/events.h"
#endif
