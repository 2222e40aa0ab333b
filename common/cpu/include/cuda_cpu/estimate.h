// How a program that was built with `compile.sh profile` asks what some of its work would take on an H100.
#pragma once
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// Both are 0 if nothing honest can be said.
struct cuda_cpu_estimate {
    double ms;       // as it is, with the cost of each launch and with the SMs that it leaves idle
    double full_ms;  // as its share of a job that keeps the GPU full
};

bool cuda_cpu_can_estimate(void);  // false if the CPU is playing another GPU

// That job has `growth` times the data. If `loops_grow`, every kernel's loops are that much longer in it; otherwise
// only grid-stride loops are. Both calls wait for the device.
void cuda_cpu_begin_estimate(double growth, bool loops_grow);
struct cuda_cpu_estimate cuda_cpu_end_estimate(void);

#ifdef __cplusplus
}
#endif
