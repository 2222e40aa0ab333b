// Lesson 05: c = a + b. One addition moves 12 bytes, so memory sets the limit.
// Build: nvcc lessons/05_vecadd/main.cu -o vecadd      Run: ./vecadd --size 1M
#include "../../common/lesson.h"

// Each thread adds one pair. The cast comes before the multiplication, which would otherwise wrap around at 2^32.
__global__ void add_one(float *c, const float *a, const float *b, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];  // the last block overhangs the arrays
}

// Lesson 02's five steps. a, b and c are in the host's memory.
static void add_on_gpu(float *c, const float *a, const float *b, size_t n) {
    size_t bytes = n * sizeof(float);

    // 1. Allocate on the GPU.
    float *gpu_a, *gpu_b, *gpu_c;
    CHECK(cudaMalloc(&gpu_a, bytes));
    CHECK(cudaMalloc(&gpu_b, bytes));
    CHECK(cudaMalloc(&gpu_c, bytes));

    // 2. Copy the inputs there.
    CHECK(cudaMemcpy(gpu_a, a, bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(gpu_b, b, bytes, cudaMemcpyHostToDevice));

    // 3. Launch enough blocks to cover n, rounding up.
    unsigned threads = 256;
    unsigned blocks = (n + threads - 1) / threads;
    add_one<<<blocks, threads>>>(gpu_c, gpu_a, gpu_b, n);
    CHECK(cudaGetLastError());

    // 4. Copy the answer back. This waits for the kernel.
    CHECK(cudaMemcpy(c, gpu_c, bytes, cudaMemcpyDeviceToHost));

    // 5. Free.
    CHECK(cudaFree(gpu_a));
    CHECK(cudaFree(gpu_b));
    CHECK(cudaFree(gpu_c));
}

// ---- Step 3 alone. In these rungs a, b and c are on the GPU already. blocks_for(n, x) is n / x, rounded up.

enum { BLOCK = 256 };

static void launch_one(float *c, const float *a, const float *b, size_t n, unsigned threads) {
    add_one<<<blocks_for(n, threads), threads>>>(c, a, b, n);
    CHECK(cudaGetLastError());
}

// A grid of any size covers arrays of any size, if each thread steps on by the whole grid's width.
__global__ void add_grid_stride(float *c, const float *a, const float *b, size_t n) {
    size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) c[i] = a[i] + b[i];
}

static void launch_grid_stride(float *c, const float *a, const float *b, size_t n, unsigned blocks) {
    add_grid_stride<<<blocks, BLOCK>>>(c, a, b, n);
    CHECK(cudaGetLastError());
}

// As many blocks as the GPU holds at once.
static void launch_full_grid(float *c, const float *a, const float *b, size_t n) {
    int device, sms, blocks_an_sm;
    CHECK(cudaGetDevice(&device));
    CHECK(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device));
    CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_an_sm, add_grid_stride, BLOCK, 0));
    launch_grid_stride(c, a, b, n, smaller((size_t)sms * blocks_an_sm, blocks_for(n, BLOCK)));
}

// __restrict__ promises that writing to c changes neither a nor b. Only then may the compiler start a turn's eight
// loads together, ahead of its four stores.
__global__ void add_restrict(float *__restrict__ c, const float *__restrict__ a, const float *__restrict__ b,
                             size_t n) {
    size_t stride = (size_t)gridDim.x * blockDim.x;
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    for (; i + 3 * stride < n; i += 4 * stride) {
        for (int j = 0; j < 4; j++) c[i + j * stride] = a[i + j * stride] + b[i + j * stride];
    }
    for (int j = 0; j < 3; j++) {  // up to three are left over
        if (i + j * stride < n) c[i + j * stride] = a[i + j * stride] + b[i + j * stride];
    }
}

static void launch_restrict(float *c, const float *a, const float *b, size_t n, unsigned blocks) {
    add_restrict<<<blocks, BLOCK>>>(c, a, b, n);
    CHECK(cudaGetLastError());
}

// Slow on purpose. A run of neighbouring elements for each thread is right on a CPU. But the 32 threads of a warp load
// together, and here their 32 floats lie in 32 different places.
enum { RUN = 32 };
__global__ void add_uncoalesced(float *c, const float *a, const float *b, size_t n) {
    size_t first = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) * RUN;
    for (size_t i = first; i < first + RUN && i < n; i++) c[i] = a[i] + b[i];
}

