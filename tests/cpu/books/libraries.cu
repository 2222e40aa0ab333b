// cuBLAS and cuRAND. Every case also holds on a GPU. The numbers are small integers, so any order of adding is exact.
#include <cublas_v2.h>
#include <curand_kernel.h>

#include "../cases.cuh"

#define OK(call) EXPECT((call) == 0)

static cublasHandle_t new_handle() {
    cublasHandle_t handle;
    OK(cublasCreate(&handle));
    return handle;
}

template <class T>
static T *small_numbers(size_t count) {
    T *numbers = counting<T>(count);
    for (size_t i = 0; i < count; i++) numbers[i] = (T)(rand() % 7 - 3);
    return numbers;
}

CASE(vectors_with_steps) {
    cublasHandle_t handle = new_handle();
    float *x = counting<float>(6), *y = on_device<float>(3), host[] = {3, 9, 4, 9, -12}, two = 2, result;
    int place;
    OK(cublasSetVector(3, sizeof(float), host, 2, y, 1));
    EXPECT(cublasSnrm2(handle, 3, y, 1, &result) == 0 && fabsf(result - 13) < 1e-5f);
    EXPECT(cublasSasum(handle, 3, y, 1, &result) == 0 && result == 19);
    EXPECT(cublasIsamax(handle, 3, y, 1, &place) == 0 && place == 3);
    EXPECT(cublasSdot(handle, 3, x, -2, y, 1, &result) == 0 && result == 4 * 3 + 2 * 4);
    OK(cublasSaxpy(handle, 3, &two, x + 1, 2, y, 1));
    OK(cublasSscal(handle, 2, &two, y, 2));
    OK(cublasGetVector(3, sizeof(float), y, 1, host, 1));
    EXPECT(host[0] == 10 && host[1] == 10 && host[2] == -4);
    OK(cublasDestroy(handle));
}

CASE(products_of_every_shape_and_order) {
    cublasHandle_t handle = new_handle();
    for (int trial = 0; trial < 24; trial++) {
        int m = 1 + rand() % 70, n = 1 + rand() % 70, k = 1 + rand() % 140, pad = rand() % 3;
        bool flip_a = trial & 1, flip_b = trial & 2;
        int lda = (flip_a ? k : m) + pad, ldb = (flip_b ? n : k) + pad, ldc = m + pad;
        double *a = small_numbers<double>(lda * (flip_a ? m : k)), *b = small_numbers<double>(ldb * (flip_b ? k : n));
        double *c = counting<double>(ldc * n), alpha = 2, beta = trial % 3;
        OK(cublasDgemm(handle, flip_a ? CUBLAS_OP_T : CUBLAS_OP_N, flip_b ? CUBLAS_OP_T : CUBLAS_OP_N, m, n, k, &alpha,
                       a, lda, b, ldb, &beta, c, ldc));
        OK(cudaDeviceSynchronize());
        for (int at = 0; at < ldc * n; at++) {
            int i = at % ldc, j = at / ldc;
            double sum = 0;
            for (int l = 0; l < k && i < m; l++)
                sum += a[flip_a ? l + i * lda : i + l * lda] * b[flip_b ? j + l * ldb : l + j * ldb];
            EXPECT(c[at] == (i < m ? alpha * sum + beta * at : at));
        }
    }
}

CASE(an_output_is_not_read_when_beta_is_0) {
    cublasHandle_t handle = new_handle();
    float *a = counting<float>(6), *x = counting<float>(3), *y = on_device<float>(6), one = 1, zero = 0;
    OK(cublasSgemv(handle, CUBLAS_OP_N, 2, 3, &one, a, 2, x, 1, &zero, y, 1));
    EXPECT(fetch(y) == 10 && fetch(y + 1) == 13);
    OK(cublasSgemv(handle, CUBLAS_OP_T, 2, 3, &one, a, 2, x, 1, &zero, y, 2));
    EXPECT(fetch(y) == 1 && fetch(y + 2) == 3 && fetch(y + 4) == 5);
    OK(cublasSgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, 3, 2, &one, a, 2, &zero, y, 3, y, 3));
    EXPECT(fetch(y + 1) == 2 && fetch(y + 3) == 1);
    OK(cublasSgemmStridedBatched(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 2, &one, a, 1, 2, x + 1, 2, 0, &zero, y, 1, 1,
                                 3));
    EXPECT(fetch(y) == 2 && fetch(y + 2) == 14);
}

CASE(halves_are_multiplied_into_floats) {
    half *a = small_numbers<half>(16);
    float *c = on_device<float>(1), one = 1, zero = 0, want = 0;
    for (int i = 0; i < 8; i++) want += (float)a[i] * (float)a[8 + i];
    OK(cublasGemmEx(new_handle(), CUBLAS_OP_T, CUBLAS_OP_N, 1, 1, 8, &one, a, CUDA_R_16F, 8, a + 8, CUDA_R_16F, 8,
                    &zero, c, CUDA_R_32F, 1, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    EXPECT(fetch(c) == want);
}

__global__ void set(float *p, float value) { *p = value; }

CASE(calls_keep_their_place_in_a_stream_and_in_a_graph) {
    cublasHandle_t handle = new_handle();
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    float *x = counting<float>(3), *alpha = on_device<float>(1);
    OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    OK(cublasSetStream(handle, stream));
    OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    set<<<1, 1, 0, stream>>>(alpha, 3);
    OK(cublasSscal(handle, 3, alpha, x, 1));
    OK(cublasSdot(handle, 3, x, 1, x, 1, alpha));
    OK(cudaStreamEndCapture(stream, &graph));
    OK(cudaGraphInstantiate(&ready, graph));
    for (int i = 0; i < 2; i++) OK(cudaGraphLaunch(ready, stream));
    OK(cudaStreamSynchronize(stream));
    EXPECT(x[2] == 18 && fetch(alpha) == 9 * 9 + 18 * 18);
}

enum { SEQUENCES = 4096 };

__global__ void start(curandState *states) { curand_init(1234, threadIdx.x, 1, &states[threadIdx.x]); }
__global__ void draw(float *out, curandState *states) {
    curandState state = states[threadIdx.x];
    out[threadIdx.x] = curand_uniform(&state);
    states[threadIdx.x] = state;
}

CASE(kernels_draw_what_the_generator_does) {
    curandGenerator_t generator;
    curandState *states = on_device<curandState>(32);
    float *all = on_device<float>(3 * SEQUENCES), *drawn = on_device<float>(32);
    OK(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT));
    OK(curandSetPseudoRandomGeneratorSeed(generator, 1234));
    OK(curandGenerateUniform(generator, all, 3 * SEQUENCES));
    OK(curandDestroyGenerator(generator));
    start<<<1, 32>>>(states);
    for (int turn = 1; turn < 3; turn++) {
        draw<<<1, 32>>>(drawn, states);
        for (int i = 0; i < 32; i++) EXPECT(fetch(drawn + i) == fetch(all + turn * SEQUENCES + i));
    }
    EXPECT(fetch(drawn) != fetch(drawn + 1));
}
