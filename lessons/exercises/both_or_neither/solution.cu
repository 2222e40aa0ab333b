// Running out of memory does no harm to the GPU, so a program can go on: with a smaller batch, say. But it has to undo
// the half that worked, and to clear the error, which CUDA keeps until someone asks.
#include "../common/errors.h"

static bool try_to_allocate(void **memory, size_t bytes) {
    cudaError_t error = cudaMalloc(memory, bytes);
    if (error == cudaErrorMemoryAllocation) {
        cudaGetLastError();
        *memory = NULL;
        return false;
    }
    CHECK(error);  // any other error is not ours to survive
    return true;
}

bool allocate_both(void **a, size_t a_bytes, void **b, size_t b_bytes) {
    *b = NULL;
    if (try_to_allocate(a, a_bytes) && try_to_allocate(b, b_bytes)) return true;
    CHECK(cudaFree(*a));  // freeing NULL does nothing
    *a = NULL;
    return false;
}