static void launch_uncoalesced(float *c, const float *a, const float *b, size_t n) {
    add_uncoalesced<<<blocks_for(n, BLOCK * RUN), BLOCK>>>(c, a, b, n);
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

static void launch_four(float *c, const float *a, const float *b, size_t n) {
    add_four<<<blocks_for(n, BLOCK * 4), BLOCK>>>(c, a, b, n);
    CHECK(cudaGetLastError());
}

// ---- The whole job again, from host memory to host memory. Now that memory is pinned, and steps 1 and 5 are done
// once.

static float *gpu_a, *gpu_b, *gpu_c;

static void allocate_on_gpu(size_t n) {
    CHECK(cudaMalloc(&gpu_a, n * sizeof(float)));
    CHECK(cudaMalloc(&gpu_b, n * sizeof(float)));
    CHECK(cudaMalloc(&gpu_c, n * sizeof(float)));
}

static void free_on_gpu(void) {
    CHECK(cudaFree(gpu_a));
    CHECK(cudaFree(gpu_b));
    CHECK(cudaFree(gpu_c));
}

// Queues steps 2 to 4 in one stream, for the n elements from `first` on. first is a multiple of 4.
static void queue_piece(float *c, const float *a, const float *b, size_t first, size_t n, cudaStream_t stream) {
    size_t bytes = n * sizeof(float);
    CHECK(cudaMemcpyAsync(gpu_a + first, a + first, bytes, cudaMemcpyHostToDevice, stream));
    CHECK(cudaMemcpyAsync(gpu_b + first, b + first, bytes, cudaMemcpyHostToDevice, stream));
    add_four<<<blocks_for(n, BLOCK * 4), BLOCK, 0, stream>>>(gpu_c + first, gpu_a + first, gpu_b + first, n);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpyAsync(c + first, gpu_c + first, bytes, cudaMemcpyDeviceToHost, stream));
}

static void add_with_copies(float *c, const float *a, const float *b, size_t n) {
    queue_piece(c, a, b, 0, n, 0);
    CHECK(cudaDeviceSynchronize());
}

// In pieces, on two streams: one piece's result comes down while the next piece's inputs go up.
static void add_overlapped(float *c, const float *a, const float *b, size_t n) {
    cudaStream_t streams[2];
    for (int s = 0; s < 2; s++) CHECK(cudaStreamCreate(&streams[s]));
    size_t smallest_piece = 256 * KIB, most_pieces = 32;
    size_t piece = blocks_for(n, most_pieces * smallest_piece) * smallest_piece;
    for (size_t first = 0, turn = 0; first < n; first += piece, turn++) {
        queue_piece(c, a, b, first, smaller(piece, n - first), streams[turn % 2]);
    }
    CHECK(cudaDeviceSynchronize());
    for (int s = 0; s < 2; s++) CHECK(cudaStreamDestroy(streams[s]));
}

// ---- The rival: the CPU, on one core and on all of them.

static void add_on_cpu(float *c, const float *a, const float *b, size_t n) {
    for (size_t i = 0; i < n; i++) c[i] = a[i] + b[i];
}

typedef struct {
    float *c;
    const float *a, *b;
    size_t n;
} Arrays;

static void *add_part(void *argument) {
    const Arrays *part = (const Arrays *)argument;
    add_on_cpu(part->c, part->a, part->b, part->n);
    return NULL;
}

static void add_on_cpu_threads(float *c, const float *a, const float *b, size_t n) {
    enum { MOST_THREADS = 32 };
    size_t count = smaller(smaller(usable_cores(), MOST_THREADS), blocks_for(n, 256 * KIB));
    Arrays parts[MOST_THREADS];
    pthread_t threads[MOST_THREADS];
    for (size_t t = 0; t < count; t++) {
        size_t begin = n * t / count, end = n * (t + 1) / count;
        parts[t] = Arrays{c + begin, a + begin, b + begin, end - begin};
        threads[t] = start_thread(add_part, &parts[t]);
    }
    for (size_t t = 0; t < count; t++) pthread_join(threads[t], NULL);
}

// ---- The harness: it checks each rung, times it, and prints the table.

typedef struct {
    const char *name;
    Place place;
    void (*add)(float *c, const float *a, const float *b, size_t n);
    void (*add_with)(float *c, const float *a, const float *b, size_t n, unsigned setting);  // if add is NULL
    unsigned setting;
} Rung;

static const Rung rungs[] = {
    {"cpu", ON_HOST, add_on_cpu},
    {"one-per-thread", ON_DEVICE, NULL, launch_one, BLOCK},
    {"block-32", ON_DEVICE, NULL, launch_one, 32},
    {"block-64", ON_DEVICE, NULL, launch_one, 64},
    {"block-128", ON_DEVICE, NULL, launch_one, 128},
    {"block-256", ON_DEVICE, NULL, launch_one, 256},
    {"block-512", ON_DEVICE, NULL, launch_one, 512},
    {"block-1024", ON_DEVICE, NULL, launch_one, 1024},
    {"8-blocks", ON_DEVICE, NULL, launch_grid_stride, 8},
    {"132-blocks", ON_DEVICE, NULL, launch_grid_stride, 132},
    {"grid-stride", ON_DEVICE, launch_full_grid},
    {"132-restrict", ON_DEVICE, NULL, launch_restrict, 132},
    {"uncoalesced", ON_DEVICE, launch_uncoalesced},
    {"float4", ON_DEVICE, launch_four},
    {"five-steps", WITH_COPIES, add_on_gpu},
    {"with-copies", WITH_COPIES, add_with_copies},
    {"overlapped", WITH_COPIES, add_overlapped},
    {"cpu-threads", ON_HOST, add_on_cpu_threads},
};

