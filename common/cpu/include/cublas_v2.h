// The calls of cuBLAS that books use. ../libraries implements them. A matrix lies column by column, as in Fortran.
#pragma once
#define CUBLAS_API_H_  // NVIDIA's guard, which helper_cuda.h tests
#define CUBLAS_V2_H_

#include "cuda_runtime.h"
#include "library_types.h"
#ifdef __cplusplus
#include "cuda_bf16.h"
#include "cuda_fp16.h"
extern "C" {
#endif

#define CUDA_CPU_BLAS_STATUSES(X)                                                                              \
    X(CUBLAS_STATUS_SUCCESS, 0, "success")                                                                     \
    X(CUBLAS_STATUS_NOT_INITIALIZED, 1, "the library was not initialized")                                     \
    X(CUBLAS_STATUS_ALLOC_FAILED, 3, "the resource allocation failed")                                         \
    X(CUBLAS_STATUS_INVALID_VALUE, 7, "an unsupported value or parameter was passed to the function")          \
    X(CUBLAS_STATUS_ARCH_MISMATCH, 8, "the function requires an architectural feature absent from the device") \
    X(CUBLAS_STATUS_MAPPING_ERROR, 11, "an access to GPU memory space failed")                                 \
    X(CUBLAS_STATUS_EXECUTION_FAILED, 13, "the function failed to launch on the GPU")                          \
    X(CUBLAS_STATUS_INTERNAL_ERROR, 14, "an internal operation failed")                                        \
    X(CUBLAS_STATUS_NOT_SUPPORTED, 15, "the requested functionality is not supported")                         \
    X(CUBLAS_STATUS_LICENSE_ERROR, 16, "the license check failed")
#define CUDA_CPU_ENUMERATOR(name, number, text) name = (number),
typedef enum { CUDA_CPU_BLAS_STATUSES(CUDA_CPU_ENUMERATOR) } cublasStatus_t;
#undef CUDA_CPU_ENUMERATOR

typedef struct cublasContext *cublasHandle_t;
typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C } cublasOperation_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;

// These let a GPU trade digits for speed. Here every sum is kept in a double.
typedef enum {
    CUBLAS_DEFAULT_MATH,
    CUBLAS_TENSOR_OP_MATH,
    CUBLAS_PEDANTIC_MATH,
    CUBLAS_TF32_TENSOR_OP_MATH
} cublasMath_t;
typedef enum { CUBLAS_GEMM_DEFAULT = -1, CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99 } cublasGemmAlgo_t;
typedef enum {
    CUBLAS_COMPUTE_16F = 64,
    CUBLAS_COMPUTE_32F = 68,
    CUBLAS_COMPUTE_32F_PEDANTIC = 69,
    CUBLAS_COMPUTE_64F = 70,
    CUBLAS_COMPUTE_32F_FAST_16F = 74,
    CUBLAS_COMPUTE_32F_FAST_16BF = 75,
    CUBLAS_COMPUTE_32F_FAST_TF32 = 77
} cublasComputeType_t;

const char *cublasGetStatusName(cublasStatus_t status);
const char *cublasGetStatusString(cublasStatus_t status);
cublasStatus_t cublasCreate(cublasHandle_t *handle);
cublasStatus_t cublasDestroy(cublasHandle_t handle);
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t *stream);
cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode);
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);

// A step is the distance from one element of a vector to the next, or from one column of a matrix to the next.
#define CUDA_CPU_VECTOR_COPY int n, int size, const void *from, int from_step, void *to, int to_step
#define CUDA_CPU_MATRIX_COPY int rows, int columns, int size, const void *from, int from_step, void *to, int to_step
cublasStatus_t cublasSetVector(CUDA_CPU_VECTOR_COPY);
cublasStatus_t cublasGetVector(CUDA_CPU_VECTOR_COPY);
cublasStatus_t cublasSetMatrix(CUDA_CPU_MATRIX_COPY);
cublasStatus_t cublasGetMatrix(CUDA_CPU_MATRIX_COPY);
cublasStatus_t cublasSetVectorAsync(CUDA_CPU_VECTOR_COPY, cudaStream_t stream);
cublasStatus_t cublasGetVectorAsync(CUDA_CPU_VECTOR_COPY, cudaStream_t stream);
cublasStatus_t cublasSetMatrixAsync(CUDA_CPU_MATRIX_COPY, cudaStream_t stream);
cublasStatus_t cublasGetMatrixAsync(CUDA_CPU_MATRIX_COPY, cudaStream_t stream);

