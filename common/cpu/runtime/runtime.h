// What the runtime's files share, beyond what it tells its listeners in events.h. All of it begins with cpu_.
//
// Host calls put operations in one queue. A device thread takes them in order, and shares out each launch's
// blocks among one worker a core. A worker runs one block at a time, with a fiber for each thread that waits.
#pragma once
#include <pthread.h>

#include "cuda_cpu/events.h"

// An address inside the instruction that called this function.
#define CALL_SITE ((const char *)__builtin_return_address(0) - 1)
// Where the caller's part of the stack begins.
#define CALLER_FRAME __builtin_dwarf_cfa()

enum { DEFAULT_SHARED = 48 << 10, MAX_SHARED = 227 << 10 };  // no generation gives a block more

// events.c

extern bool cpu_accesses_are_watched;
void cpu_end_program(int status);  // tells the listeners, and exits if one of them changes the status

// threads.c

void cpu_start_thread(void *(*main)(void *));
double cpu_seconds(void);
// For locks that a kernel's thread may take: the watchdog must not stop it while it holds one.
void cpu_lock(pthread_mutex_t *lock);
void cpu_unlock(pthread_mutex_t *lock);

// errors.c

cudaError_t cpu_fail(cudaError_t error);  // makes it this thread's last error, unless it is cudaSuccess
cudaError_t cpu_refuse(cudaError_t error, struct misuse misuse);  // the same, and tells the listeners
// The same, with the rule in words.
__attribute__((format(printf, 3, 4))) cudaError_t cpu_break_rule(cudaError_t error, const char *title, const char *rule,
                                                                 ...);
cudaError_t cpu_sticky_error(void);  // a kernel's fault, once the host has synchronised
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

int cpu_cores(void);  // that run blocks
cudaError_t cpu_wait_for_device(void);
size_t cpu_limit(enum cudaLimit limit);

// properties.c

double cpu_ticks_a_second(void);  // of the cores' clock

// pages.c: the addresses under allocations

enum { GRANULE = 64 << 10 };
char *cpu_prepare_pages(size_t *size);
struct region *cpu_owner(const void *address);
void cpu_set_owner(const void *granule, struct region *owner);
bool cpu_map_pages(char *start, size_t size, bool for_device);
void cpu_unmap_pages(char *start, size_t size);
void cpu_close_pages(void);

// regions.c

struct region *cpu_new_region(size_t size, enum cuda_cpu_space space, enum origin origin, const char *site);
void cpu_adopt_region(struct region region);
void cpu_release_region(struct region *region);
void cpu_release_all_regions(const char *site);
size_t cpu_device_bytes_used(void);

// allocate.c, copy.c

cudaError_t cpu_allocate_on_device(void **pointer, size_t size, const char *site);
cudaError_t cpu_free_on_device(void *pointer, const char *site);
cudaError_t cpu_start_copy(struct copy copy, cudaMemcpyKind kind);
cudaError_t cpu_start_memset(struct copy copy);
// These are macros so that they name the function that uses them, and its caller.
#define BLOCKING \
    { .name = __func__, .site = CALL_SITE, .blocking = true }
#define IN_STREAM \
    { .name = __func__, .site = CALL_SITE, .stream = stream }

// variables.c

const struct cuda_cpu_variable *cpu_find_symbol(const void *symbol);  // null after a misuse
void cpu_reset_variables(void);
void cpu_swap_variables(void);  // each with the host's copy of it

// queue.c

extern struct CUstream_st cpu_housekeeping;  // for the runtime's own operations, of which listeners hear nothing
enum { WORK_ALIGNMENT = 128 };
struct operation *cpu_copy_work(const struct operation *operation, size_t size);
uint64_t cpu_submit(const struct operation *operation, size_t size);  // queues a copy. Returns 0 if it was captured
void cpu_wait(uint64_t ticket);
bool cpu_finished(uint64_t ticket);
cudaError_t cpu_synchronize(uint64_t ticket);  // waits, then lets the host see output and faults
uint64_t cpu_last_ticket(void);
bool cpu_is_device_thread(void);

// handles.c: those that are alive, so that a destroyed or uninitialised one is refused

enum handle_kind { STREAM, EVENT, GRAPH, READY_GRAPH, ARRAY, LIBRARY_STATE, HANDLE_KINDS };
void *cpu_remember(enum handle_kind kind, void *handle);  // returns it
void cpu_forget(enum handle_kind kind, const void *handle);
cudaError_t cpu_validate(enum handle_kind kind, const void *handle);
void cpu_reset_handles(void);

// streams.c

cudaError_t cpu_find_stream(cudaStream_t *stream);
cudaError_t cpu_resolve_stream(cudaStream_t *stream);  // the same, for a call that puts work there

// capture.c

void cpu_capture(cudaStream_t stream, struct operation *work);
void cpu_capture_event(cudaEvent_t event, cudaStream_t stream);
cudaError_t cpu_capture_wait(cudaStream_t stream, cudaEvent_t event);
cudaError_t cpu_check_captures(cudaStream_t stream);
cudaError_t cpu_refuse_in_capture(cudaStream_t stream, const char *call);  // a null stream stands for any
cudaError_t cpu_refuse_in_strict_capture(const char *call);

// kernels.c

const struct cuda_cpu_kernel *cpu_find_kernel(const void *in_stub);
cudaFuncAttributes cpu_kernel_limits(const struct cuda_cpu_kernel *kernel);
int cpu_threads_that_registers_allow(const struct cuda_cpu_kernel *kernel);
void cpu_reset_kernels(void);

// launch.c, workers.c

#define FORBIDDEN_ADDRESSES 0xffff800000000000U  // from here up, they are the operating system's
cudaError_t cpu_launch_stub(const void *stub, struct cuda_cpu_configuration configuration, void **arguments);
void cpu_run_grid(const struct launch *launch);
double cpu_share_of_grid_done(void);

// shared.c

void cpu_prepare_shared(size_t dynamic_size);
struct region *cpu_find_shared(const void *address);

// library.c

void cpu_flush_output(void);
void cpu_report_lost_output(void);
void cpu_reset_heap(void);

// watchdog.c

void cpu_watch_worker(void);
void cpu_begin_progress(void);
void cpu_end_progress(void);

// accesses.c

void cpu_publish_access(const void *address, size_t size, enum access_kind kind, enum access_shape shape,
                        const char *site);
