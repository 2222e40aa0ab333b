// For clang-tidy only: see tidy.sh.
#pragma once
typedef struct cublasContext *cublasHandle_t;
typedef enum { CUBLAS_STATUS_SUCCESS } cublasStatus_t;
enum { CUBLAS_OP_N, CUBLAS_POINTER_MODE_DEVICE, CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT };
const char *cublasGetStatusString(cublasStatus_t status);
cublasStatus_t cublasCreate(cublasHandle_t *handle);
cublasStatus_t cublasSetPointerMode(...), cublasDdot(...), cublasSgemm(...), cublasGemmEx(...);
