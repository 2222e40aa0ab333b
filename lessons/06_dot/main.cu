// Lesson 06: the dot product, x[0]*y[0] + x[1]*y[1] + ... Many threads must agree on one number.
// Build: nvcc lessons/06_dot/main.cu -o dot      Run: ./dot --size 128M
#include <float.h>

#include "../../common/lesson.h"

enum { BLOCK = 512, WARP = 32, MOST_BLOCKS = 2048 };
typedef unsigned long long Mailbox;  // a double's bits

struct Job {
    const double *x, *y;  // device memory
    const double *host_x, *host_y;
    size_t n;
    double *sum;       // device memory: the answer of a rung that stays on the device
    double *host_sum;  // the answer of any other
    double *partials;  // device memory: one sum for each block
    Mailbox *boxes;    // device memory: the same, for the top rung
    size_t resident_blocks;
};

static void dot_on_cpu(Job job) {
    double sum = 0;
    for (size_t i = 0; i < job.n; i++) sum += job.host_x[i] * job.host_y[i];
    *job.host_sum = sum;
}

// No more blocks than the GPU holds at once, which also keeps the partial sums few.
static unsigned grid_for(Job job, size_t per_thread) {
    return (unsigned)smaller(blocks_for(job.n, BLOCK * per_thread), job.resident_blocks);
}

// First, each thread adds up its own share, in a register.
__device__ double thread_sum(const double *x, const double *y, size_t n) {
    double sum = 0;
    size_t stride = (size_t)gridDim.x * BLOCK;
    for (size_t i = (size_t)blockIdx.x * BLOCK + threadIdx.x; i < n; i += stride) sum += x[i] * y[i];
    return sum;
}

// Then a block adds its threads' sums in shared memory, halving their number at each step. Thread 0 gets the total.
__device__ double block_sum_by_tree(double mine) {
    __shared__ double sums[BLOCK];
    sums[threadIdx.x] = mine;
    for (unsigned half = BLOCK / 2; half > 0; half /= 2) {
        __syncthreads();  // nobody reads this step's inputs until everybody has written them
        if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    return threadIdx.x == 0 ? sums[0] : 0;
}

__global__ void dot_to_partials(double *partials, const double *x, const double *y, size_t n) {
    double sum = block_sum_by_tree(thread_sum(x, y, n));
    if (threadIdx.x == 0) partials[blockIdx.x] = sum;
}

// Blocks cannot wait for each other, so someone else must add their sums. The simplest someone is the CPU.
static void finish_on_host(Job job) {
    double partials[MOST_BLOCKS];
    unsigned blocks = grid_for(job, 1);
    dot_to_partials<<<blocks, BLOCK>>>(job.partials, job.x, job.y, job.n);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(partials, job.partials, blocks * sizeof(double), cudaMemcpyDeviceToHost));
    *job.host_sum = 0;
    for (unsigned b = 0; b < blocks; b++) *job.host_sum += partials[b];
}

// Or a second launch, of one block: it starts only when the first has ended. The total replaces partials[0], which
// is safe because only thread 0 ever reads that one.
__global__ void add_partials_in_place(double *partials, unsigned count) {
    double sum = 0;
    for (unsigned b = threadIdx.x; b < count; b += BLOCK) sum += partials[b];
    sum = block_sum_by_tree(sum);
    if (threadIdx.x == 0) partials[0] = sum;
}

static void finish_in_second_pass(Job job) {
    unsigned blocks = grid_for(job, 1);
    dot_to_partials<<<blocks, BLOCK>>>(job.partials, job.x, job.y, job.n);
    CHECK(cudaGetLastError());
    add_partials_in_place<<<1, BLOCK>>>(job.partials, blocks);
    CHECK(cudaGetLastError());
}

// Or each block adds its sum to the total atomically: no other thread can come between the read and the write.
// Any atomic operation can be made from atomicCAS, which stores only if the old value is still there.
__device__ void add_by_compare_and_swap(double *total, double amount) {
    unsigned long long *bits = (unsigned long long *)total, guess, found = 0;  // a wrong guess just costs one turn
    do {
        guess = found;
        found = atomicCAS(bits, guess, __double_as_longlong(__longlong_as_double(guess) + amount));
    } while (found != guess);  // comparing bits, not doubles: a NaN is never equal to itself
}

