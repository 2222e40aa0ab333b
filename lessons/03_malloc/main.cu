// Lesson 03: five kinds of memory, and what it costs to get each and give it back.
// Build: nvcc lessons/03_malloc/main.cu -o malloc      Run: ./malloc --size 64M
#include "../../common/lesson.h"

struct Job {
    void **memory;  // an allocator leaves NULL here if there is not enough
    size_t bytes;
};

// Running out of memory is an error that a program can survive. Any other still ends it.
static void allow_out_of_memory(cudaError_t error, Job job) {
    if (error != cudaErrorMemoryAllocation) return CHECK(error);
    cudaGetLastError();  // clear it, or the next check of a launch would find it and blame the launch
    *job.memory = NULL;
}

// malloc only reserves addresses. The system finds a real page of memory when each is first written.
static void allocate_host(Job job) { *job.memory = malloc(job.bytes); }
static void free_host(Job job) { free(*job.memory); }

// Writing one byte in each page shows the bill that malloc put off.
static void allocate_and_touch(Job job) {
    allocate_host(job);
    volatile char *bytes = (volatile char *)*job.memory;  // volatile, or the compiler may drop writes that nobody reads
    size_t page = sysconf(_SC_PAGESIZE);
    for (size_t i = 0; bytes && i < job.bytes; i += page) bytes[i] = 1;
}

// The GPU's own memory. The CPU may hold the pointer, but must never follow it.
static void allocate_device(Job job) { allow_out_of_memory(cudaMalloc(job.memory, job.bytes), job); }
static void free_device(Job job) { CHECK(cudaFree(*job.memory)); }

// Host memory that the system promises never to move, so the GPU can fetch from it unaided. Every page is found now.
static void allocate_pinned(Job job) { allow_out_of_memory(cudaMallocHost(job.memory, job.bytes), job); }
static void free_pinned(Job job) { CHECK(cudaFreeHost(*job.memory)); }

// One pointer for both sides. Pages move to whichever touches them, so this too is paid for later.
static void allocate_managed(Job job) { allow_out_of_memory(cudaMallocManaged(job.memory, job.bytes), job); }

// The pool hands out device memory that it got back earlier, without a trip to the driver. Both calls join a queue of
// work (stream 0); a real program would not wait for them, but a fair timing must.
static void allocate_from_pool(Job job) {
    allow_out_of_memory(cudaMallocAsync(job.memory, job.bytes, 0), job);
    CHECK(cudaStreamSynchronize(0));
}
static void free_to_pool(Job job) {
    CHECK(cudaFreeAsync(*job.memory, 0));
    CHECK(cudaStreamSynchronize(0));
}

// Left alone, the pool returns all its spare memory at every synchronisation, and gains nothing.
static void let_pool_keep_memory(int device) {
    cudaMemPool_t pool;
    uint64_t keep_bytes = UINT64_MAX;
    CHECK(cudaDeviceGetDefaultMemPool(&pool, device));
    CHECK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_bytes));
}

enum { HOST, DEVICE, PINNED, MANAGED, POOL };
static void (*const releases[])(Job) = {free_host, free_device, free_pinned, free_device, free_to_pool};

static const Rung rungs[] = {
    {"malloc", allocate_host, ON_HOST, HOST},           {"malloc-touched", allocate_and_touch, ON_HOST, HOST},
    {"cudaMalloc", allocate_device, ON_DEVICE, DEVICE}, {"pinned", allocate_pinned, ON_DEVICE, PINNED},
    {"managed", allocate_managed, ON_DEVICE, MANAGED},  {"pool", allocate_from_pool, ON_DEVICE, POOL},
};

// Is it really memory? Write a pattern to all of it, and read that back. With cudaMemcpyDefault, CUDA works out the
// direction from the pointers.
static Verdict check_memory(Job job, const void *pattern, void *back) {
    memset(back, POISON, job.bytes);
    CHECK(cudaMemcpy(*job.memory, pattern, job.bytes, cudaMemcpyDefault));
    CHECK(cudaMemcpy(back, *job.memory, job.bytes, cudaMemcpyDefault));
    return check_bytes(back, pattern, job.bytes);
}

