// cuBLAS's routines. Each checks its arguments, describes its operands, and queues one of algebra.c's operations.
#include "library.h"

struct call {
    cublasHandle_t handle;
    const char *name, *site;
    cudaDataType type;
};

static struct operand vector(struct call call, const char *name, const void *start, int count, int step) {
    return cpu_vector(name, start, call.type, count > 0 ? count : 0, step);
}

// `rows` and `columns` are those of op(matrix).
static struct operand matrix(const char *name, const void *start, cudaDataType type, cublasOperation_t op, int rows,
                             int columns, int leading) {
    bool is_plain = op == CUBLAS_OP_N;
    return (struct operand){name, (char *)start, type, rows, columns, is_plain ? 1 : leading, is_plain ? leading : 1};
}

// As cuBLAS does, this says so even to a program that ignores the status.
static cublasStatus_t refuse(struct call call, char *rule) {
    cpu_report(call.site, "argument that cuBLAS refuses", rule);
    free(rule);
    return CUBLAS_STATUS_INVALID_VALUE;
}

static cublasStatus_t check_matrix(struct call call, const char *name, cublasOperation_t op, int rows, int columns,
                                   int leading) {
    if (op > CUBLAS_OP_C || rows < 0 || columns < 0)
        return refuse(call,
                      cpu_format("%s is given a negative size, or an unknown CUBLAS_OP, for `%s`.", call.name, name));
    int stored_rows = op == CUBLAS_OP_N ? rows : columns;
    if (leading >= stored_rows && leading > 0) return CUBLAS_STATUS_SUCCESS;
    return refuse(
        call,
        cpu_format(
            "%s is told that each column of `%s` has %d elements, but that they start %d apart.\n"
            "To cuBLAS, a matrix lies column by column. For matrices that lie row by row, swap A and B, and m and n.",
            call.name, name, stored_rows, leading));
}

static cublasStatus_t take_factor(struct call call, struct factor *factor, const char *name, const void *pointer) {
    if (!pointer) return CUBLAS_STATUS_SUCCESS;
    if (call.handle->pointers == CUBLAS_POINTER_MODE_DEVICE) {
        factor->place = vector(call, name, pointer, 1, 1);
    } else if (on_device(cpu_find_region(pointer))) {
        return refuse(call,
                      cpu_format("%s wants `%s` on the host.\nPass a variable's address, or call cublasSetPointerMode.",
                                 call.name, name));
    } else {
        factor->value = cpu_load_number(pointer, call.type);
    }
    return CUBLAS_STATUS_SUCCESS;
}

#define RETURN_IF_REFUSED(step)         \
    do {                                \
        cublasStatus_t status = (step); \
        if (status) return status;      \
    } while (0)

static cublasStatus_t check_handle(struct call call) {
    if (cpu_sticky_error()) return CUBLAS_STATUS_EXECUTION_FAILED;
    return cpu_validate(LIBRARY_STATE, call.handle) ? CUBLAS_STATUS_NOT_INITIALIZED : CUBLAS_STATUS_SUCCESS;
}

// Where `alpha` or `beta` is null, the routine's own value stands.
static cublasStatus_t submit(struct call call, struct routine routine, const void *alpha, const void *beta) {
    struct operation *operation = &routine.operation;
    RETURN_IF_REFUSED(check_handle(call));
    RETURN_IF_REFUSED(take_factor(call, &routine.alpha, "alpha", alpha));
    RETURN_IF_REFUSED(take_factor(call, &routine.beta, "beta", beta));
    *operation = (struct operation){operation->run, call.handle->stream, call.name, call.site, .is_library_call = true};
    operation->blocking = operation->run == cpu_reduce_vectors && call.handle->pointers == CUBLAS_POINTER_MODE_HOST &&
                          !on_device(cpu_find_region(routine.c.first));
    if (cpu_resolve_stream(&operation->stream) ||
        (operation->blocking && cpu_refuse_in_capture(operation->stream, call.name)))
        return CUBLAS_STATUS_EXECUTION_FAILED;
    uint64_t ticket = cpu_submit(operation, sizeof routine);
    return operation->blocking && cpu_synchronize(ticket) ? CUBLAS_STATUS_EXECUTION_FAILED : CUBLAS_STATUS_SUCCESS;
}

// y = alpha x + beta y, where a null alpha is 1
static cublasStatus_t combine(struct call call, CUDA_CPU_AXPY(void), double beta) {
    struct operand out = vector(call, "y", y, n, incy);
    return submit(call, (struct routine){{cpu_add_matrices}, vector(call, "x", x, n, incx), out, out, {1}, {beta}},
                  alpha, NULL);
}

static cublasStatus_t reduce(struct call call, int reduction, CUDA_CPU_DOT(void)) {
    if (!result) return CUBLAS_STATUS_INVALID_VALUE;
    if (reduction != DOT && incx <= 0) n = 0;
    struct routine routine = {{cpu_reduce_vectors},
                              vector(call, "x", x, n, incx),
                              vector(call, "y", y, reduction == DOT ? n : 0, incy),
                              vector(call, "result", result, 1, 1),
                              .reduction = reduction};
    if (reduction == PLACE_OF_LARGEST) routine.c.type = CUDA_R_32F;  // an int's size
    return submit(call, routine, NULL, NULL);
}

static cublasStatus_t gemv(struct call call, CUDA_CPU_GEMV(void)) {
    int rows = op == CUBLAS_OP_N ? m : n, columns = op == CUBLAS_OP_N ? n : m;
    RETURN_IF_REFUSED(check_matrix(call, "A", op, rows, columns, lda));
    if (!incx || !incy || !alpha || !beta)
        return refuse(call, cpu_format("%s is given a step of 0, or a null factor.", call.name));
    struct routine routine = {{cpu_multiply_matrices},
                              matrix("A", a, call.type, op, rows, columns, lda),
                              vector(call, "x", x, columns, incx),
                              vector(call, "y", y, columns ? rows : 0, incy)};
    return submit(call, routine, alpha, beta);
}

