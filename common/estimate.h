// On the CPU back end, a rung's speed is an estimate of an H100's, worked out from the code as it runs there.
#pragma once
#include "gpu.h"

// Both are 0 where there is none.
typedef struct {
    double ms;       // at the size that was run
    double full_ms;  // for as much work, within a job that keeps the GPU full
} Estimate;

static inline Estimate add_estimates(Estimate x, Estimate y) { return Estimate{x.ms + y.ms, x.full_ms + y.full_ms}; }

// The job that a small run stands for has `growth` times the data. If `loops_grow`, every thread's share grows with it.
static struct {
    bool wanted;
    double growth;
    bool loops_grow;
} estimating;

#ifdef CUDA_ON_CPU_PROFILE
#include <cuda_cpu/estimate.h>

static inline bool can_estimate(void) { return cuda_cpu_can_estimate(); }
static inline void begin_estimate(void) { cuda_cpu_begin_estimate(estimating.growth, estimating.loops_grow); }
static inline Estimate end_estimate(void) {
    cuda_cpu_estimate estimate = cuda_cpu_end_estimate();
    return Estimate{estimate.ms, estimate.full_ms};
}
#else
static inline bool can_estimate(void) { return false; }
static inline void begin_estimate(void) {}
static inline Estimate end_estimate(void) { return Estimate{}; }
#endif
