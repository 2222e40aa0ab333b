// Lesson 05: c = a + b. One addition moves 12 bytes, so memory sets the limit.
// Build: nvcc lessons/05_vecadd/main.cu -o vecadd      Run: ./vecadd --size 1M
#include "../../common/lesson.h"

enum { BLOCK = 256, STREAMS = 2 };

struct Job {
    float *a, *b, *c;                 // device memory
    float *host_a, *host_b, *host_c;  // pinned, if the system allows
    size_t n;
    int threads;           // in a block, for the sweep
    int resident_threads;  // as many as the GPU holds at once
    cudaStream_t streams[STREAMS];
};

static void add_on_cpu(Job job) {
    for (size_t i = 0; i < job.n; i++) job.host_c[i] = job.host_a[i] + job.host_b[i];
}

// The loop is gone: each thread works out which element is its own. The cast comes before the multiplication, which
// would otherwise wrap around at 2^32.
__global__ void add_one(float *c, const float *a, const float *b, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];  // the last block overhangs the arrays
}

static void launch_one(Job job) {
    add_one<<<blocks_for(job.n, job.threads), job.threads>>>(job.c, job.a, job.b, job.n);
    CHECK(cudaGetLastError());
}

// A grid of any size covers arrays of any size, if each thread steps on by the whole grid's width.
__global__ void add_grid_stride(float *c, const float *a, const float *b, size_t n) {
    size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) c[i] = a[i] + b[i];
}

static void launch_grid_stride(Job job) {
    add_grid_stride<<<blocks_for(smaller(job.n, job.resident_threads), BLOCK), BLOCK>>>(job.c, job.a, job.b, job.n);
    CHECK(cudaGetLastError());
}

// Slow on purpose. A run of neighbouring elements for each thread is right on a CPU. But the 32 threads of a warp load
// together, and here their 32 floats lie in 32 different places.
enum { RUN = 32 };
__global__ void add_uncoalesced(float *c, const float *a, const float *b, size_t n) {
    size_t first = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) * RUN;
    for (size_t i = first; i < first + RUN && i < n; i++) c[i] = a[i] + b[i];
}

static void launch_uncoalesced(Job job) {
    add_uncoalesced<<<blocks_for(job.n, BLOCK * RUN), BLOCK>>>(job.c, job.a, job.b, job.n);
    CHECK(cudaGetLastError());
}

// One instruction moves four floats, so four times the bytes are on their way at any moment. A float4 must start at a
// multiple of 16 bytes, as everything from cudaMalloc does.
__global__ void add_four(float *c, const float *a, const float *b, size_t n) {
    size_t i = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) * 4;
    if (i + 4 <= n) {
        float4 x = *(const float4 *)&a[i], y = *(const float4 *)&b[i];
        *(float4 *)&c[i] = make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w);
    } else {
        for (; i < n; i++) c[i] = a[i] + b[i];  // the last one to three elements
    }
}

static void launch_four(Job job) {
    add_four<<<blocks_for(job.n, BLOCK * 4), BLOCK>>>(job.c, job.a, job.b, job.n);
    CHECK(cudaGetLastError());
}

// The whole job for n elements, from host memory to host memory, queued in one stream. first is a multiple of 4.
static void queue_piece(Job job, size_t first, size_t n, cudaStream_t stream) {
    size_t bytes = n * sizeof(float);
    CHECK(cudaMemcpyAsync(job.a + first, job.host_a + first, bytes, cudaMemcpyHostToDevice, stream));
    CHECK(cudaMemcpyAsync(job.b + first, job.host_b + first, bytes, cudaMemcpyHostToDevice, stream));
    add_four<<<blocks_for(n, BLOCK * 4), BLOCK, 0, stream>>>(job.c + first, job.a + first, job.b + first, n);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpyAsync(job.host_c + first, job.c + first, bytes, cudaMemcpyDeviceToHost, stream));
}

static void add_with_copies(Job job) {
    queue_piece(job, 0, job.n, job.streams[0]);
    CHECK(cudaDeviceSynchronize());
}

// In pieces, on two streams: one piece's result comes down while the next piece's inputs go up.
static void add_overlapped(Job job) {
    enum { PIECES = 32, SMALLEST_PIECE = 1 << 18 };
    size_t piece = larger(blocks_for(job.n, PIECES * SMALLEST_PIECE), 1) * SMALLEST_PIECE;
    for (size_t first = 0, turn = 0; first < job.n; first += piece, turn++) {
        queue_piece(job, first, smaller(piece, job.n - first), job.streams[turn % STREAMS]);
    }
    CHECK(cudaDeviceSynchronize());
}

