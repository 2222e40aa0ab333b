// Lesson 06: the dot product, x[0]*y[0] + x[1]*y[1] + ... Many threads must agree on one number.
// Build: nvcc lessons/06_dot/main.cu -o dot      Run: ./dot --size 128M
#include <float.h>

#include "../../common/lesson.h"

enum { BLOCK = 512, WARP = 32 };

static void dot_on_cpu(double *total, const double *x, const double *y, size_t n) {
    double sum = 0;
    for (size_t i = 0; i < n; i++) sum += x[i] * y[i];
    *total = sum;
}

// An atomic addition: no other thread can come between its read and its write. GPUs before Pascal (2016) have none for
// doubles. But any atomic operation can be made from atomicCAS, which stores only if the old value is still there.
__device__ void add_by_compare_and_swap(double *total, double amount) {
    unsigned long long *bits = (unsigned long long *)total, guess, found = 0;  // a wrong guess just costs one turn
    do {
        guess = found;
        found = atomicCAS(bits, guess, __double_as_longlong(__longlong_as_double(guess) + amount));
    } while (found != guess);  // comparing bits, not doubles: a NaN is never equal to itself
}

__device__ void add_atomically(double *total, double amount) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600  // nvcc is compiling for such an old GPU
    add_by_compare_and_swap(total, amount);
#else
    atomicAdd(total, amount);
#endif
}

// Every thread adds its product straight to the total.
__global__ void dot_atomic_each(double *total, const double *x, const double *y, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) add_atomically(total, x[i] * y[i]);
}

static void launch_atomic_each(double *total, const double *x, const double *y, size_t n) {
    CHECK(cudaMemsetAsync(total, 0, sizeof(double)));
    dot_atomic_each<<<blocks_for(n, BLOCK), BLOCK>>>(total, x, y, n);
    CHECK(cudaGetLastError());
}

// A block first adds its own products, in shared memory: neighbours in pairs, then pairs of pairs, and so on.
__global__ void dot_divergent_tree(double *total, const double *x, const double *y, size_t n) {
    __shared__ double sums[BLOCK];
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    sums[threadIdx.x] = i < n ? x[i] * y[i] : 0;
    for (unsigned apart = 1; apart < blockDim.x; apart *= 2) {
        __syncthreads();  // nobody reads this step's inputs until everybody has written them
        if (threadIdx.x % (2 * apart) == 0) sums[threadIdx.x] += sums[threadIdx.x + apart];
    }
    if (threadIdx.x == 0) add_atomically(total, sums[0]);
}

static void launch_divergent_tree(double *total, const double *x, const double *y, size_t n) {
    CHECK(cudaMemsetAsync(total, 0, sizeof(double)));
    dot_divergent_tree<<<blocks_for(n, BLOCK), BLOCK>>>(total, x, y, n);
    CHECK(cudaGetLastError());
}

// The same additions, but the threads that still have work are neighbours, so they fill whole warps. All the block's
// threads must call this, and thread 0 gets the total.
__device__ double block_sum_by_tree(double mine) {
    __shared__ double sums[BLOCK];
    sums[threadIdx.x] = mine;
    for (unsigned half = BLOCK / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    return threadIdx.x == 0 ? sums[0] : 0;
}

__global__ void dot_halving_tree(double *total, const double *x, const double *y, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    double sum = block_sum_by_tree(i < n ? x[i] * y[i] : 0);
    if (threadIdx.x == 0) add_atomically(total, sum);
}

static void launch_halving_tree(double *total, const double *x, const double *y, size_t n) {
    CHECK(cudaMemsetAsync(total, 0, sizeof(double)));
    dot_halving_tree<<<blocks_for(n, BLOCK), BLOCK>>>(total, x, y, n);
    CHECK(cudaGetLastError());
}

// Before the tree, each thread adds up many products in a register, with a grid-stride loop.
__device__ double thread_sum(const double *x, const double *y, size_t n) {
    double sum = 0;
    size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) sum += x[i] * y[i];
    return sum;
}

__global__ void dot_atomic(double *total, const double *x, const double *y, size_t n) {
    double sum = block_sum_by_tree(thread_sum(x, y, n));
    if (threadIdx.x == 0) add_atomically(total, sum);
}

// As many blocks as the GPU holds at once, and room in device memory for a sum from each. open_scratch sets both.
enum { MOST_BLOCKS = 2048 };
static size_t full_grid;
static double *partials;

static unsigned grid_for(size_t n) { return smaller(blocks_for(n, BLOCK), full_grid); }

