// Timing: a warm-up, then the median of several samples.
//
//     Timer timer = start_timer(ON_DEVICE);
//     while (timer_running(&timer)) do_the_work();
//     ... timer.ms ...
#pragma once
#include <math.h>
#include <time.h>

#include "estimate.h"
#include "gpu.h"
#include "ladder.h"

enum { MOST_SAMPLES = 21, FEWEST_SAMPLES = 3, LARGEST_BATCH = 200 };
static const double SAMPLE_MS = 1;       // shorter calls are batched, since an event resolves only half a microsecond
static const double BUDGET_MS = 100;     // sampling stops early when it has taken this long
static const double LONG_RUN_MS = 5000;  // making an estimate adds little to such a run, so it is not repeated

typedef struct {
    double ms;                // for one call; 0 until the loop ends
    Estimate estimate;        // on the CPU back end, made during the warm-up
    cudaEvent_t start, stop;  // NULL when the host's clock serves
    double host_start, spent, samples[MOST_SAMPLES];
    int sample_count, batch, calls;
    bool warm, estimates;
} Timer;

static inline double host_clock_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e3 + now.tv_nsec * 1e-6;
}

static inline int compare_doubles(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static inline double median(double *values, int count) {
    qsort(values, count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

// A launch returns long before its kernel ends, so work on the device is timed by events: marks in the GPU's own
// queue, which it stamps as it passes them.
static inline Timer start_timer(Place place) {
    Timer timer = {};
    timer.batch = 1;
    timer.estimates = estimating.wanted && place != ON_HOST;
    timer.warm = (ON_CPU || inspected()) && !timer.estimates;  // there the checked run has been warm-up enough
    if (place == ON_DEVICE) {
        CHECK(cudaEventCreate(&timer.start));
        CHECK(cudaEventCreate(&timer.stop));
    }
    return timer;
}

static inline void begin_sample(Timer *timer) {
    if (timer->estimates && !timer->warm) begin_estimate();
    if (timer->start) CHECK(cudaEventRecord(timer->start));
    timer->host_start = host_clock_ms();
}

static inline double end_sample(const Timer *timer) {
    if (!timer->start) return host_clock_ms() - timer->host_start;
    float ms;
    CHECK(cudaEventRecord(timer->stop));
    CHECK(cudaEventSynchronize(timer->stop));
    CHECK(cudaEventElapsedTime(&ms, timer->start, timer->stop));
    return ms;
}

static inline bool has_enough_samples(int count, double spent_ms) {
    if (ON_CPU || inspected()) return count >= 1;
    return count == MOST_SAMPLES || (count >= FEWEST_SAMPLES && spent_ms > BUDGET_MS);
}

// True for as long as the work should be done once more.
static inline bool timer_running(Timer *timer) {
    if (timer->calls == timer->batch) {
        double ms = end_sample(timer);
        timer->calls = 0;
        if (timer->estimates && !timer->warm) {
            timer->estimate = end_estimate();
            timer->warm = true;
            if (ms > LONG_RUN_MS) timer->samples[timer->sample_count++] = ms;
        } else if (timer->warm) {
            timer->samples[timer->sample_count++] = ms / timer->batch;
            timer->spent += ms;
        } else {
            timer->batch = (int)fmin(ceil(SAMPLE_MS / fmax(ms, 1e-6)), LARGEST_BATCH);
            timer->warm = true;
        }
        if (has_enough_samples(timer->sample_count, timer->spent)) {
            timer->ms = median(timer->samples, timer->sample_count);
            if (timer->start) CHECK(cudaEventDestroy(timer->start));
            if (timer->stop) CHECK(cudaEventDestroy(timer->stop));
            return false;
        }
    }
    if (timer->calls++ == 0) begin_sample(timer);
    return true;
}
