// These tell NVIDIA's profilers which part of a run to record. `make profile` takes all of it.
#pragma once
#include "cuda_runtime.h"

static inline cudaError_t cudaProfilerStart(void) { return cudaSuccess; }
static inline cudaError_t cudaProfilerStop(void) { return cudaSuccess; }
