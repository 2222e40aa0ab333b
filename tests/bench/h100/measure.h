// What the programs that measure the estimate's constants share. Each prints its part of common/cpu/estimate/h100.h.
#pragma once
#include <stdio.h>
#include <stdlib.h>

#include <algorithm>

#include "../../../common/errors.h"

enum { WARP = 32, BLOCK = 256, SMS = 132, FULL_GRID = 8 * SMS, MIB = 1 << 20 };
static const double TICKS_PER_US = 1980;

__device__ static inline unsigned thread_number(void) { return blockIdx.x * blockDim.x + threadIdx.x; }

// A number that looks random, and is the same for the same x.
__host__ __device__ static inline unsigned scramble(unsigned x) {
    x = (x ^ x >> 16) * 0x7feb352dU;
    x = (x ^ x >> 15) * 0x846ca68bU;
    return x ^ x >> 16;
}

template <class T>
static T *zeros(size_t count) {
    T *array;
    CHECK(cudaMalloc(&array, count * sizeof(T)));
    CHECK(cudaMemset(array, 0, count * sizeof(T)));
    return array;
}

// The test is never true, but the compiler cannot know that, so it keeps the load.
static __global__ void read_all(int4 *junk) {
    if (junk[thread_number()].x == 1) junk->y = 1;
}

// Reading 256 MiB leaves nothing else in L2.
static void empty_l2(void) {
    enum { JUNK = 16 * MIB };
    static int4 *junk = zeros<int4>(JUNK);
    read_all<<<JUNK / BLOCK, BLOCK>>>(junk);
}

// The median of 9 launches, each with a cold L2.
template <class Launch>
static double microseconds(Launch launch) {
    enum { SAMPLES = 9 };
    cudaEvent_t start, stop;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    float ms[SAMPLES];
    for (float &sample : ms) {
        empty_l2();
        CHECK(cudaEventRecord(start));
        launch();
        CHECK(cudaGetLastError());
        CHECK(cudaEventRecord(stop));
        CHECK(cudaEventSynchronize(stop));
        CHECK(cudaEventElapsedTime(&sample, start, stop));
    }
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(stop));
    std::sort(ms, ms + SAMPLES);
    return 1000.0 * ms[SAMPLES / 2];
}

// What each turn adds to the time of launch(turns). Taking a difference leaves out all that a launch costs only once.
template <class Launch>
static double ticks_a_turn(int turns, Launch launch) {
    double once = microseconds([&] { launch(turns); }), twice = microseconds([&] { launch(2 * turns); });
    return (twice - once) / turns * TICKS_PER_US;
}

static inline void print_constant(const char *name, double value) { printf("#define %s %.3g\n", name, value); }