static const Rung rungs[] = {
    {"cpu", add_on_cpu, ON_HOST},
    {"one-per-thread", launch_one, ON_DEVICE, BLOCK},
    {"block-32", launch_one, ON_DEVICE, 32},
    {"block-64", launch_one, ON_DEVICE, 64},
    {"block-128", launch_one, ON_DEVICE, 128},
    {"block-256", launch_one, ON_DEVICE, 256},
    {"block-512", launch_one, ON_DEVICE, 512},
    {"block-1024", launch_one, ON_DEVICE, 1024},
    {"grid-stride", launch_grid_stride, ON_DEVICE},
    {"uncoalesced", launch_uncoalesced, ON_DEVICE},
    {"float4", launch_four, ON_DEVICE},
    {"with-copies", add_with_copies, WITH_COPIES},
    {"overlapped", add_overlapped, WITH_COPIES},
};

// Lays three arrays out in one block of host memory, which must hold 3 * n floats.
static Job open_job(float *host, size_t n, const Gpu *gpu) {
    size_t bytes = n * sizeof(float);
    Job job = {NULL, NULL, NULL, host, host + n, host + 2 * n, n, BLOCK, gpu->sms * gpu->threads_per_sm};
    fill_random_floats(job.host_a, n, 1);
    fill_random_floats(job.host_b, n, 2);
    job.a = (float *)copy_to_device(job.host_a, bytes);
    job.b = (float *)copy_to_device(job.host_b, bytes);
    job.c = (float *)device_bytes(bytes);
    for (int s = 0; s < STREAMS; s++) CHECK(cudaStreamCreate(&job.streams[s]));
    return job;
}

static void close_job(Job job) {
    for (int s = 0; s < STREAMS; s++) CHECK(cudaStreamDestroy(job.streams[s]));
    CHECK(cudaFree(job.a));
    CHECK(cudaFree(job.b));
    CHECK(cudaFree(job.c));
}

static float *reference_sum(Job job) {
    float *want = (float *)host_bytes(job.n * sizeof(float));
    for (size_t i = 0; i < job.n; i++) want[i] = job.host_a[i] + job.host_b[i];
    return want;
}

static Verdict run_and_check(const Rung *rung, Job job, const float *want) {
    size_t bytes = job.n * sizeof(float);
    memset(job.host_c, POISON, bytes);
    CHECK(cudaMemset(job.c, POISON, bytes));
    if (rung->place == WITH_COPIES) {  // these rungs must bring their own inputs
        CHECK(cudaMemset(job.a, POISON, bytes));
        CHECK(cudaMemset(job.b, POISON, bytes));
    }
    rung->run(job);
    if (rung->place == ON_DEVICE) CHECK(cudaMemcpy(job.host_c, job.c, bytes, cudaMemcpyDeviceToHost));
    return check_floats(job.host_c, want, job.n);
}

static Need need(Size size) { return Need{4.0 * sizeof(float) * size.n, 3.0 * sizeof(float) * size.n}; }

int main(int argc, char **argv) {
    Lesson lesson = {"05_vecadd", "c = a + b", rungs, COUNT(rungs), "floats", need};
    set_default_sizes(&lesson, 64 * MIB, 32 * MIB, MIB, 16 * KIB);
    Run run = start_lesson(&lesson, argc, argv);
    size_t n = run.size.n, bytes = n * sizeof(float);

    float *pinned = (float *)pinned_bytes_or_null(3 * bytes);
    float *pageable = pinned ? NULL : (float *)host_bytes(3 * bytes);
    Job job = open_job(pinned ? pinned : pageable, n, &run.gpu);
    float *want = reference_sum(job);

    double ms[3] = {};  // the latest time in each Place
    for (const Rung *rung = rungs; rung < rungs + COUNT(rungs); rung++) {
        if (!wanted(&run, rung)) continue;
        if (rung->place == WITH_COPIES && !pinned) {
            report_skipped(&run, rung, NO_PINNED_MEMORY);
            continue;
        }
        job.threads = rung->setting;
        Verdict verdict = run_and_check(rung, job, want);
        Timer timer = start_timer(rung->place);
        while (verdict.right && timer_running(&timer)) rung->run(job);
        Work work = memory_work(&run, 3.0 * bytes);
        work.estimate = timer.estimate;
        report(&run, rung, verdict, timer.ms, work);
        ms[rung->place] = timer.ms;
    }
    if (!ON_CPU && ms[ON_HOST] > 0 && ms[WITH_COPIES] > 0) {
        printf("\nFrom host memory to host memory, %s: %s on one CPU core, %s on the GPU.\n",
               ms[ON_HOST] < ms[WITH_COPIES] ? "the CPU wins" : "the GPU wins", time_text(ms[ON_HOST]).text,
               time_text(ms[WITH_COPIES]).text);
    }

    close_job(job);
    CHECK(cudaFreeHost(pinned));
    free(pageable);
    free(want);
    return finish_lesson(&run);
}
