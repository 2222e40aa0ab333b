#include <cub/device/device_histogram.cuh>

#include "bench.h"
// The lesson comes second.
#include "../../lessons/07_histogram/main.cu"
#undef main

static void run_case(const char *name, const Gpu *gpu) {
    Size size = {0, size_in(name), 0};
    if (!has_room(name, need(size), gpu)) return;
    int kind = 0;
    while (data_kinds[kind + 1] && !strstr(name, data_kinds[kind])) kind++;
    Count got[BINS], want[BINS];
    uint8_t *bytes = (uint8_t *)host_bytes(size.n), *gpu_bytes;
    full_grid = gpu->sms * (gpu->threads_per_sm / BLOCK);
    make_data(bytes, size.n, kind);
    count_on_cpu(want, bytes, size.n);
    CHECK(cudaMalloc(&gpu_counts, sizeof got));
    CHECK(cudaMalloc(&gpu_bytes, size.n));
    CHECK(cudaMemcpy(gpu_bytes, bytes, size.n, cudaMemcpyHostToDevice));

    const Rung *rung = rung_named(rungs, "lane-columns");
    auto ours = [&] { rung->count(gpu_counts, gpu_bytes, size.n); };
    CHECK(cudaMemset(gpu_counts, POISON, sizeof got));
    ours();
    CHECK(cudaMemcpy(got, gpu_counts, sizeof got, cudaMemcpyDeviceToHost));
    require_right(name, rung->name, check_counts(got, want, BINS));

    // CUB gets 32-bit counts, with which it is fastest, and its scratch memory beforehand.
    unsigned narrow[BINS];
    void *scratch = NULL;
    size_t room = 0;
    auto cub_count = [&] {
        CHECK(cub::DeviceHistogram::HistogramEven(scratch, room, gpu_bytes, (unsigned *)gpu_counts, BINS + 1, 0,
                                                  (int)BINS, (long long)size.n));
    };
    cub_count();
    CHECK(cudaMalloc(&scratch, room));
    CHECK(cudaMemset(gpu_counts, POISON, sizeof got));
    cub_count();
    CHECK(cudaMemcpy(narrow, gpu_counts, sizeof narrow, cudaMemcpyDeviceToHost));
    for (int bin = 0; bin < BINS; bin++) got[bin] = narrow[bin];
    require_right(name, "cub", check_counts(got, want, BINS));

    race("07_histogram", name, "cub", rung->name, rung->place, ours, cub_count);
    free(bytes);
    CHECK(cudaFree(gpu_bytes));
    CHECK(cudaFree(gpu_counts));
    CHECK(cudaFree(scratch));
}

static Text sweep_name(int i) { return format_text("%zu %s", sweep_size(i, 3, 3.9 * GIB, 7), data_kinds[i % 4]); }

int main(int argc, char **argv) {
    static const char *const cases[] = {"1M uniform", "1G uniform", "1G constant", "1G skewed", "1G one-bank", NULL};
    return run_races(argc, argv, cases, sweep_name, run_case);
}
