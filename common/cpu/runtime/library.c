// The C library as device code sees it.
#include <stdarg.h>
#include <stdatomic.h>

#include "block.h"

// As on a GPU, a kernel's output waits until the host synchronises.
static FILE *pending;
static char *pending_text;
static size_t pending_size;
static const char *pending_launch;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static _Atomic size_t heap_used;

// Device printf returns the number of its arguments.
static int count_conversions(const char *format) {
    int count = 0;
    for (const char *percent = strchr(format, '%'); percent && percent[1]; percent = strchr(percent + 2, '%')) {
        count += percent[1] != '%';
    }
    return count;
}

static int print_later(const char *format, va_list arguments) {
    char *text;
    int length = vasprintf(&text, format, arguments);
    if (length < 0) return -1;
    cpu_lock(&lock);
    if (!pending) {
        pending = cpu_open_text(&pending_text, &pending_size);
        pending_launch = cpu_block.launch->operation.site;
    }
    // A GPU's buffer overflows by losing lines. This one prints them early.
    fwrite(text, 1, length, pending);
    bool full = (size_t)ftell(pending) > cpu_limit(cudaLimitPrintfFifoSize);
    cpu_unlock(&lock);
    if (full) cpu_flush_output();
    free(text);
    return count_conversions(format);
}

int cuda_cpu_printf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int result = print_later(format, arguments);
    va_end(arguments);
    return result;
}

void cpu_flush_output(void) {
    cpu_lock(&lock);
    if (pending) {
        fclose(pending);
        pending = NULL;
        fwrite(pending_text, 1, pending_size, stdout);
        free(pending_text);
    }
    cpu_unlock(&lock);
}

void cpu_report_lost_output(void) {
    if (!pending) return;
    cpu_report(
        pending_launch, "kernel output lost",
        "The program ended without waiting for this kernel, so what it printed is lost, as it would be on a GPU.\n"
        "Call cudaDeviceSynchronize() after the launch.");
}

void cuda_cpu_assert_fail(const char *condition, const char *file, unsigned line, const char *function) {
    (void)file, (void)line, (void)function;
    cpu_fault(cudaErrorAssert, CALL_SITE, "assertion failed", "%s finds `%s` false.", cpu_thread_name(), condition);
}

void cuda_cpu_trap(void) {
    cpu_require_kernel(CALL_SITE);
    cpu_fault(cudaErrorLaunchFailure, CALL_SITE, "trap", "%s calls __trap().", cpu_thread_name());
}

void *cuda_cpu_malloc(size_t size) {
    size_t limit = cpu_limit(cudaLimitMallocHeapSize);
    if (size == 0 || size > limit) return NULL;
    size_t wanted = atomic_fetch_add(&heap_used, size) + size;
    struct region *region = wanted <= limit ? cpu_new_region(size, CUDA_CPU_DEVICE, FROM_KERNEL, CALL_SITE) : NULL;
    if (!region) {
        heap_used -= size;
        return NULL;
    }
    cpu_open_pages(region->base, size);
    return region->base;
}

void cuda_cpu_free(void *pointer) {
    if (!pointer) return;
    struct region *region = cpu_find_region(pointer);
    if (!region || region->base != pointer || region->origin != FROM_KERNEL || region->freed_at) {
        cpu_fault(cudaErrorLaunchFailure, CALL_SITE, "bad free",
                  "%s frees %p, which malloc in a kernel did not return, or which was freed already.\nFree each such "
                  "pointer once.",
                  cpu_thread_name(), pointer);
    }
    heap_used -= region->size;
    region->freed_at = CALL_SITE;
    cpu_release_region(region);
}

void cpu_reset_heap(void) { heap_used = 0; }

// It ticks at the rate that the device reports, so that a program can turn ticks into time.
long cuda_cpu_clock(void) {
    PUBLISH(clock_read);
    return (long)(cpu_seconds() * cpu_ticks_a_second());
}
