#include "sgemm.h"
// The lesson comes second.
#include "../../lessons/09_tensor_cores/main.cu"
#undef main

// cuBLAS gets the same halves, adds in float as the lesson does, and writes floats.
static void multiply_halves_with_cublas(float *c, const half *a, const half *b, size_t m, size_t n, size_t k) {
    float one = 1, zero = 0;
    check_cublas(cublasGemmEx(cublas(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, CUDA_R_16F, n, a, CUDA_R_16F, k,
                              &zero, c, CUDA_R_32F, n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
}

static void run_case(const char *name, const Gpu *gpu) {
    Size size = shape_in(name);
    if (!has_room(name, need(size), gpu)) return;
    if (gpu->architecture < 70) return (void)fprintf(stderr, "%s: skipped: no tensor cores\n", name);
    const Rung *rung = &rungs[COUNT(rungs) - 1], peer = {"cublasGemmEx", multiply_halves_with_cublas};
    Product product = random_product(size, 0);
    upload(&product);
    auto check = [&](bool ours, double *error) { return run_and_check(ours ? rung : &peer, &product, error); };
    auto ours = [&] { run_rung(rung, size); };
    auto theirs = [&] { run_rung(&peer, size); };
    race_products("09_tensor_cores", name, peer.name, rung->name, check, ours, theirs);
    free_on_gpu();
    free_product(&product);
}

int main(int argc, char **argv) {
    static const char *const cases[] = {"4096 halves", NULL};
    return run_races(argc, argv, cases, NULL, run_case);
}
