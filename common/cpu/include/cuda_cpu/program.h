// What ../../join writes down about a program, for the runtime to read.
#pragma once
#include <stdbool.h>
#include <stddef.h>

enum cuda_cpu_space { CUDA_CPU_DEVICE, CUDA_CPU_CONSTANT, CUDA_CPU_MANAGED, CUDA_CPU_PINNED, CUDA_CPU_SHARED };

// Of a kernel, or of something that it calls.
enum cuda_cpu_trait {
    CUDA_CPU_HAS_FENCE = 1,
    CUDA_CPU_HAS_SYNCWARP = 2,
    CUDA_CPU_READS_GRID_SIZE = 4,
    CUDA_CPU_HAS_WIDE_TYPES = 8,  // such as float4. This and the next are known only in a profiling build
    CUDA_CPU_HAS_RESTRICT = 16,
};

struct cuda_cpu_kernel {
    const char *name;
    const char *stub, *code;    // the host's function of that name, and the device's, which may be missing
    const char *untraced_code;  // a faster copy of the device's, which most profiling builds have
    const char *unpack;         // a function that calls the stub, with arguments from an array: see launch.h
    size_t stub_size;
    size_t shared_bytes;             // declared in it, and in all that it calls
    int most_threads;                // from __launch_bounds__, or 0
    int registers;                   // as nvcc counts them, or 0 if it was not asked
    int local_bytes, spilled_bytes;  // likewise
    unsigned traits;
};

enum { CUDA_CPU_VARIABLE_MARGIN = 4096 };  // unused bytes after each, so that an overrun meets no other

struct cuda_cpu_variable {
    const char *name;
    char *address;
    const char *on_host;  // where the same name leads in host code, if it leads anywhere
    size_t size;
    enum cuda_cpu_space space;
    bool read_only, starts_as_zero;
};

extern const int cuda_cpu_capability;  // that it was compiled for: 90 for sm_90

// Each list ends with an entry that has no name.
extern const struct cuda_cpu_kernel cuda_cpu_kernels[];
extern const struct cuda_cpu_variable cuda_cpu_variables[];
