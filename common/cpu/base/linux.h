// All that the back end needs from Linux and glibc beyond POSIX. A port replaces linux.c.
#pragma once
#include "base.h"

// The machine

size_t cpu_machine_cores(void);
size_t cpu_machine_memory(void);  // or a container's share of it
size_t cpu_address_limit(void);   // what `ulimit -v` allows

// Addresses

void *cpu_reserve(size_t size);  // zeroed addresses, which take memory only once they are touched
void *cpu_reserve_closed(size_t size);
void cpu_unreserve(void *memory, size_t size);
char *cpu_quiet_addresses(size_t *size);  // a vast stretch that nothing else will use. It is not reserved
bool cpu_reserve_at(void *address, size_t size, bool open);
void cpu_protect(void *address, size_t size, bool open);
void cpu_discard(void *address, size_t size);  // gives the memory back, and keeps the addresses
void cpu_use_huge_pages(void *address, size_t size, bool use);
bool cpu_is_mapped(const void *address);

// For those who replace malloc
void *cpu_system_realloc(void *memory, size_t size);
void *cpu_system_calloc(size_t count, size_t size);
void cpu_system_free(void *memory);

// The program

// The linker defines these.
extern const char program_start[] __asm__("__executable_start"), program_code_end[] __asm__("__etext");
static inline bool is_program_code(const void *address) {
    return within(address, program_start, program_code_end - program_start);
}
extern const char program_data[] __asm__("__data_start");
static inline bool is_program_constant(const void *address) {
    return within(address, program_code_end, program_data - program_code_end);
}
int cpu_open_program(uintptr_t *load_address);
const char *cpu_thread_locals(size_t *size);      // this thread's
int cpu_backtrace(const char **sites, int most);  // an address inside each call on this stack

// Signals, and the end

struct crash {
    enum { BAD_ADDRESS, MISALIGNED, DIVIDED_BY_ZERO, ABORTED } cause;
    const char *address;
};
// The handler returns true to have the instruction tried again, or false to let the program die.
void cpu_catch_crashes(bool (*handler)(struct crash crash));
// Calls `handler` as this thread uses processor time, so that neither a busy machine nor a debugger counts.
void cpu_start_ticks(void (*handler)(bool in_program), int per_second);
void cpu_on_exit(void (*handler)(int status, void *unused));