// Lays the three arrays out in one block of host memory, which must hold 3 * n floats.
static Arrays make_arrays(float *memory, size_t n) {
    fill_random_floats(memory + n, n, 1);
    fill_random_floats(memory + 2 * n, n, 2);
    return Arrays{memory, memory + n, memory + 2 * n, n};
}

static void run_rung(const Rung *rung, Arrays host) {
    Arrays on = rung->place == ON_DEVICE ? Arrays{gpu_c, gpu_a, gpu_b, host.n} : host;
    if (rung->add) return rung->add(on.c, on.a, on.b, on.n);
    rung->add_with(on.c, on.a, on.b, on.n, rung->setting);
}

static bool uses_gpu_arrays(const Rung *rung) { return rung->place != ON_HOST && rung->add != add_on_gpu; }

static Verdict run_and_check(const Rung *rung, Arrays host, const float *want) {
    size_t bytes = host.n * sizeof(float);
    memset(host.c, POISON, bytes);
    if (uses_gpu_arrays(rung)) {
        CHECK(cudaMemset(gpu_a, POISON, bytes));
        CHECK(cudaMemset(gpu_b, POISON, bytes));
        CHECK(cudaMemset(gpu_c, POISON, bytes));
    }
    if (rung->place == ON_DEVICE) {
        CHECK(cudaMemcpy(gpu_a, host.a, bytes, cudaMemcpyHostToDevice));
        CHECK(cudaMemcpy(gpu_b, host.b, bytes, cudaMemcpyHostToDevice));
    }
    run_rung(rung, host);
    if (rung->place == ON_DEVICE) CHECK(cudaMemcpy(host.c, gpu_c, bytes, cudaMemcpyDeviceToHost));
    return check_floats(host.c, want, host.n);
}

static float *reference_sum(Arrays host) {
    float *want = (float *)host_bytes(host.n * sizeof(float));
    for (size_t i = 0; i < host.n; i++) want[i] = host.a[i] + host.b[i];
    return want;
}

// Returns the rung's time; on the CPU, a kernel's is the estimate. 0 if there is none.
static double measure(Run *run, const Rung *rung, Arrays host, const float *want) {
    if (uses_gpu_arrays(rung)) allocate_on_gpu(host.n);
    Verdict verdict = run_and_check(rung, host, want);
    Timer timer = start_timer(rung->place);
    while (verdict.right && timer_running(&timer)) run_rung(rung, host);
    if (uses_gpu_arrays(rung)) free_on_gpu();
    if (rung->add == add_on_gpu) timer.estimate = Estimate{};  // what allocating costs is up to the driver
    Work work = memory_work(run, 3.0 * sizeof(float) * host.n);
    report(run, Row{rung->name, rung->place, verdict, timer.ms, timer.estimate}, work);
    return ON_CPU && rung->place != ON_HOST ? timer.estimate.full_ms : timer.ms;
}

// best_ms holds the shortest time in each Place.
static void draw_the_moral(const double *best_ms) {
    double kernel = best_ms[ON_DEVICE], whole = best_ms[WITH_COPIES];
    if (!kernel || !whole) return;
    printf("\nFrom host memory to host memory, the GPU's best takes %s%.0f times as long as its best kernel.\n",
           ON_CPU ? "an estimated " : "", whole / kernel);
    if (ON_CPU) return;
    printf("At their best, the CPU does that whole job in %s and the GPU in %s.\n", time_text(best_ms[ON_HOST]).text,
           time_text(whole).text);
}

static Need need(Size size) { return Need{7.0 * sizeof(float) * size.n, 3.0 * sizeof(float) * size.n}; }

int main(int argc, char **argv) {
    Lesson lesson = {"05_vecadd", "c = a + b", NAMES_OF(rungs), "floats", need};
    lesson.gpu_size = 64 * MIB;
    lesson.watchdog_size = 32 * MIB;
    lesson.cpu_size = MIB;
    lesson.checker_size = 16 * KIB;
    Run run = read_options(&lesson, argc, argv);
    start_lesson(&run);
    size_t n = run.size.n;

    Arrays pageable = make_arrays((float *)host_bytes(3 * n * sizeof(float)), n), pinned = {};
    float *want = reference_sum(pageable), *memory;
    if (cudaMallocHost(&memory, 3 * n * sizeof(float)) == cudaSuccess) pinned = make_arrays(memory, n);
    cudaGetLastError();  // if that failed, it is handled

    double best_ms[3] = {};
    for (const Rung *rung = rungs; rung < rungs + COUNT(rungs); rung++) {
        if (!wanted(&run, rung->name)) continue;
        if (rung->place == WITH_COPIES && uses_gpu_arrays(rung) && !pinned.c) {
            report_skipped(&run, rung->name, NO_PINNED_MEMORY);
            continue;
        }
        double ms = measure(&run, rung, uses_gpu_arrays(rung) && pinned.c ? pinned : pageable, want);
        if (ms > 0 && (!best_ms[rung->place] || ms < best_ms[rung->place])) best_ms[rung->place] = ms;
    }
    draw_the_moral(best_ms);

    CHECK(cudaFreeHost(pinned.c));
    free(pageable.c);
    free(want);
    return finish_lesson(&run);
}
