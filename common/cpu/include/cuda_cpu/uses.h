// What the source goes on to do with the values that a statement reads. ../../frontend/uses.c works it out.
#pragma once

enum cuda_cpu_use {
    CUDA_CPU_TESTED = 1,      // they decide a branch
    CUDA_CPU_MATCHED = 2,     // they are compared by == or !=
    CUDA_CPU_AWAITED = 4,     // they decide whether a loop goes round again
    CUDA_CPU_DISCARDED = 8,   // the statement is an atomic whose result is thrown away
    CUDA_CPU_ADDS_ZERO = 16,  // as in atomicAdd(p, 0), which is a load
    CUDA_CPU_SAVES = 32,      // as in `if (x > *p) atomicMax(p, x);`, where a stale value does no harm
    CUDA_CPU_COMMITS = 64,    // what follows the test counts on its outcome still holding

    // These pass to the statements of a function that the statement calls.
    CUDA_CPU_PASSED_ON = CUDA_CPU_TESTED | CUDA_CPU_MATCHED | CUDA_CPU_AWAITED,
    CUDA_CPU_USE_BITS = 7
};
