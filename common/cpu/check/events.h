// What the runtime tells the checker. Included by ../runtime/runtime.h, in a checking build only.
#pragma once

enum access_kind { READ, VOLATILE_READ, WRITE, VOLATILE_WRITE, ATOMIC };

// access.c

void cpu_check_access(const char *address, size_t size, enum access_kind kind, const char *site);
void cpu_check_range(const char *address, size_t size, enum access_kind kind, const char *site);
void cpu_check_block_move(const char *to, const char *from, size_t size, const char *site);
void cpu_check_matrix_element(const char *address, size_t size, bool store, const char *site);

// shadow.c

void cpu_check_region_made(struct region *region);
void cpu_check_region_released(struct region *region);
void cpu_check_copy(const struct operation *copy, const char *to, const char *from, size_t size);

// order.c

struct progress *cpu_check_new_progress(void);
void cpu_check_operation_begins(const struct operation *operation);
void cpu_check_operation_ends(const struct operation *operation);
void cpu_check_event_recorded(struct progress *event);
void cpu_check_stream_waited(const struct progress *event);
void cpu_check_host_waited_for_event(const struct progress *event);
void cpu_check_host_waited_for_stream(cudaStream_t stream);
void cpu_check_host_waited_for_all(void);
void cpu_check_timer_read(const struct progress *stop);

// threads.c

void cpu_check_launch_begins(void);
void cpu_check_block_begins(void);
void cpu_check_thread_stopped(void);
void cpu_check_fault_begins(void);
void cpu_check_barrier(void);
void cpu_check_warp_call(unsigned warp, unsigned group);
void cpu_check_thread_spins(const void *frame);
void cpu_check_spinners_released(void);
void cpu_check_progress(void);  // something happened that a spinning thread could notice
const char *cpu_check_kernel_name(const char *as_launched);

// races.c

void cpu_check_fence(bool whole_device);

// calls.c

void cpu_check_launch_refused(const struct cuda_cpu_launch *launch, const char *site, cudaError_t error,
                              const char *rule);
void cpu_check_error_was_read(void);
void cpu_check_bad_free(const void *pointer, const struct region *region);
void cpu_check_bad_direction(const void *to, const void *from, cudaMemcpyKind kind);
void cpu_check_bad_range(const char *call, const struct region *region, const char *start, size_t size);
void cpu_check_bad_memset(void);
void cpu_check_bad_symbol(void);
void cpu_check_pointer_argument(const struct operation *call, const void *pointer);

// counts.c

void cpu_check_warp_stopped(void);

// findings.c

void cpu_check_exit(int status);  // sums up, and ends the program if it had errors
