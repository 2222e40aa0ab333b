// How ../../frontend tells ../../join where each function runs, and where each variable lives.
//
// The outline of a program is compiled with a section for each function and variable, and is never run. Each is given
// an alignment that stands for its kind. No other attribute reaches the object file from templates, lambdas and
// constexpr functions alike, under both gcc and clang, and carries over from a declaration to its definition.
#pragma once

enum cuda_cpu_mark {
    CUDA_CPU_MARK_HOST = 1 << 5,
    CUDA_CPU_MARK_BOTH = 1 << 6,  // __host__ __device__
    CUDA_CPU_MARK_DEVICE = 1 << 7,
    CUDA_CPU_MARK_KERNEL = 1 << 8,

    CUDA_CPU_MARK_HOST_CONSTANT = 1 << 11,  // a constant whose address device code may not use
    CUDA_CPU_MARK_GLOBAL = 1 << 13,         // a __device__ variable
    CUDA_CPU_MARK_MANAGED = 1 << 14,
    CUDA_CPU_MARK_CONSTANT = 1 << 15,
    CUDA_CPU_MARK_SHARED = 1 << 16,
};

// What the symbol of a warp's reduction begins with, where the generation that is played has none.
#define CUDA_CPU_MISSING_REDUCTION "cuda_cpu_missing"
