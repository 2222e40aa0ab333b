#include <cuda_runtime.h>

#include "../../../common/grading/grader.h"

int blocks_per_sm(const cudaDeviceProp *gpu, int threads, size_t shared_bytes);

static void try_block(int threads, int shared_bytes) {
    cudaDeviceProp gpu = {};
    gpu.warpSize = 32;
    gpu.maxThreadsPerBlock = 1024;
    gpu.sharedMemPerBlock = 48 * 1024;
    gpu.maxThreadsPerMultiProcessor = 512 * random_between(2, 4);
    gpu.sharedMemPerMultiprocessor = (size_t)1024 * random_between(64, 228);
    gpu.maxBlocksPerMultiProcessor = 8 * random_between(2, 4);
    begin_case("blocks of %d threads and %d bytes, in an SM of %d threads, %zu bytes and %d slots", threads,
               shared_bytes, gpu.maxThreadsPerMultiProcessor, gpu.sharedMemPerMultiprocessor,
               gpu.maxBlocksPerMultiProcessor);

    // Hands out blocks one at a time, as an SM does.
    int want = 0, free_warps = gpu.maxThreadsPerMultiProcessor / 32, free_bytes = (int)gpu.sharedMemPerMultiprocessor;
    while (want < gpu.maxBlocksPerMultiProcessor && 32 * free_warps >= threads && free_bytes >= shared_bytes) {
        for (int seated = 0; seated < threads; seated += 32) free_warps--;
        free_bytes -= shared_bytes;
        want++;
    }
    hand_over();
    int got = blocks_per_sm(&gpu, threads, shared_bytes);
    take_back();
    if (got != want) wrong("it returns %d, want %d.", got, want);
    end_case();
}

void grade_results(void) {
    try_block(256, 1024);
    try_block(128, 40000);
    try_block(32, 16);
    try_block(1024, 0);
    try_block(97, 16);
    try_block(256, 240000);
    for (int i = 0; i < 20; i++) {
        try_block(random_between(1, 1024), 0);
        try_block(random_between(1, 64), random_between(0, 100));
        try_block(random_between(1, 400), random_between(0, 20000));
        try_block(32 * random_between(1, 4), 1024 * random_between(1, 64));
    }
}

void grade_technique(void) {}
void grade_sizes(void) {}
