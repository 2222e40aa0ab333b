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

static inline Size default_size(const Lesson *lesson, const Gpu *gpu) {
    size_t n = gpu->watchdog ? lesson->watchdog_size : lesson->gpu_size;
    if (ON_CPU) n = lesson->cpu_size;
    if (inspected()) n = lesson->checker_size;
    while (n > 1 && !fits_comfortably(lesson->need(cube(lesson, n)), gpu)) n /= 2;
    return cube(lesson, n);
}

// On the CPU a small run stands for the GPU's default one. A product's threads would each have a longer k there.
static inline void plan_estimates(const Run *run) {
    const Lesson *lesson = run->lesson;
    estimating.wanted = can_estimate() && lesson->need && !lesson->depends_on_host;
    estimating.loops_grow = lesson->has_three_sides;
    estimating.growth = (double)lesson->gpu_size / (double)larger(run->size.k ? run->size.k : run->size.n, 1);
}

// For a rung that fits itself to the GPU. A small product that stands for a large one must choose as the large one
// would, which has tiles enough for every SM. So it is told that there is only one.
static inline size_t sms_to_fit(const Run *run) {
    return estimating.wanted && !run->options.size.n && !run->is_second_table ? 1 : run->gpu.sms;
}

// Refuses bad options before any GPU call. The lesson can then look at its own, and open the files that they name.
static inline Run read_options(const Lesson *lesson, int argc, char **argv) {
    Run run = {};
    run.lesson = lesson;
    run.options = parse_options(lesson, argc, argv);
    return run;
}

// Opens the GPU, settles the size and prints the heading.
static inline void start_lesson(Run *run) {
    const Lesson *lesson = run->lesson;
    run->size = run->options.size;
    if (run->size.n) require_host_memory(lesson->need(run->size));

    run->gpu = open_gpu(run->options.device);
    if (run->size.n) {
        require_device_memory(lesson->need(run->size), &run->gpu);
    } else if (lesson->need) {
        run->size = default_size(lesson, &run->gpu);
    }
    plan_estimates(run);
    open_report(run);
}

// False for the rungs that --rung leaves out.
static inline bool wanted(const Run *run, const char *rung) {
    return !run->options.rung || strcmp(run->options.rung, rung) == 0;
}