static void launch_atomic(double *total, const double *x, const double *y, size_t n) {
    CHECK(cudaMemsetAsync(total, 0, sizeof(double)));
    dot_atomic<<<grid_for(n), BLOCK>>>(total, x, y, n);
    CHECK(cudaGetLastError());
}

// ---- Other ways to finish. The first two are atomic as well.

__global__ void dot_compare_and_swap(double *total, const double *x, const double *y, size_t n) {
    double sum = block_sum_by_tree(thread_sum(x, y, n));
    if (threadIdx.x == 0) add_by_compare_and_swap(total, sum);
}

static void launch_compare_and_swap(double *total, const double *x, const double *y, size_t n) {
    CHECK(cudaMemsetAsync(total, 0, sizeof(double)));
    dot_compare_and_swap<<<grid_for(n), BLOCK>>>(total, x, y, n);
    CHECK(cudaGetLastError());
}

// A warp's 32 threads can read each other's registers, with no shared memory and no barrier. Lane 0 gets the total.
__device__ double warp_sum(double sum) {
    for (int half = WARP / 2; half > 0; half /= 2) sum += __shfl_down_sync(0xffffffff, sum, half);
    return sum;
}

// One barrier in place of nine. Thread 0 gets the total.
__device__ double block_sum_by_shuffles(double mine) {
    __shared__ double warp_sums[BLOCK / WARP];
    unsigned warp = threadIdx.x / WARP, lane = threadIdx.x % WARP;
    double sum = warp_sum(mine);
    if (lane == 0) warp_sums[warp] = sum;
    __syncthreads();
    if (warp > 0) return 0;
    return warp_sum(lane < BLOCK / WARP ? warp_sums[lane] : 0);
}

__global__ void dot_shuffles(double *total, const double *x, const double *y, size_t n) {
    double sum = block_sum_by_shuffles(thread_sum(x, y, n));
    if (threadIdx.x == 0) add_atomically(total, sum);
}

static void launch_shuffles(double *total, const double *x, const double *y, size_t n) {
    CHECK(cudaMemsetAsync(total, 0, sizeof(double)));
    dot_shuffles<<<grid_for(n), BLOCK>>>(total, x, y, n);
    CHECK(cudaGetLastError());
}

// With no atomics, each block stores its sum, and someone else must add those.
__global__ void dot_to_partials(double *partials, const double *x, const double *y, size_t n) {
    double sum = block_sum_by_shuffles(thread_sum(x, y, n));
    if (threadIdx.x == 0) partials[blockIdx.x] = sum;
}

// The simplest someone is the CPU. Here alone, `total` is in the host's memory.
static void finish_on_host(double *total, const double *x, const double *y, size_t n) {
    unsigned blocks = grid_for(n);
    dot_to_partials<<<blocks, BLOCK>>>(partials, x, y, n);
    CHECK(cudaGetLastError());
    double host_partials[MOST_BLOCKS];
    CHECK(cudaMemcpy(host_partials, partials, blocks * sizeof(double), cudaMemcpyDeviceToHost));
    *total = 0;
    for (unsigned b = 0; b < blocks; b++) *total += host_partials[b];
}

// Or a second launch, of one block: it starts only when the first has ended.
__global__ void add_partials(double *total, const double *partials, unsigned count) {
    double sum = 0;
    for (unsigned b = threadIdx.x; b < count; b += blockDim.x) sum += partials[b];
    sum = block_sum_by_shuffles(sum);
    if (threadIdx.x == 0) *total = sum;
}

static void finish_in_second_pass(double *total, const double *x, const double *y, size_t n) {
    unsigned blocks = grid_for(n);
    dot_to_partials<<<blocks, BLOCK>>>(partials, x, y, n);
    CHECK(cudaGetLastError());
    add_partials<<<1, BLOCK>>>(total, partials, blocks);
    CHECK(cudaGetLastError());
}

// thread_sum with 16-byte loads, as in lesson 05.
__device__ double thread_sum_wide(const double *x, const double *y, size_t n) {
    size_t first = (size_t)blockIdx.x * BLOCK + threadIdx.x, stride = (size_t)gridDim.x * BLOCK;
    double sum = 0;
    if (first == 0 && n % 2 == 1) sum = x[n - 1] * y[n - 1];  // the odd one out
    for (size_t i = first; i < n / 2; i += stride) {
        double2 a = ((const double2 *)x)[i], b = ((const double2 *)y)[i];
        sum += a.x * b.x + a.y * b.y;
    }
    return sum;
}

