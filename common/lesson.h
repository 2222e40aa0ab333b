// The one header that a lesson includes: everything that is not the point of the lesson.
#pragma once

// Bare nvcc leaves host code unoptimised, which would slow the CPU rungs tenfold and flatter the GPU. nvcc does not
// know this pragma (that is its warning 1675), but passes it on to g++.
#if defined(__NVCC__) && !defined(__OPTIMIZE__) && !defined(__clang__) && !defined(CUDA_ON_CPU)
#pragma nv_diag_suppress 1675
#pragma GCC optimize("O3,inline")
#define HOST_OPTIMISED 1
#elif defined(__OPTIMIZE__)
#define HOST_OPTIMISED 1
#else
#define HOST_OPTIMISED 0
#endif

#include "chart.h"
#include "errors.h"
#include "gpu.h"
#include "memory.h"
#include "options.h"
#include "random.h"
#include "report.h"
#include "threads.h"
#include "timer.h"
#include "verify.h"

// How many blocks cover n items, when each block takes per_block of them. The last block may overhang.
__host__ __device__ static inline size_t blocks_for(size_t n, size_t per_block) {
    return (n + per_block - 1) / per_block;
}

__host__ __device__ static inline size_t smaller(size_t a, size_t b) { return a < b ? a : b; }
__host__ __device__ static inline size_t larger(size_t a, size_t b) { return a > b ? a : b; }

// A lesson's default size: on a GPU, on a GPU whose display watchdog allows only short kernels, on the CPU back end,
// and under a checker. It shrinks further if memory is short.
static inline void set_default_sizes(Lesson *lesson, size_t gpu, size_t watchdog, size_t cpu, size_t checker) {
    lesson->gpu_size = gpu;
    lesson->watchdog_size = watchdog;
    lesson->cpu_size = cpu;
    lesson->checker_size = checker;
}

static inline Size default_size(const Lesson *lesson, const Gpu *gpu) {
    size_t n = gpu->watchdog ? lesson->watchdog_size : lesson->gpu_size;
    if (ON_CPU) n = lesson->cpu_size;
    if (inspected()) n = lesson->checker_size;
    while (n > 1 && !fits_comfortably(lesson->need(cube(lesson, n)), gpu)) n /= 2;
    return cube(lesson, n);
}

// On the CPU a small run stands for the GPU's default one. A product's threads would each have a longer k there. It
// would also have tiles enough for every SM, which a rung that fits itself to the GPU sees here if there is only one.
static inline void plan_estimates(Run *run, bool size_given) {
    const Lesson *lesson = run->lesson;
    estimating.wanted = can_estimate() && lesson->need && !lesson->depends_on_host;
    estimating.loops_grow = run->size.k != 0;
    estimating.growth = (double)lesson->gpu_size / (double)larger(run->size.k ? run->size.k : run->size.n, 1);
    if (estimating.wanted && estimating.loops_grow && !size_given) run->gpu.sms = 1;
}

// Reads the options, refuses bad ones before any GPU call, opens the GPU, settles the size and prints the heading.
static inline Run start_lesson(const Lesson *lesson, int argc, char **argv) {
    Run run = {};
    run.lesson = lesson;
    run.options = parse_options(lesson, argc, argv);
    run.size = run.options.size;
    bool size_given = lesson->need && run.size.n;
    if (size_given) require_host_memory(lesson->need(run.size));

    run.gpu = open_gpu(run.options.device);
    if (size_given) {
        require_device_memory(lesson->need(run.size), &run.gpu);
    } else if (lesson->need) {
        run.size = default_size(lesson, &run.gpu);
    }
    plan_estimates(&run, size_given);
    open_report(&run);
    return run;
}

// False for the rungs that --rung leaves out.
static inline bool wanted(const Run *run, const Rung *rung) { return !run->options.rung || run->options.rung == rung; }
