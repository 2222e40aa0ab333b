// Lesson 06's dot product with Thrust, and lesson 08's matrix product with cuBLAS.
//
//   nvcc main.cu -lcublas -o libraries
#include <cublas_v2.h>
#include <stdio.h>
#include <thrust/device_ptr.h>
#include <thrust/inner_product.h>

static void require(bool is_true, const char *what) {
    if (is_true) return;
    fprintf(stderr, "Failed: %s\n", what);
    exit(1);
}
// CUDA and cuBLAS both return 0 for success.
#define CHECK(call) require((call) == 0, #call)

// Thrust takes a plain pointer for the host's. A device_ptr tells it to work on the GPU.
static float dot(const float *gpu_x, const float *gpu_y, size_t n) {
    thrust::device_ptr<const float> x(gpu_x), y(gpu_y);
    return thrust::inner_product(x, x + n, y, 0.0f);  // with a plain 0, it would add up integers
}

// C = A B. A is m x k and B is k x n, and all three lie row by row.
// cuBLAS reads a matrix column by column, so it sees each of ours transposed. Asked for B A, it makes C's transpose.
static void multiply(cublasHandle_t cublas, float *gpu_c, const float *gpu_a, const float *gpu_b, int m, int n, int k) {
    float one = 1, zero = 0;  // it works out C = one * A B + zero * C
    CHECK(cublasSgemm(cublas, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, gpu_b, n, gpu_a, k, &zero, gpu_c, n));
}

// The trap: the same call with A first. No error comes, and the answer is wrong.
static void multiply_wrongly(cublasHandle_t cublas, float *gpu_c, const float *gpu_a, const float *gpu_b, int m, int n,
                             int k) {
    float one = 1, zero = 0;
    CHECK(cublasSgemm(cublas, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &one, gpu_a, m, gpu_b, k, &zero, gpu_c, m));
}

enum { M = 2, N = 2, K = 3 };

static void show(const char *title, const float *gpu_c) {
    float c[M][N];
    CHECK(cudaMemcpy(c, gpu_c, sizeof c, cudaMemcpyDeviceToHost));  // this waits for cuBLAS, as it would for a kernel
    printf("%-8s %3g %3g / %3g %3g\n", title, c[0][0], c[0][1], c[1][0], c[1][1]);
}

int main(void) {
    float a[M][K] = {{1, 2, 3}, {4, 5, 6}}, b[K][N] = {{7, 8}, {9, 10}, {11, 12}}, *gpu_a, *gpu_b, *gpu_c;
    CHECK(cudaMalloc(&gpu_a, sizeof a));
    CHECK(cudaMalloc(&gpu_b, sizeof b));
    CHECK(cudaMalloc(&gpu_c, M * N * sizeof(float)));
    CHECK(cudaMemcpy(gpu_a, a, sizeof a, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(gpu_b, b, sizeof b, cudaMemcpyHostToDevice));

    printf("A's two rows have a dot product of %g\n", dot(gpu_a, gpu_a + K, K));

    cublasHandle_t cublas;
    CHECK(cublasCreate(&cublas));
    multiply(cublas, gpu_c, gpu_a, gpu_b, M, N, K);
    show("B first:", gpu_c);
    multiply_wrongly(cublas, gpu_c, gpu_a, gpu_b, M, N, K);
    show("A first:", gpu_c);

    CHECK(cublasDestroy(cublas));
    CHECK(cudaFree(gpu_a));
    CHECK(cudaFree(gpu_b));
    CHECK(cudaFree(gpu_c));
    return 0;
}