// These calls do their work on the CPU before they return, so the CPU's clock is the one to use.
static void time_apart(const Rung *rung, Job job, double *allocate_ms, double *free_ms) {
    double allocating[MOST_SAMPLES], freeing[MOST_SAMPLES], first = host_clock_ms();
    int samples = 0;
    do {
        double start = host_clock_ms();
        rung->run(job);
        double middle = host_clock_ms();
        if (!*job.memory) fail(EXIT_WRONG, "%s: memory ran out part way. Try a smaller --size.", rung->name);
        releases[rung->setting](job);
        freeing[samples] = host_clock_ms() - middle;
        allocating[samples++] = middle - start;
    } while (!has_enough_samples(samples, host_clock_ms() - first));
    *allocate_ms = median(allocating, samples);
    *free_ms = median(freeing, samples);
}

static void measure(Run *run, const Rung *rung, const void *pattern, void *back) {
    void *memory;
    Job job = {&memory, run->size.n};
    rung->run(job);
    if (!memory) return report_skipped(run, rung, "the system refused that much; try a smaller --size");
    Verdict verdict = check_memory(job, pattern, back);
    releases[rung->setting](job);

    double allocate_ms = 0, free_ms = 0;
    if (verdict.right) time_apart(rung, job, &allocate_ms, &free_ms);
    Work work = work_of(1, "pairs/s", 0);
    work.note = format_text("allocate %s, free %s", time_text(allocate_ms).text, time_text(free_ms).text);
    report(run, rung, verdict, allocate_ms + free_ms, work);
}

static void run_out_of_memory(void) {
    size_t free_bytes, total_bytes;
    CHECK(cudaMemGetInfo(&free_bytes, &total_bytes));
    void *memory;
    Job job = {&memory, 2 * total_bytes};
    allocate_device(job);
    if (memory) return free_device(job);  // WSL's driver may borrow host memory instead of refusing
    printf("\ncudaMalloc of %zu MiB, with %zu MiB free: out of memory. The program noticed, and carries on.\n",
           job.bytes / MIB, free_bytes / MIB);
}

static Need need(Size size) { return Need{3.0 * size.n, 1.0 * size.n}; }

int main(int argc, char **argv) {
    Lesson lesson = {"03_malloc", "allocate and free", rungs, COUNT(rungs), "bytes", need};
    set_default_sizes(&lesson, GIB, GIB, 16 * MIB, 64 * KIB);
    lesson.depends_on_host = true;
    Run run = start_lesson(&lesson, argc, argv);
    size_t bytes = run.size.n;
    void *pattern = host_bytes(bytes), *back = host_bytes(bytes);
    fill_random_bytes(pattern, bytes, 1);

    bool has_pool = gpu_attribute(cudaDevAttrMemoryPoolsSupported, run.gpu.device);
    if (has_pool) let_pool_keep_memory(run.gpu.device);

    for (const Rung *rung = rungs; rung < rungs + COUNT(rungs); rung++) {
        if (!wanted(&run, rung)) continue;
        // Managed memory moves a page at a time, which is slow, so it gets a small size unless you ask for more.
        run.size.n = rung->setting == MANAGED && !run.options.size.n ? smaller(bytes, 64 * MIB) : bytes;
        if (run.size.n != bytes) printf("(managed: %zu MiB only)\n", run.size.n / MIB);
        if (rung->setting == POOL && !has_pool) {
            report_skipped(&run, rung, "this GPU or driver has no memory pools; 'make run BACKEND=cpu' imitates one");
        } else {
            measure(&run, rung, pattern, back);
        }
    }
    if (!run.options.rung) run_out_of_memory();

    free(pattern);
    free(back);
    return finish_lesson(&run);
}
