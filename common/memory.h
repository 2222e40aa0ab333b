// How much memory there is, and a malloc that never returns NULL.
#pragma once
#include <math.h>

#include "control_group.h"
#include "gpu.h"
#include "ladder.h"

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)

static inline double free_host_bytes(void) {
    return fmin(number_in_file("/proc/meminfo", "MemAvailable:") * KIB, control_group_limit());
}

static inline double free_device_bytes(void) {
    size_t free_bytes, total_bytes;
    CHECK(cudaMemGetInfo(&free_bytes, &total_bytes));
    return (double)free_bytes;
}

// An integrated GPU, like the CPU back end, takes its device memory out of the host's.
static inline Need counting_shared_memory(Need need, const Gpu *gpu) {
    if (ON_CPU || gpu->integrated) need.host += need.device;
    return need;
}

// For default sizes, which leave room for the driver and for other programs.
static inline bool fits_comfortably(Need need, const Gpu *gpu) {
    need = counting_shared_memory(need, gpu);
    return need.host <= 0.5 * free_host_bytes() && need.device <= 0.8 * free_device_bytes();
}

static inline void require_bytes(const char *where, double needed, double available) {
    if (needed <= available) return;
    fail(EXIT_USAGE,
         "This size needs %.0f bytes (%.1f GiB) of %s memory, and %.0f (%.1f GiB) are free. Try a smaller --size.",
         needed, needed / GIB, where, available, available / GIB);
}

static inline void require_host_memory(Need need) { require_bytes("host", need.host, free_host_bytes()); }

static inline void require_device_memory(Need need, const Gpu *gpu) {
    require_bytes("device", need.device, free_device_bytes());
    require_host_memory(counting_shared_memory(need, gpu));
}

// They start as zeros.
static inline void *host_bytes(size_t bytes) {
    void *memory = calloc(bytes, 1);
    if (!memory) fail(EXIT_WRONG, "calloc could not find %zu bytes. Try a smaller --size.", bytes);
    return memory;
}

// Some systems, WSL among them, cap pinned memory. A lesson then skips the rungs that need it.
#define NO_PINNED_MEMORY "this system would not pin that much memory; try a smaller --size"
