// What the stand-ins for cuBLAS and cuRAND share. Each call is one operation in a stream, as a copy is.
#pragma once
#include "../runtime/runtime.h"
#include "cublas_v2.h"

// A matrix in GPU memory. A vector is one column, and a number one element. Steps count elements.
struct operand {
    const char *name;  // of the parameter
    char *first;
    cudaDataType type;
    size_t rows, columns;
    ptrdiff_t row_step, column_step;
};

static inline size_t bytes_in(cudaDataType type) { return type == CUDA_R_64F ? 8 : type == CUDA_R_32F ? 4 : 2; }
static inline char *element_of(const struct operand *operand, size_t row, size_t column) {
    ptrdiff_t index = (ptrdiff_t)row * operand->row_step + (ptrdiff_t)column * operand->column_step;
    return operand->first + index * (ptrdiff_t)bytes_in(operand->type);
}

// operands.c

struct operand cpu_vector(const char *name, const void *start, cudaDataType type, size_t count, int step);
// Tells the listeners, and opens the memory. Fails the device, as a GPU's fault would, if it is not all there.
bool cpu_use_operand(const struct operation *call, const struct operand *operand, enum access_kind kind);
double cpu_load_number(const void *address, cudaDataType type);
void cpu_store_number(void *address, cudaDataType type, double value);

// algebra.c

// alpha or beta: its value, or where the device will find that.
struct factor {
    double value;
    struct operand place;
};

struct routine {
    struct operation operation;
    struct operand a, b, c;
    struct factor alpha, beta;
    enum { DOT, LENGTH, SUM_OF_SIZES, PLACE_OF_LARGEST } reduction;
};
void cpu_add_matrices(struct operation *routine);       // c = alpha a + beta b
void cpu_multiply_matrices(struct operation *routine);  // c = alpha a b + beta c
void cpu_reduce_vectors(struct operation *routine);     // c is one number, which is on the host if the call blocks

// blas_state.c

struct cublasContext {
    cudaStream_t stream;
    cublasPointerMode_t pointers;
};