__device__ void add_atomically(double *total, double amount) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600  // before Pascal, atomicAdd has no form for doubles
    add_by_compare_and_swap(total, amount);
#else
    atomicAdd(total, amount);
#endif
}

__global__ void dot_atomic(double *total, const double *x, const double *y, size_t n) {
    double sum = block_sum_by_tree(thread_sum(x, y, n));
    if (threadIdx.x == 0) add_atomically(total, sum);
}

__global__ void dot_compare_and_swap(double *total, const double *x, const double *y, size_t n) {
    double sum = block_sum_by_tree(thread_sum(x, y, n));
    if (threadIdx.x == 0) add_by_compare_and_swap(total, sum);
}

// A warp's 32 threads can read each other's registers, with no shared memory and no barrier. Lane 0 gets the total.
__device__ double warp_sum(double sum) {
    for (int half = WARP / 2; half > 0; half /= 2) sum += __shfl_down_sync(0xffffffff, sum, half);
    return sum;
}

// One barrier in place of nine. Thread 0 gets the total.
__device__ double block_sum_by_shuffles(double mine) {
    __shared__ double warp_sums[BLOCK / WARP];
    mine = warp_sum(mine);
    if (threadIdx.x % WARP == 0) warp_sums[threadIdx.x / WARP] = mine;
    __syncthreads();
    return threadIdx.x < WARP ? warp_sum(threadIdx.x < BLOCK / WARP ? warp_sums[threadIdx.x] : 0) : 0;
}

__global__ void dot_shuffles(double *total, const double *x, const double *y, size_t n) {
    double sum = block_sum_by_shuffles(thread_sum(x, y, n));
    if (threadIdx.x == 0) add_atomically(total, sum);
}

// The three atomic rungs start alike, by clearing the total.
static void launch_atomic(Job job, void (*kernel)(double *, const double *, const double *, size_t)) {
    CHECK(cudaMemsetAsync(job.sum, 0, sizeof(double)));
    kernel<<<grid_for(job, 1), BLOCK>>>(job.sum, job.x, job.y, job.n);
    CHECK(cudaGetLastError());
}
static void finish_atomically(Job job) { launch_atomic(job, dot_atomic); }
static void finish_by_compare_and_swap(Job job) { launch_atomic(job, dot_compare_and_swap); }
static void finish_with_shuffles(Job job) { launch_atomic(job, dot_shuffles); }

// thread_sum with 16-byte loads, as in lesson 05.
__device__ double thread_sum_wide(const double *x, const double *y, size_t n) {
    size_t first = (size_t)blockIdx.x * BLOCK + threadIdx.x, stride = (size_t)gridDim.x * BLOCK;
    double sum = first == 0 && n % 2 ? x[n - 1] * y[n - 1] : 0;  // the odd one out
    for (size_t i = first; i < n / 2; i += stride) {
        double2 a = ((const double2 *)x)[i], b = ((const double2 *)y)[i];
        sum += a.x * b.x + a.y * b.y;
    }
    return sum;
}

// Atomics add in whatever order the blocks arrive, so the last digits change from run to run. Here each block posts its
// sum to a mailbox of its own, and the last block collects them in a fixed order: one launch, and one answer every
// time. The sum is its own signal, so nothing else needs ordering. An empty mailbox holds all ones, which is a NaN.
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

static void finish_in_one_launch(Job job) {
    unsigned blocks = job.n <= 8 * BLOCK ? 1 : grid_for(job, 4);  // a lone block has nobody to wait for
    dot_one_launch<<<blocks, BLOCK>>>(job.sum, job.boxes, job.x, job.y, job.n);
    CHECK(cudaGetLastError());
}

static const Rung rungs[] = {
    {"cpu", dot_on_cpu, ON_HOST},
    {"host-sum", finish_on_host, WITH_COPIES},
    {"second-pass", finish_in_second_pass, ON_DEVICE},
    {"atomic", finish_atomically, ON_DEVICE},
    {"atomic-cas", finish_by_compare_and_swap, ON_DEVICE},
    {"shuffles", finish_with_shuffles, ON_DEVICE},
    {"one-launch", finish_in_one_launch, ON_DEVICE},
};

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

