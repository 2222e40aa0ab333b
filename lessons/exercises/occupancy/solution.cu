// Each resource sets a limit, and the lowest wins. For a real kernel, cudaOccupancyMaxActiveBlocksPerMultiprocessor
// does this sum, with registers too. min comes with CUDA, for the host as for kernels.
#include "../common/errors.h"

int blocks_per_sm(const cudaDeviceProp *gpu, int threads, size_t shared_bytes) {
    int warps = (threads + gpu->warpSize - 1) / gpu->warpSize;  // 33 threads take up as much room as 64
    int by_threads = gpu->maxThreadsPerMultiProcessor / (warps * gpu->warpSize);
    int blocks = min(gpu->maxBlocksPerMultiProcessor, by_threads);
    if (shared_bytes > 0) blocks = min(blocks, (int)(gpu->sharedMemPerMultiprocessor / shared_bytes));
    return blocks;
}
