// cuBLAS's handles, statuses and copies.
#include "library.h"

const char *cublasGetStatusName(cublasStatus_t status) {
#define NAME(name, number, text) \
    case name: return #name;
    switch (status) { CUDA_CPU_BLAS_STATUSES(NAME) }
    return "<unknown>";
}

const char *cublasGetStatusString(cublasStatus_t status) {
#define TEXT(name, number, text) \
    case name: return text;
    switch (status) { CUDA_CPU_BLAS_STATUSES(TEXT) }
    return "<unknown>";
}

cublasStatus_t cublasCreate(cublasHandle_t *handle) {
    if (!handle) return CUBLAS_STATUS_INVALID_VALUE;
    if (cpu_sticky_error()) return CUBLAS_STATUS_NOT_INITIALIZED;
    *handle = cpu_remember(LIBRARY_STATE, cpu_allocate(sizeof **handle));
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    if (cpu_validate(LIBRARY_STATE, handle)) return CUBLAS_STATUS_NOT_INITIALIZED;
    cpu_wait_for_device();
    cpu_forget(LIBRARY_STATE, handle);
    free(handle);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
    if (cpu_validate(LIBRARY_STATE, handle)) return CUBLAS_STATUS_NOT_INITIALIZED;
    handle->stream = stream;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t *stream) {
    if (cpu_validate(LIBRARY_STATE, handle)) return CUBLAS_STATUS_NOT_INITIALIZED;
    if (!stream) return CUBLAS_STATUS_INVALID_VALUE;
    *stream = handle->stream;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
    if (cpu_validate(LIBRARY_STATE, handle)) return CUBLAS_STATUS_NOT_INITIALIZED;
    if (mode > CUBLAS_POINTER_MODE_DEVICE) return CUBLAS_STATUS_INVALID_VALUE;
    handle->pointers = mode;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
    if (cpu_validate(LIBRARY_STATE, handle)) return CUBLAS_STATUS_NOT_INITIALIZED;
    return mode <= CUBLAS_TF32_TENSOR_OP_MATH ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

// Each column is one of the copy's rows, and a vector is a matrix with one element in each column.
static cublasStatus_t copy_columns(struct operation call, cudaMemcpyKind kind, CUDA_CPU_MATRIX_COPY) {
    if (rows < 0 || columns < 0 || size <= 0 || from_step <= 0 || to_step <= 0) return CUBLAS_STATUS_INVALID_VALUE;
    size_t bytes = size;
    struct copy copy = {call, to, from, to_step * bytes, from_step * bytes, rows * bytes, columns};
    if (from_step == rows && to_step == rows) {
        copy.to_pitch = copy.from_pitch = copy.width *= copy.height;
        copy.height = 1;
    }
    return cpu_start_copy(copy, kind) ? CUBLAS_STATUS_MAPPING_ERROR : CUBLAS_STATUS_SUCCESS;
}

#define DEFINE_COPIES(verb, kind)                                                                                  \
    cublasStatus_t cublas##verb##Vector(CUDA_CPU_VECTOR_COPY) {                                                    \
        return copy_columns((struct operation)BLOCKING, kind, 1, n, size, from, from_step, to, to_step);           \
    }                                                                                                              \
    cublasStatus_t cublas##verb##VectorAsync(CUDA_CPU_VECTOR_COPY, cudaStream_t stream) {                          \
        return copy_columns((struct operation)IN_STREAM, kind, 1, n, size, from, from_step, to, to_step);          \
    }                                                                                                              \
    cublasStatus_t cublas##verb##Matrix(CUDA_CPU_MATRIX_COPY) {                                                    \
        return copy_columns((struct operation)BLOCKING, kind, rows, columns, size, from, from_step, to, to_step);  \
    }                                                                                                              \
    cublasStatus_t cublas##verb##MatrixAsync(CUDA_CPU_MATRIX_COPY, cudaStream_t stream) {                          \
        return copy_columns((struct operation)IN_STREAM, kind, rows, columns, size, from, from_step, to, to_step); \
    }
DEFINE_COPIES(Set, cudaMemcpyHostToDevice)
DEFINE_COPIES(Get, cudaMemcpyDeviceToHost)
