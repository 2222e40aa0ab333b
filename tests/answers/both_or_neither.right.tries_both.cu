// Tries both, and then undoes whatever worked.
#include "../common/errors.h"

bool allocate_both(void **a, size_t a_bytes, void **b, size_t b_bytes) {
    bool has_a = cudaMalloc(a, a_bytes) == cudaSuccess, has_b = cudaMalloc(b, b_bytes) == cudaSuccess;
    if (has_a && has_b) return true;
    cudaGetLastError();
    if (has_a) CHECK(cudaFree(*a));
    if (has_b) CHECK(cudaFree(*b));
    *a = *b = NULL;
    return false;
}
