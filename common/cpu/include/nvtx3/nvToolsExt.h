// Labels for NVIDIA's profilers. As on a GPU when no profiler runs, they do nothing.
#pragma once

enum { NVTX_NO_PUSH_POP_TRACKING = -2 };
static inline int nvtxRangePushA(const char *label __attribute__((unused))) { return NVTX_NO_PUSH_POP_TRACKING; }
static inline int nvtxRangePop(void) { return NVTX_NO_PUSH_POP_TRACKING; }
static inline void nvtxMarkA(const char *label __attribute__((unused))) {}
#define nvtxRangePush nvtxRangePushA
#define nvtxMark nvtxMarkA