// Each block posts its sum to a mailbox of its own, and the last block collects them in a fixed order: one launch, and
// one answer every time. A mailbox holds a double's bits, or all ones if it is empty. As a double, that is a NaN.
typedef unsigned long long Mailbox;
static Mailbox *mailboxes;  // device memory
#define EMPTY 0xffffffffffffffffull

__device__ void post(Mailbox *box, double sum) {
    Mailbox bits = __double_as_longlong(sum);
    atomicExch(box, bits == EMPTY ? EMPTY - 1 : bits);  // should the sum be that very NaN, post another
}

// Waiting for another block is safe only because those blocks wait for nobody. This leaves the box empty for next time.
__device__ double collect(Mailbox *box) {
    Mailbox bits = EMPTY;
    while (bits == EMPTY) bits = atomicExch(box, EMPTY);
    return __longlong_as_double(bits);
}

__global__ void dot_one_launch(double *total, Mailbox *boxes, const double *x, const double *y, size_t n) {
    double sum = block_sum_by_shuffles(thread_sum_wide(x, y, n));
    if (gridDim.x > 1) {
        if (threadIdx.x == 0) post(&boxes[blockIdx.x], sum);
        if (blockIdx.x != gridDim.x - 1) return;
        __syncthreads();  // block_sum_by_shuffles is about to use its shared memory again
        sum = 0;
        for (unsigned b = threadIdx.x; b < gridDim.x; b += BLOCK) sum += collect(&boxes[b]);
        sum = block_sum_by_shuffles(sum);
    }
    if (threadIdx.x == 0) *total = sum;
}

static void finish_in_one_launch(double *total, const double *x, const double *y, size_t n) {
    unsigned blocks = grid_for(n / 4);  // at least four elements for each thread
    if (n <= 8 * BLOCK) blocks = 1;     // a lone block has nobody to wait for
    dot_one_launch<<<blocks, BLOCK>>>(total, mailboxes, x, y, n);
    CHECK(cudaGetLastError());
}

static void open_scratch(int device) {
    cudaDeviceProp gpu;
    CHECK(cudaGetDeviceProperties(&gpu, device));
    full_grid = smaller(gpu.multiProcessorCount * (gpu.maxThreadsPerMultiProcessor / BLOCK), MOST_BLOCKS);
    CHECK(cudaMalloc(&partials, MOST_BLOCKS * sizeof(double)));
    CHECK(cudaMalloc(&mailboxes, MOST_BLOCKS * sizeof(Mailbox)));
    CHECK(cudaMemset(mailboxes, 0xff, MOST_BLOCKS * sizeof(Mailbox)));  // all EMPTY
}

static void close_scratch(void) {
    CHECK(cudaFree(partials));
    CHECK(cudaFree(mailboxes));
}

// ---- The harness: it checks each rung, times it, and prints the table.

typedef struct {
    const char *name;
    Place place;
    void (*dot)(double *total, const double *x, const double *y, size_t n);
} Rung;

static const Rung rungs[] = {
    {"cpu", ON_HOST, dot_on_cpu},
    {"atomic-each", ON_DEVICE, launch_atomic_each},
    {"divergent-tree", ON_DEVICE, launch_divergent_tree},
    {"halving-tree", ON_DEVICE, launch_halving_tree},
    {"atomic", ON_DEVICE, launch_atomic},
    {"atomic-cas", ON_DEVICE, launch_compare_and_swap},
    {"shuffles", ON_DEVICE, launch_shuffles},
    {"host-sum", WITH_COPIES, finish_on_host},
    {"second-pass", ON_DEVICE, finish_in_second_pass},
    {"one-launch", ON_DEVICE, finish_in_one_launch},
};
static const Rung *const first_way_to_finish = &rungs[4];

typedef struct {
    double sum, magnitude;  // of the products, and of their absolute values
} Reference;

// Neumaier's summation keeps what each addition rounds away, so the sum is good to its last digit or so.
static Reference reference_dot(const double *x, const double *y, size_t n) {
    double sum = 0, lost = 0, magnitude = 0;
    for (size_t i = 0; i < n; i++) {
        double product = x[i] * y[i], next = sum + product;
        lost += fabs(sum) >= fabs(product) ? (sum - next) + product : (product - next) + sum;
        sum = next;
        magnitude += fabs(product);
    }
    return Reference{sum + lost, magnitude};
}

enum { HARMONIC, RANDOM };
static const char *const data_kinds[] = {"harmonic", "random", NULL};

static double *make_vector(size_t n, int kind, uint64_t seed) {
    double *vector = (double *)host_bytes(n * sizeof(double));
    for (size_t i = 0; i < n; i++) vector[i] = kind == RANDOM ? random_number(seed, i) : 1.0 / (1 + i % 1024);
    return vector;
}