static Verdict run_and_check(const Rung *rung, Job job, Reference want) {
    *job.host_sum = NAN;
    CHECK(cudaMemset(job.partials, POISON, MOST_BLOCKS * sizeof(double)));
    CHECK(cudaMemset(job.sum, POISON, sizeof(double)));
    rung->run(job);
    const double *answer = rung->run == finish_in_second_pass ? job.partials : job.sum;
    if (rung->place == ON_DEVICE) CHECK(cudaMemcpy(job.host_sum, answer, sizeof(double), cudaMemcpyDeviceToHost));

    // Each addition that a product passes through can be off by a rounding. The CPU makes one chain of n additions; the
    // GPU's longest runs through a thread's share, a block's tree and the blocks.
    size_t chain = rung->place == ON_HOST ? job.n : smaller(job.n, job.n / BLOCK + 32 + MOST_BLOCKS);
    return check_number(*job.host_sum, want.sum, (chain + 2) * DBL_EPSILON * want.magnitude);
}

enum { HARMONIC, RANDOM };
static const char *const data_kinds[] = {"harmonic", "random", NULL};

static double *make_vector(size_t n, int kind, uint64_t seed) {
    double *vector = (double *)host_bytes(n * sizeof(double));
    for (size_t i = 0; i < n; i++) vector[i] = kind == RANDOM ? random_number(seed, i) : 1.0 / (1 + i % 1024);
    return vector;
}

static Job open_job(size_t n, int kind, const Gpu *gpu) {
    Job job = {};
    job.n = n;
    job.host_x = make_vector(n, kind, 1);
    job.host_y = make_vector(n, kind, 2);
    job.x = (double *)copy_to_device(job.host_x, n * sizeof(double));
    job.y = (double *)copy_to_device(job.host_y, n * sizeof(double));
    job.host_sum = (double *)host_bytes(sizeof(double));
    job.sum = (double *)device_bytes(sizeof(double));
    job.partials = (double *)device_bytes(MOST_BLOCKS * sizeof(double));
    job.boxes = (Mailbox *)device_bytes(MOST_BLOCKS * sizeof(Mailbox));
    CHECK(cudaMemset(job.boxes, 0xff, MOST_BLOCKS * sizeof(Mailbox)));  // all EMPTY
    job.resident_blocks = smaller(gpu->sms * (gpu->threads_per_sm / BLOCK), MOST_BLOCKS);
    return job;
}

static void close_job(Job job) {
    free((void *)job.host_x);
    free((void *)job.host_y);
    free(job.host_sum);
    CHECK(cudaFree((void *)job.x));
    CHECK(cudaFree((void *)job.y));
    CHECK(cudaFree(job.sum));
    CHECK(cudaFree(job.partials));
    CHECK(cudaFree(job.boxes));
}

static Need need(Size size) { return Need{2.0 * sizeof(double) * size.n, 2.0 * sizeof(double) * size.n}; }

int main(int argc, char **argv) {
    Lesson lesson = {"06_dot", "the sum of x[i] * y[i]", rungs, COUNT(rungs), "doubles", need, data_kinds};
    set_default_sizes(&lesson, 128 * MIB, 32 * MIB, 2 * MIB, 16 * KIB);
    Run run = start_lesson(&lesson, argc, argv);
    Job job = open_job(run.size.n, run.options.data, &run.gpu);
    Reference want = reference_dot(job.host_x, job.host_y, job.n);

    for (const Rung *rung = rungs; rung < rungs + COUNT(rungs); rung++) {
        if (!wanted(&run, rung)) continue;
        Verdict verdict = run_and_check(rung, job, want);
        Timer timer = start_timer(rung->place);
        while (verdict.right && timer_running(&timer)) rung->run(job);
        Work work = memory_work(&run, 2.0 * sizeof(double) * job.n);
        work.estimate = timer.estimate;
        work.note = format_text("%e, off by %.1e", verdict.result, fabs(verdict.result - want.sum));
        report(&run, rung, verdict, timer.ms, work);
    }

    close_job(job);
    return finish_lesson(&run);
}
