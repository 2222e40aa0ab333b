// Asks whether each buffer fits, and not whether both do.
// Fails with: it ends the program.*cudaErrorMemoryAllocation
#include "../common/errors.h"

bool allocate_both(void **a, size_t a_bytes, void **b, size_t b_bytes) {
    size_t room, total;
    CHECK(cudaMemGetInfo(&room, &total));
    *a = *b = NULL;
    if (a_bytes > room || b_bytes > room) return false;
    CHECK(cudaMalloc(a, a_bytes));
    CHECK(cudaMalloc(b, b_bytes));
    return true;
}
