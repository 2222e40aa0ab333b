// Running the block that events.h describes.
#pragma once
#include "runtime.h"

extern __thread uint3 threadIdx, blockIdx;
extern __thread dim3 blockDim, gridDim;

// block.c

extern __thread unsigned cpu_meetings;          // counts this core's barriers and warp functions
extern __thread const char *cpu_own_variables;  // this core's thread-local ones
extern __thread size_t cpu_own_variables_size;
void cpu_enter_launch(const struct launch *launch);
void cpu_leave_launch(void);
void cpu_run_block(uint64_t index);
unsigned cpu_threads_ended(void);    // in this block
void cpu_wait_at(const char *site);  // returns once something has made this thread ready again
void cpu_pause_at(const char *site, const void *frame);
void cpu_require_kernel(const char *site);
void cpu_poll_at(const char *site, const void *frame);
__attribute__((noreturn)) void cpu_abandon_block(void);

// warp.c

bool cpu_complete_warp_calls(unsigned warp);
uint64_t cpu_warp_call_at(const char *site, struct warp_call call);
__attribute__((noreturn)) void cpu_report_stuck_warp(unsigned warp);

// tensor.c

void cpu_complete_matrix_call(const struct thread *lanes, unsigned group);

// fiber.c

// A GPU allows a thread 512 KB. Below each stack lie closed addresses, so that an overflow faults.
enum { STACK_BYTES = 640 << 10, STACK_SPACING = STACK_BYTES + (64 << 10) };
char *cpu_fiber_stack(unsigned number);  // its top
void *cpu_new_fiber(char *stack_top, void (*main)(void));
void cpu_switch_fiber(void **save_stack_pointer, void *load_stack_pointer);
