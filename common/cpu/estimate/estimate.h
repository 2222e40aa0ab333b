// The estimate of a launch's time on an H100. docs/estimate.md explains the model. Its stages, and their headers:
//
//   code.h       reads the traced machine code back: disassembly.c, x86.c, arm.c, flow.c, callees.c
//   sample.h     chooses a few blocks (sample.c), and joins each warp's lanes into *steps* (trace.c)
//   translate.h  turns the steps into the *instructions* that nvcc would have made
//   model.h      charges those to the GPU's *limits*: issue.c, requests.c, caches.c, memory.c, local.c, atomics.c and
//                latency.c. limits.c makes one time of them, and is the place to start reading
//   this one     adds up the launches (kernels.c) for `make profile` (report.c, advice.c) and for the lessons (rungs.c)
#pragma once
#include "model.h"

static inline bool plays_h100(void) {
    return cpu_properties()->major == 9 && cpu_properties()->multiProcessorCount == H100_SMS;
}

// limits.c

struct estimate {
    double us, limits[LIMITS];
    struct facts facts;
    int registers, resident_warps;
    bool is_guess;  // nvcc did not count the registers
    enum { BY_THREADS, BY_BLOCKS, BY_REGISTERS, BY_SHARED_MEMORY, BY_GRID } held_back;
};
// With no `filling`, the launch is taken as it is. `blame` may be null.
struct estimate cpu_estimate(const struct sample *sample, const struct filling *filling, struct map *blame);
enum limit cpu_nearest_limit(const double *limits);

// requests.c

void cpu_publish_requests(const struct sample *sample);  // for the table by line

// kernels.c, report.c, advice.c

struct kernel_total {
    const struct cuda_cpu_kernel *kernel;
    size_t launches;
    double us, limits[LIMITS];
    struct facts facts;
    struct estimate longest;  // of its launches
    dim3 grid, block;         // of that one
    const char *launch_site;
    bool shapes_differ, is_sampled;
    struct map blame;
};
void cpu_print_profile(const struct kernel_total *totals, size_t count);
void cpu_print_advice(const struct kernel_total *total);
extern const char *const cpu_limit_names[LIMITS];

// rungs.c

void cpu_time_operation(const struct operation *operation, const struct sample *sample);
