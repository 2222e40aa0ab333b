// Lesson 02: run a function on the GPU. Each part returns whether it went as it should.
// Build: nvcc lessons/02_hello/main.cu -o hello      Run: ./hello
#include "../../common/lesson.h"

// __global__ makes this a kernel: the CPU starts it, and many GPU threads each run it once.
__global__ void hello(void) { printf("GPU[B%u.T%u]: Hello CUDA\n", blockIdx.x, threadIdx.x); }

static bool say_hello(void) {
    hello<<<4, 8>>>();               // 4 blocks of 8 threads. This only queues the kernel, and returns at once.
    CHECK(cudaGetLastError());       // Was the launch accepted?
    CHECK(cudaDeviceSynchronize());  // Wait for the kernel. Its lines reach the screen only now.
    printf("CPU: Hello world!\n");
    return true;
}

// Blocks and grids can have two or three dimensions, which suits images and matrices.
__global__ void hello_2d(void) {
    unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
    printf("block (%u,%u) thread (%u,%u) has row %u, column %u\n", blockIdx.x, blockIdx.y, threadIdx.x, threadIdx.y,
           row, column);
}

static bool say_hello_2d(void) {
    dim3 grid(2, 2), block(2, 1);  // x comes first: 4 columns and 2 rows in all
    hello_2d<<<grid, block>>>();
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return true;
}

// A kernel returns void. It leaves its answer in the GPU's memory, and the CPU copies it from there.
__global__ void add(int a, int b, int *sum) { *sum = a + b; }

static bool add_one_and_two(void) {
    int sum, *gpu_sum;
    CHECK(cudaMalloc(&gpu_sum, sizeof sum));
    add<<<1, 1>>>(1, 2, gpu_sum);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(&sum, gpu_sum, sizeof sum, cudaMemcpyDeviceToHost));  // waits for the kernel first
    CHECK(cudaFree(gpu_sum));
    printf("The GPU says 1 + 2 = %d\n", sum);
    return sum == 3;
}

// A launch that breaks a limit does nothing and prints nothing. Only asking shows it.
static bool launch_badly(void) {
    hello<<<1, 2048>>>();
    cudaError_t error = cudaGetLastError();  // this also clears the error, so the program can go on
    printf("hello<<<1, 2048>>>() was refused with %s: %s.\n", cudaGetErrorName(error), cudaGetErrorString(error));
    printf("A block holds at most 1024 threads. For 2048 of them, launch <<<2, 1024>>>.\n");
    // CUDA 12 and earlier call this mistake an invalid configuration, and CUDA 13 an invalid value.
    if (error != cudaErrorInvalidConfiguration && error != cudaErrorInvalidValue) CHECK(error);
    return error != cudaSuccess;
}

// Something that takes a while: one thread, in a long loop.
__global__ void dawdle(float *answer, int turns) {
    float x = 0;
    for (int i = 0; i < turns; i++) x = 0.5f * x + 1;
    *answer = x;
}

// An event is a mark in the GPU's queue. The GPU notes the time as it passes each one.
static bool time_a_kernel(void) {
    float *gpu_answer;
    CHECK(cudaMalloc(&gpu_answer, sizeof(float)));
    dawdle<<<1, 1>>>(gpu_answer, 1);  // a warm-up: a kernel's first launch also loads it onto the GPU
    CHECK(cudaGetLastError());

    cudaEvent_t start, stop;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    CHECK(cudaEventRecord(start));
    double before = host_clock_ms();
    dawdle<<<1, 1>>>(gpu_answer, 1000000);
    double after = host_clock_ms();
    CHECK(cudaGetLastError());
    CHECK(cudaEventRecord(stop));
    CHECK(cudaEventSynchronize(stop));  // wait until the GPU has passed the second mark

    float ms;
    CHECK(cudaEventElapsedTime(&ms, start, stop));
    printf("By the host's clock, the launch took %.3f ms. By events, the kernel took %.3f ms.\n", after - before, ms);
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(stop));
    CHECK(cudaFree(gpu_answer));
    return true;
}

// Each thread squares one number.
__global__ void square(int *numbers, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) numbers[i] *= numbers[i];  // the last block overhangs the array
}

// Nearly every CUDA program takes these five steps.
static void square_on_gpu(int *numbers, int n) {
    size_t bytes = n * sizeof(int);

    // 1. Allocate on the GPU.
    int *gpu_numbers;
    CHECK(cudaMalloc(&gpu_numbers, bytes));

    // 2. Copy the input there.
    CHECK(cudaMemcpy(gpu_numbers, numbers, bytes, cudaMemcpyHostToDevice));

    // 3. Launch enough blocks to cover n, rounding up.
    int threads = 256;
    int blocks = (n + threads - 1) / threads;
    square<<<blocks, threads>>>(gpu_numbers, n);
    CHECK(cudaGetLastError());

    // 4. Copy the answer back. This waits for the kernel.
    CHECK(cudaMemcpy(numbers, gpu_numbers, bytes, cudaMemcpyDeviceToHost));

    // 5. Free.
    CHECK(cudaFree(gpu_numbers));
}

static bool square_a_thousand(void) {
    enum { N = 1000 };
    int numbers[N], right = 0;
    for (int i = 0; i < N; i++) numbers[i] = i;
    square_on_gpu(numbers, N);
    for (int i = 0; i < N; i++) right += numbers[i] == i * i;
    printf("The squares are %d, %d, %d, ... %d. Of %d, %d are right.\n", numbers[0], numbers[1], numbers[2],
           numbers[N - 1], N, right);
    return right == N;
}

// ---- The harness: it reads the options, and calls the functions above. There is no more CUDA to learn here.

static const struct {
    const char *name;
    bool (*run)(void);
} rungs[] = {
    {"hello", say_hello},         {"two-dimensions", say_hello_2d}, {"add", add_one_and_two},
    {"bad-launch", launch_badly}, {"events", time_a_kernel},        {"five-steps", square_a_thousand},
};

int main(int argc, char **argv) {
    Lesson lesson = {"02_hello", "run a function on the GPU", NAMES_OF(rungs)};
    Run run = read_options(&lesson, argc, argv);
    start_lesson(&run);
    for (size_t r = 0; r < COUNT(rungs); r++) {
        if (!wanted(&run, rungs[r].name)) continue;
        double start = host_clock_ms();
        Verdict verdict = rungs[r].run() ? right_with(NAN) : wrong_with(NAN, "it did not do what it should");
        report_demonstration(&run, rungs[r].name, verdict, host_clock_ms() - start);
    }
    return finish_lesson(&run);
}
