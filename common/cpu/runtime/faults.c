// Crashes. One in a kernel ends the launch and leaves a sticky error, as on a GPU.
#include <stdarg.h>

#include "block.h"

enum { OPENED_AT_A_FAULT = 16 << 20 };

const char *cpu_thread_name(void) {
    static __thread char name[512];
    uint3 thread = cpu_block.threads[cpu_block.current].index;
    snprintf(name, sizeof name, "In %.400s, block (%u,%u,%u) thread (%u,%u,%u)", cpu_block.launch->kernel->name,
             blockIdx.x, blockIdx.y, blockIdx.z, thread.x, thread.y, thread.z);
    return name;
}

void cpu_fault(cudaError_t error, const char *site, const char *title, const char *format, ...) {
    static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    PUBLISH(fault_begins);
    cpu_end_progress();
    cpu_lock(&one_at_a_time);
    if (!cpu_device_failed()) {
        cpu_report(site, title, text);
        cpu_fail_device(error);
    }
    cpu_unlock(&one_at_a_time);
    cpu_abandon_block();
}

// After a jump to a wild address, looking for the caller crashes too. The launch's line must then do.
static const char *find_crash_site(void) {
    static __thread bool looking;
    looking = !looking;
    const char *site = looking ? cpu_current_site() : cpu_running_site();
    looking = false;
    return site;
}

static void kernel_crashed(struct crash crash) {
    const char *site = find_crash_site();
    if (crash.cause == DIVIDED_BY_ZERO) {
        cpu_fault(cudaErrorLaunchFailure, site, "integer division by zero",
                  "%s divides by zero.\nA GPU would go on with a meaningless value. Test the divisor first.",
                  cpu_thread_name());
    }
    if (cpu_is_stack(crash.address)) {
        cpu_fault(cudaErrorIllegalAddress, site, "out-of-bounds access to local memory",
                  "%s leaves its stack.\nLook for a bad index into a local array, endless recursion, or more than 512 "
                  "KB of locals.",
                  cpu_thread_name());
    }
    if ((uintptr_t)crash.address >= FORBIDDEN_ADDRESSES) {
        cpu_fault(cudaErrorIllegalAddress, site, "host pointer used in a kernel",
                  "%s uses the host's memory.\nPass the pointer that cudaMalloc gave.", cpu_thread_name());
    }
    bool misaligned = crash.cause == MISALIGNED;
    cpu_fault(
        misaligned ? cudaErrorMisalignedAddress : cudaErrorIllegalAddress, site,
        misaligned ? "misaligned or wild address" : "illegal address", "%s crashes.\n%s", cpu_thread_name(),
        cpu_accesses_are_watched ? "Check the pointers and indices on this line." : "`make check` finds the cause.");
}

static void host_crashed(struct crash crash) {
    if (on_device(cpu_find_region(crash.address))) {
        cpu_report(find_crash_site(), "device pointer used on the host",
                   "The host cannot read or write memory from cudaMalloc.\nCopy the data with cudaMemcpy, or allocate "
                   "it with cudaMallocManaged.");
    } else if (cpu_is_device_thread()) {
        cpu_report(cpu_running_site(), "crash in a copy or callback",
                   "The host's memory ends before this call is done with it.\nCheck the size, and that the buffer "
                   "still exists.");
    } else if (cpu_accesses_are_watched) {
        cpu_report(find_crash_site(), "crash on the host",
                   "The program crashes here, outside any kernel.\nCheck the pointers and indices on this line.");
    }
}

// A kernel's thread that faults twice running on one address in one block is not merely waiting for it to open.
static bool opens_memory(struct crash crash) {
    static __thread const char *address;
    static __thread unsigned serial;
    if (cpu_in_algorithm && crash.cause == BAD_ADDRESS) return cpu_open_pages(crash.address, OPENED_AT_A_FAULT);
    if (!in_kernel() || crash.cause != BAD_ADDRESS || (address == crash.address && serial == cpu_block.serial))
        return false;
    address = crash.address;
    serial = cpu_block.serial;
    return cpu_open_pages(address, OPENED_AT_A_FAULT);
}

// A program's own assert may be how it notices that a kernel never ran, so the listeners get their say even then.
static bool on_crash(struct crash crash) {
    if (opens_memory(crash)) return true;
    if (crash.cause != ABORTED) in_kernel() ? kernel_crashed(crash) : host_crashed(crash);
    cpu_end_program(EXIT_SUCCESS);
    return false;
}

__attribute__((constructor(101))) static void catch_crashes(void) { cpu_catch_crashes(on_crash); }
