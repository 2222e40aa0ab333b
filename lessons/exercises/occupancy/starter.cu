// An SM takes on blocks until it runs out of something: threads, shared memory or slots for blocks. Return how many
// blocks of this shape fit in one SM at once, which may be none. Threads are handed out in whole warps. shared_bytes is
// all that a block takes of shared memory, and may be 0. Take every limit from gpu, and leave registers out of it.
#include "../common/errors.h"

int blocks_per_sm(const cudaDeviceProp *gpu, int threads, size_t shared_bytes) {
    // You need warpSize, maxThreadsPerMultiProcessor, sharedMemPerMultiprocessor and maxBlocksPerMultiProcessor.
    return gpu->maxBlocksPerMultiProcessor;
}
