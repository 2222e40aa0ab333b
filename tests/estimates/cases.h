// The harness for the kernels on which estimates of time are scored. It supplies main.
//
//   ./program         lists the cases
//   ./program NAME    sets that case up, and makes its one launch
//
// Built with nvcc -DTIMED, it times every case on the GPU, or just the one named, and prints case,microseconds.
//
// A case is named family/variant, and the variants of a family do the same job:
//
//   CASE("scale/plain") {
//       float *x = uniform(M);
//       measure([&] { scale<<<M / 256, 256>>>(x); });
//   }
#pragma once
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <algorithm>
#include <vector>

constexpr int K = 1 << 10, M = 1 << 20;

// The list of cases

struct Case {
    const char *name;
    void (*run)();
};
static std::vector<Case> cases;
static const char *current_case;

static bool add_case(const char *name, void (*run)()) {
    cases.push_back({name, run});
    return true;
}

#define JOIN(a, b) a##b
#define CASE_AT(line, name)                                                              \
    static void JOIN(case_, line)();                                                     \
    [[maybe_unused]] static bool JOIN(added_, line) = add_case(name, JOIN(case_, line)); \
    static void JOIN(case_, line)()
#define CASE(name) CASE_AT(__LINE__, name)

static void check(cudaError_t error) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "%s: %s\n", current_case, cudaGetErrorName(error));
    exit(1);
}

// Data. Every case starts from the same seed, so its inputs do not depend on which cases ran before it.

constexpr unsigned SEED = 1;
static unsigned random_state;

// The generator's top 24 bits, which are its best.
static inline unsigned random_bits() {
    random_state = random_state * 1664525u + 1013904223u;
    return random_state >> 8;
}
static inline unsigned random_below(unsigned limit) { return random_bits() % limit; }
static inline double random_between(double low, double high) {
    return low + (high - low) * (random_bits() / 16777216.0);
}

struct Allocation {
    void *address;
    size_t bytes;
};
static std::vector<Allocation> allocations;  // freed when the case ends

template <class T>
T *allocate(size_t n) {
    T *array;
    check(cudaMalloc(&array, n * sizeof(T)));
    allocations.push_back({array, n * sizeof(T)});
    return array;
}

// A device array of value(0), value(1) and so on, called in that order. It goes up in pieces that stay in the cache.
template <class T, class Function>
T *array_of(size_t n, Function value) {
    T *array = allocate<T>(n);
    std::vector<T> piece(std::min(n, M / sizeof(T)));
    for (size_t first = 0; first < n; first += piece.size()) {
        size_t count = std::min(piece.size(), n - first);
        for (size_t i = 0; i < count; i++) piece[i] = value(first + i);
        check(cudaMemcpy(array + first, piece.data(), count * sizeof(T), cudaMemcpyHostToDevice));
    }
    return array;
}

template <class T>
T *upload(const std::vector<T> &values) {
    return array_of<T>(values.size(), [&](size_t i) { return values[i]; });
}

template <class T = float>
T *uniform(size_t n, double low = 0, double high = 1) {
    return array_of<T>(n, [=](size_t) { return T(random_between(low, high)); });
}

template <class T = int>
T *below(size_t n, unsigned limit) {
    return array_of<T>(n, [=](size_t) { return T(random_below(limit)); });
}

template <class T = float>
T *zeros(size_t n) {
    T *array = allocate<T>(n);
    check(cudaMemset(array, 0, n * sizeof(T)));
    return array;
}

// Launching

static inline unsigned blocks_for(size_t n, unsigned threads) { return (n + threads - 1) / threads; }

static void finish_launch() {
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
}

#ifdef TIMED

// The test is never true, but the compiler cannot know that, so it keeps the load.
__global__ void read_all(const int4 *junk, int *sink) {
    if (junk[blockIdx.x * blockDim.x + threadIdx.x].x == 12345) *sink = 1;
}

// Prints the median time of 9 launches after a warm-up. Each starts from the case's own inputs, with a cold L2.
template <class Launch>
void measure(Launch launch) {
    constexpr int SAMPLES = 9, JUNK = 256 * M / sizeof(int4);

    std::vector<Allocation> arrays = allocations;
    std::vector<char *> originals;
    for (Allocation array : arrays) {
        originals.push_back(allocate<char>(array.bytes));
        check(cudaMemcpy(originals.back(), array.address, array.bytes, cudaMemcpyDeviceToDevice));
    }
    int4 *junk = zeros<int4>(JUNK);

    cudaEvent_t start, stop;
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&stop));
    launch();
    finish_launch();

    float milliseconds[SAMPLES];
    for (float &sample : milliseconds) {
        for (size_t i = 0; i < arrays.size(); i++)
            check(cudaMemcpy(arrays[i].address, originals[i], arrays[i].bytes, cudaMemcpyDeviceToDevice));

        // Reading 256 MiB flushes the L2. It also keeps the GPU busy while the launch is queued behind it.
        read_all<<<JUNK / 256, 256>>>(junk, (int *)junk);
        check(cudaEventRecord(start));
        launch();
        check(cudaEventRecord(stop));
        finish_launch();
        check(cudaEventElapsedTime(&sample, start, stop));
    }
    check(cudaEventDestroy(start));
    check(cudaEventDestroy(stop));

    std::sort(milliseconds, milliseconds + SAMPLES);
    printf("%s,%.1f\n", current_case, milliseconds[SAMPLES / 2] * 1000);
}

#else

template <class Launch>
void measure(Launch launch) {
    launch();
    finish_launch();
}

#endif

static void run_case(Case chosen) {
    current_case = chosen.name;
    random_state = SEED;
    chosen.run();
    for (Allocation array : allocations) check(cudaFree(array.address));
    allocations.clear();
}

int main(int argc, char **argv) {
    if (argc == 1) {
#ifdef TIMED
        for (Case each : cases) run_case(each);
#else
        for (Case each : cases) puts(each.name);
#endif
        return 0;
    }
    for (Case each : cases) {
        if (argc == 2 && strcmp(argv[1], each.name) == 0) {
            run_case(each);
            return 0;
        }
    }
    fprintf(stderr, "usage: %s [CASE], where CASE is one of:\n", argv[0]);
    for (Case each : cases) fprintf(stderr, "  %s\n", each.name);
    return 2;
}
