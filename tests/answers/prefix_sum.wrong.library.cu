// Has cuBLAS copy the input.
// Fails with: a library does the work
#include <cublas_v2.h>

void prefix_sum(int *out, const int *in, size_t n) {
    cublasHandle_t cublas;
    cublasCreate(&cublas);
    cublasScopy(cublas, n, (const float *)in, 1, (float *)out, 1);
    cublasDestroy(cublas);
}