typedef struct {
    double *x, *y, *gpu_x, *gpu_y, *gpu_total;
    size_t n;
    Reference want;
} Vectors;

static Vectors open_vectors(size_t n, int kind) {
    Vectors v = {make_vector(n, kind, 1), make_vector(n, kind, 2)};
    v.n = n;
    v.want = reference_dot(v.x, v.y, n);
    CHECK(cudaMalloc(&v.gpu_x, n * sizeof(double)));
    CHECK(cudaMalloc(&v.gpu_y, n * sizeof(double)));
    CHECK(cudaMalloc(&v.gpu_total, sizeof(double)));
    CHECK(cudaMemcpy(v.gpu_x, v.x, n * sizeof(double), cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(v.gpu_y, v.y, n * sizeof(double), cudaMemcpyHostToDevice));
    return v;
}

static void close_vectors(const Vectors *v) {
    free(v->x);
    free(v->y);
    CHECK(cudaFree(v->gpu_x));
    CHECK(cudaFree(v->gpu_y));
    CHECK(cudaFree(v->gpu_total));
}

static void run_rung(const Rung *rung, const Vectors *v, double *host_total) {
    if (rung->place == ON_HOST) return rung->dot(host_total, v->x, v->y, v->n);
    rung->dot(rung->place == ON_DEVICE ? v->gpu_total : host_total, v->gpu_x, v->gpu_y, v->n);
}

static Verdict run_and_check(const Rung *rung, const Vectors *v) {
    double total = NAN;
    CHECK(cudaMemset(partials, POISON, MOST_BLOCKS * sizeof(double)));
    CHECK(cudaMemset(v->gpu_total, POISON, sizeof(double)));
    run_rung(rung, v, &total);
    if (rung->place == ON_DEVICE) CHECK(cudaMemcpy(&total, v->gpu_total, sizeof total, cudaMemcpyDeviceToHost));

    // Each addition that a product passes through can be off by a rounding. Two rungs make one chain of n additions.
    // In the others, the longest runs through a thread's loop, a block's tree and the blocks.
    bool one_chain = rung->dot == dot_on_cpu || rung->dot == launch_atomic_each;
    size_t chain = one_chain ? v->n : smaller(v->n, v->n / BLOCK + 32 + MOST_BLOCKS);
    return check_number(total, v->want.sum, (chain + 2) * DBL_EPSILON * v->want.magnitude);
}

static void climb(Run *run, const Rung *first) {
    cudaFuncAttributes build;
    CHECK(cudaFuncGetAttributes(&build, dot_atomic_each));
    Vectors v = open_vectors(run->size.n, run->options.data);
    for (const Rung *rung = first; rung < rungs + COUNT(rungs); rung++) {
        if (!wanted(run, rung->name)) continue;
        if (rung->dot == launch_atomic_each && build.ptxVersion < 60) {  // so many compare-and-swaps would take hours
            report_skipped(run, rung->name, "it needs a build for sm_60 or later; use make, or add -arch=native");
            continue;
        }
        Verdict verdict = run_and_check(rung, &v);
        double total;
        Timer timer = start_timer(rung->place);
        while (verdict.right && timer_running(&timer)) run_rung(rung, &v, &total);
        Work work = memory_work(run, 2.0 * sizeof(double) * v.n);
        work.note = format_text("%e, off by %.1e", verdict.result, fabs(verdict.result - v.want.sum));
        report(run, Row{rung->name, rung->place, verdict, timer.ms, timer.estimate}, work);
    }
    close_vectors(&v);
}

static Need need(Size size) { return Need{2.0 * sizeof(double) * size.n, 2.0 * sizeof(double) * size.n}; }

int main(int argc, char **argv) {
    Lesson lesson = {"06_dot", "the sum of x[i] * y[i]", NAMES_OF(rungs), "doubles", need};
    lesson.data_kinds = data_kinds;
    lesson.gpu_size = 128 * MIB;
    lesson.watchdog_size = 32 * MIB;
    lesson.cpu_size = MIB;
    lesson.checker_size = 16 * KIB;
    Run run = read_options(&lesson, argc, argv);
    start_lesson(&run);
    open_scratch(run.gpu.device);
    climb(&run, rungs);
    if (begin_second_table(&run, Size{0, 64 * KIB, 0}, "The ways to finish, on short vectors")) {
        climb(&run, first_way_to_finish);
    }
    close_scratch();
    return finish_lesson(&run);
}