// Each routine's parameters after the handle, for elements of type T.
// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define CUDA_CPU_AXPY(T) int n, const T *alpha, const T *x, int incx, T *y, int incy
#define CUDA_CPU_SCAL(T) int n, const T *alpha, T *x, int incx
#define CUDA_CPU_COPY(T) int n, const T *x, int incx, T *y, int incy
#define CUDA_CPU_DOT(T) int n, const T *x, int incx, const T *y, int incy, T *result
#define CUDA_CPU_NORM(T, Result) int n, const T *x, int incx, Result *result
#define CUDA_CPU_GEMV(T)                                                                                          \
    cublasOperation_t op, int m, int n, const T *alpha, const T *a, int lda, const T *x, int incx, const T *beta, \
        T *y, int incy
#define CUDA_CPU_GEAM(T)                                                                                              \
    cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, const T *alpha, const T *a, int lda, const T *beta, \
        const T *b, int ldb, T *c, int ldc
#define CUDA_CPU_GEMM(T)                                                                                      \
    cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k, const T *alpha, const T *a, int lda, \
        const T *b, int ldb, const T *beta, T *c, int ldc
#define CUDA_CPU_GEMMS(T)                                                                                              \
    cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k, const T *alpha, const T *a, int lda,          \
        long long a_stride, const T *b, int ldb, long long b_stride, const T *beta, T *c, int ldc, long long c_stride, \
        int count

#define CUDA_CPU_ROUTINES(S, s, T)                                                 \
    cublasStatus_t cublas##S##axpy(cublasHandle_t handle, CUDA_CPU_AXPY(T));       \
    cublasStatus_t cublas##S##scal(cublasHandle_t handle, CUDA_CPU_SCAL(T));       \
    cublasStatus_t cublas##S##copy(cublasHandle_t handle, CUDA_CPU_COPY(T));       \
    cublasStatus_t cublas##S##dot(cublasHandle_t handle, CUDA_CPU_DOT(T));         \
    cublasStatus_t cublas##S##nrm2(cublasHandle_t handle, CUDA_CPU_NORM(T, T));    \
    cublasStatus_t cublas##S##asum(cublasHandle_t handle, CUDA_CPU_NORM(T, T));    \
    cublasStatus_t cublasI##s##amax(cublasHandle_t handle, CUDA_CPU_NORM(T, int)); \
    cublasStatus_t cublas##S##gemv(cublasHandle_t handle, CUDA_CPU_GEMV(T));       \
    cublasStatus_t cublas##S##geam(cublasHandle_t handle, CUDA_CPU_GEAM(T));       \
    cublasStatus_t cublas##S##gemm(cublasHandle_t handle, CUDA_CPU_GEMM(T));       \
    cublasStatus_t cublas##S##gemmStridedBatched(cublasHandle_t handle, CUDA_CPU_GEMMS(T));
// NOLINTEND(bugprone-macro-parentheses)
CUDA_CPU_ROUTINES(S, s, float)
CUDA_CPU_ROUTINES(D, d, double)

#define CUDA_CPU_GEMM_EX                                                                                            \
    cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k, const void *alpha,  \
        const void *a, cudaDataType a_type, int lda, const void *b, cudaDataType b_type, int ldb, const void *beta, \
        void *c, cudaDataType c_type, int ldc
cublasStatus_t cublasGemmEx(CUDA_CPU_GEMM_EX, cublasComputeType_t sums, cublasGemmAlgo_t algorithm);

#ifdef __cplusplus
}

CUDA_CPU_INLINE cublasStatus_t cublasGemmEx(CUDA_CPU_GEMM_EX, cudaDataType sums, cublasGemmAlgo_t algorithm) {
    return cublasGemmEx(handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc,
                        sums == CUDA_R_64F   ? CUBLAS_COMPUTE_64F
                        : sums == CUDA_R_16F ? CUBLAS_COMPUTE_16F
                                             : CUBLAS_COMPUTE_32F,
                        algorithm);
}

CUDA_CPU_INLINE cublasStatus_t cublasHgemm(cublasHandle_t handle, CUDA_CPU_GEMM(half)) {
    return cublasGemmEx(handle, op_a, op_b, m, n, k, alpha, a, CUDA_R_16F, lda, b, CUDA_R_16F, ldb, beta, c, CUDA_R_16F,
                        ldc, CUBLAS_COMPUTE_16F, CUBLAS_GEMM_DEFAULT);
}
#endif
