// Include this first, and both clocks are made up: they move only as the test says.
#pragma once
#include <cuda_runtime.h>
#include <time.h>

// The host's clock starts just short of a whole second, so that the first interval needs both of its fields.
static long long host_ns = 41999999000;
static long long ns_per_reading = 2000000;  // how far each look at it moves it on

static inline int read_stand_in_clock(clockid_t clock, struct timespec *now) {
    if (clock != CLOCK_MONOTONIC) abort();  // the others can be set back
    now->tv_sec = host_ns / 1000000000;
    now->tv_nsec = host_ns % 1000000000;
    host_ns += ns_per_reading;
    return 0;
}

static double device_ms = 0;
static double ms_per_event = 5;  // how far each recorded event moves it on

// The last two events recorded. An event has no time until somebody has waited for it.
static struct {
    cudaEvent_t event;
    double ms;
    bool awaited;
} earlier, later;

static inline cudaError_t record_stand_in_event(cudaEvent_t event, cudaStream_t stream = 0) {
    earlier = later;
    later = {event, device_ms, false};
    device_ms += ms_per_event;
    return cudaEventRecord(event, stream);
}

static inline cudaError_t await_stand_in_event(cudaEvent_t event) {
    later.awaited |= event == later.event;
    return cudaEventSynchronize(event);
}

static inline cudaError_t stand_in_elapsed_time(float *ms, cudaEvent_t start, cudaEvent_t stop) {
    *ms = (float)(later.ms - earlier.ms);
    if (start != earlier.event || stop != later.event) return cudaErrorInvalidValue;
    return later.awaited ? cudaSuccess : cudaErrorNotReady;
}

#define clock_gettime read_stand_in_clock
#define cudaEventRecord record_stand_in_event
#define cudaEventSynchronize await_stand_in_event
#define cudaEventElapsedTime stand_in_elapsed_time
