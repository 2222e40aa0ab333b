// Adds two arrays on the GPU, times the kernel, and checks the answer. It needs no other file.
// Build: nvcc -arch=native THIS_FILE.cu -o mine
#include <stdio.h>
#include <stdlib.h>

// A CUDA call reports failure only by what it returns, so wrap every one in CHECK.
#define CHECK(call) check((call), #call, __FILE__, __LINE__)
static void check(cudaError_t error, const char *call, const char *file, int line) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "%s:%d: %s failed: %s\n", file, line, call, cudaGetErrorString(error));
    exit(EXIT_FAILURE);
}

// Each thread adds one pair.
__global__ void add(float *c, const float *a, const float *b, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];  // the last block overhangs the arrays
}

// Nearly every CUDA program takes these five steps. Returns the kernel's time in milliseconds.
static float add_on_gpu(float *c, const float *a, const float *b, size_t n) {
    size_t bytes = n * sizeof(float);

    // 1. Allocate on the GPU.
    float *gpu_a, *gpu_b, *gpu_c;
    CHECK(cudaMalloc(&gpu_a, bytes));
    CHECK(cudaMalloc(&gpu_b, bytes));
    CHECK(cudaMalloc(&gpu_c, bytes));

    // 2. Copy the inputs there.
    CHECK(cudaMemcpy(gpu_a, a, bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(gpu_b, b, bytes, cudaMemcpyHostToDevice));

    // 3. Launch enough blocks to cover n, rounding up. The first launch also loads the kernel, so it is not timed.
    unsigned threads = 256;
    unsigned blocks = (n + threads - 1) / threads;
    add<<<blocks, threads>>>(gpu_c, gpu_a, gpu_b, n);
    CHECK(cudaGetLastError());

    // A launch returns at once. To time it, put an event on each side: the GPU notes when it reaches each.
    cudaEvent_t start, stop;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    CHECK(cudaEventRecord(start));
    add<<<blocks, threads>>>(gpu_c, gpu_a, gpu_b, n);
    CHECK(cudaGetLastError());
    CHECK(cudaEventRecord(stop));
    CHECK(cudaEventSynchronize(stop));
    float ms;
    CHECK(cudaEventElapsedTime(&ms, start, stop));

    // 4. Copy the answer back.
    CHECK(cudaMemcpy(c, gpu_c, bytes, cudaMemcpyDeviceToHost));

    // 5. Free.
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(stop));
    CHECK(cudaFree(gpu_a));
    CHECK(cudaFree(gpu_b));
    CHECK(cudaFree(gpu_c));
    return ms;
}

int main(void) {
    enum { N = 1000000 };
    static float a[N], b[N], c[N];  // static, since they are too large for the stack
    for (int i = 0; i < N; i++) {
        a[i] = (float)rand() / (float)RAND_MAX;
        b[i] = (float)rand() / (float)RAND_MAX;
    }

    float ms = add_on_gpu(c, a, b, N);

    // One addition rounds alike on the CPU and the GPU. Longer arithmetic needs a tolerance in place of !=.
    for (int i = 0; i < N; i++) {
        float want = a[i] + b[i];
        if (c[i] != want) {
            fprintf(stderr, "c[%d] is %.9g, and should be %.9g\n", i, c[i], want);
            return EXIT_FAILURE;
        }
    }
    printf("All %d sums are right. The kernel took %.3f ms.\n", N, ms);
    return EXIT_SUCCESS;
}