static cublasStatus_t geam(struct call call, CUDA_CPU_GEAM(void)) {
    RETURN_IF_REFUSED(check_matrix(call, "A", op_a, m, n, lda));
    RETURN_IF_REFUSED(check_matrix(call, "B", op_b, m, n, ldb));
    RETURN_IF_REFUSED(check_matrix(call, "C", CUBLAS_OP_N, m, n, ldc));
    if ((a == c && (op_a || lda != ldc)) || (b == c && (op_b || ldb != ldc)))
        return refuse(call, cpu_format("%s cannot transpose a matrix in place.\nGive C memory of its own.", call.name));
    struct routine routine = {{cpu_add_matrices},
                              matrix("A", a, call.type, op_a, m, n, lda),
                              matrix("B", b, call.type, op_b, m, n, ldb),
                              matrix("C", c, call.type, CUBLAS_OP_N, m, n, ldc)};
    return submit(call, routine, alpha, beta);
}

// The call's type is that of alpha and beta.
static cublasStatus_t gemm(struct call call, cudaDataType in, cudaDataType out, CUDA_CPU_GEMMS(void)) {
    RETURN_IF_REFUSED(check_matrix(call, "A", op_a, m, k, lda));
    RETURN_IF_REFUSED(check_matrix(call, "B", op_b, k, n, ldb));
    RETURN_IF_REFUSED(check_matrix(call, "C", CUBLAS_OP_N, m, n, ldc));
    if (count < 0 || !alpha || !beta)
        return refuse(call, cpu_format("%s is given a negative count, or a null factor.", call.name));
    struct routine routine = {{cpu_multiply_matrices},
                              matrix("A", a, in, op_a, m, k, lda),
                              matrix("B", b, in, op_b, k, n, ldb),
                              matrix("C", c, out, CUBLAS_OP_N, m, n, ldc)};
    for (int i = 0; i < count; i++) {
        RETURN_IF_REFUSED(submit(call, routine, alpha, beta));
        routine.a.first += a_stride * (ptrdiff_t)bytes_in(in);
        routine.b.first += b_stride * (ptrdiff_t)bytes_in(in);
        routine.c.first += c_stride * (ptrdiff_t)bytes_in(out);
    }
    return CUBLAS_STATUS_SUCCESS;
}

#define CALL(type) ((struct call){handle, __func__, CALL_SITE, type})

cublasStatus_t cublasGemmEx(CUDA_CPU_GEMM_EX, cublasComputeType_t sums, cublasGemmAlgo_t algorithm) {
    (void)algorithm;
    cudaDataType type = sums == CUBLAS_COMPUTE_64F ? CUDA_R_64F : sums == CUBLAS_COMPUTE_16F ? CUDA_R_16F : CUDA_R_32F;
    bool is_known = type == CUDA_R_32F ? a_type != CUDA_R_64F && (c_type == a_type || c_type == type)
                                       : a_type == type && c_type == type;
    if (a_type != b_type || !is_known) return CUBLAS_STATUS_NOT_SUPPORTED;
    return gemm(CALL(type), a_type, c_type, op_a, op_b, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, 0, 1);
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define DEFINE(name, parameters, body) \
    cublasStatus_t cublas##name(cublasHandle_t handle, parameters) { return body; }
#define DEFINE_ROUTINES(S, s, T, type)                                                                                \
    DEFINE(S##axpy, CUDA_CPU_AXPY(T), combine(CALL(type), n, alpha, x, incx, y, incy, 1))                             \
    DEFINE(S##scal, CUDA_CPU_SCAL(T), combine(CALL(type), incx > 0 ? n : 0, alpha, x, incx, x, incx, 0))              \
    DEFINE(S##copy, CUDA_CPU_COPY(T), combine(CALL(type), n, NULL, x, incx, y, incy, 0))                              \
    DEFINE(S##dot, CUDA_CPU_DOT(T), reduce(CALL(type), DOT, n, x, incx, y, incy, result))                             \
    DEFINE(S##nrm2, CUDA_CPU_NORM(T, T), reduce(CALL(type), LENGTH, n, x, incx, NULL, 0, result))                     \
    DEFINE(S##asum, CUDA_CPU_NORM(T, T), reduce(CALL(type), SUM_OF_SIZES, n, x, incx, NULL, 0, result))               \
    DEFINE(I##s##amax, CUDA_CPU_NORM(T, int), reduce(CALL(type), PLACE_OF_LARGEST, n, x, incx, NULL, 0, result))      \
    DEFINE(S##gemv, CUDA_CPU_GEMV(T), gemv(CALL(type), op, m, n, alpha, a, lda, x, incx, beta, y, incy))              \
    DEFINE(S##geam, CUDA_CPU_GEAM(T), geam(CALL(type), op_a, op_b, m, n, alpha, a, lda, beta, b, ldb, c, ldc))        \
    DEFINE(S##gemm, CUDA_CPU_GEMM(T),                                                                                 \
           gemm(CALL(type), type, type, op_a, op_b, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, 0, 1))        \
    DEFINE(S##gemmStridedBatched, CUDA_CPU_GEMMS(T),                                                                  \
           gemm(CALL(type), type, type, op_a, op_b, m, n, k, alpha, a, lda, a_stride, b, ldb, b_stride, beta, c, ldc, \
                c_stride, count))
// NOLINTEND(bugprone-macro-parentheses)
DEFINE_ROUTINES(S, s, float, CUDA_R_32F)
DEFINE_ROUTINES(D, d, double, CUDA_R_64F)
