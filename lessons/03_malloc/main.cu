// Lesson 03: five kinds of memory, and what it costs to get each and give it back. Like malloc, each allocator here
// returns NULL if there is not enough.
// Build: nvcc lessons/03_malloc/main.cu -o malloc      Run: ./malloc --size 64M
#include "../../common/lesson.h"

// malloc only reserves addresses. The system finds a real page of memory when each is first written, so writing one
// byte in each page shows the bill that malloc put off.
static void *allocate_and_touch(size_t bytes) {
    volatile char *memory = (volatile char *)malloc(bytes);  // volatile, or the compiler may drop unread writes
    size_t page = sysconf(_SC_PAGESIZE);
    for (size_t i = 0; memory && i < bytes; i += page) memory[i] = 1;
    return (void *)memory;
}

// Running out of memory is an error that a program can survive. Any other still ends it.
static bool ran_out(cudaError_t error) {
    if (error == cudaErrorMemoryAllocation) {
        cudaGetLastError();  // clear it, or the next check of a launch would find it and blame the launch
        return true;
    }
    CHECK(error);
    return false;
}

// The GPU's own memory. The CPU may hold the pointer, but must never follow it.
static void *allocate_device(size_t bytes) {
    void *memory;
    cudaError_t error = cudaMalloc(&memory, bytes);
    return ran_out(error) ? NULL : memory;
}

static void free_device(void *memory) { CHECK(cudaFree(memory)); }

// Host memory that the system promises never to move, so the GPU can fetch from it unaided. Every page is found now.
static void *allocate_pinned(size_t bytes) {
    void *memory;
    cudaError_t error = cudaMallocHost(&memory, bytes);
    return ran_out(error) ? NULL : memory;
}

static void free_pinned(void *memory) { CHECK(cudaFreeHost(memory)); }

// One pointer for both sides. Pages move to whichever touches them, so this too is paid for later. cudaFree frees it.
static void *allocate_managed(size_t bytes) {
    void *memory;
    cudaError_t error = cudaMallocManaged(&memory, bytes);
    return ran_out(error) ? NULL : memory;
}

// The pool hands out device memory that it got back earlier, without a trip to the driver. Both calls join a queue of
// work (stream 0); a real program would not wait for them, but a fair timing must.
static void *allocate_from_pool(size_t bytes) {
    void *memory;
    cudaError_t error = cudaMallocAsync(&memory, bytes, 0);
    if (ran_out(error)) return NULL;
    CHECK(cudaStreamSynchronize(0));
    return memory;
}

static void free_to_pool(void *memory) {
    CHECK(cudaFreeAsync(memory, 0));
    CHECK(cudaStreamSynchronize(0));
}

// Left alone, the pool returns all its spare memory at every synchronisation, and gains nothing.
// False if this GPU or driver has no pools.
static bool let_pool_keep_memory(int device) {
    int has_pools;
    CHECK(cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, device));
    if (!has_pools) return false;
    cudaMemPool_t pool;
    uint64_t keep_bytes = UINT64_MAX;
    CHECK(cudaDeviceGetDefaultMemPool(&pool, device));
    CHECK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_bytes));
    return true;
}

static void run_out_of_memory(void) {
    size_t free_bytes, total_bytes;
    CHECK(cudaMemGetInfo(&free_bytes, &total_bytes));
    void *memory = allocate_device(2 * total_bytes);
    if (memory) {  // WSL's driver may borrow host memory instead of refusing
        free_device(memory);
        return;
    }
    printf("\ncudaMalloc of %zu MiB, with %zu MiB free: out of memory. The program noticed, and carries on.\n",
           2 * total_bytes / MIB, free_bytes / MIB);
}

// ---- The harness: it checks each rung, times it, and prints the table.

typedef struct {
    const char *name;
    Place place;
    void *(*allocate)(size_t bytes);
    void (*release)(void *memory);
} Rung;

static const Rung rungs[] = {
    {"malloc", ON_HOST, malloc, free},
    {"malloc-touched", ON_HOST, allocate_and_touch, free},
    {"cudaMalloc", ON_DEVICE, allocate_device, free_device},
    {"pinned", ON_DEVICE, allocate_pinned, free_pinned},
    {"managed", ON_DEVICE, allocate_managed, free_device},
    {"pool", ON_DEVICE, allocate_from_pool, free_to_pool},
};

// Is it really memory? Write a pattern to all of it, and read that back. With cudaMemcpyDefault, CUDA works out the
// direction from the pointers.
static Verdict check_memory(void *memory, size_t bytes, const void *pattern, void *back) {
    memset(back, POISON, bytes);
    CHECK(cudaMemcpy(memory, pattern, bytes, cudaMemcpyDefault));
    CHECK(cudaMemcpy(back, memory, bytes, cudaMemcpyDefault));
    return check_bytes(back, pattern, bytes);
}

// These calls do their work on the CPU before they return, so the CPU's clock is the one to use.
static void time_apart(const Rung *rung, size_t bytes, double *allocate_ms, double *free_ms) {
    double allocating[MOST_SAMPLES], freeing[MOST_SAMPLES], first = host_clock_ms();
    int samples = 0;
    do {
        double start = host_clock_ms();
        void *memory = rung->allocate(bytes);
        double middle = host_clock_ms();
        if (!memory) fail(EXIT_WRONG, "%s: memory ran out part way. Try a smaller --size.", rung->name);
        rung->release(memory);
        freeing[samples] = host_clock_ms() - middle;
        allocating[samples++] = middle - start;
    } while (!has_enough_samples(samples, host_clock_ms() - first));
    *allocate_ms = median(allocating, samples);
    *free_ms = median(freeing, samples);
}

static void measure(Run *run, const Rung *rung, const void *pattern, void *back) {
    void *memory = rung->allocate(run->size.n);
    if (!memory) return report_skipped(run, rung->name, "the system refused that much; try a smaller --size");
    Verdict verdict = check_memory(memory, run->size.n, pattern, back);
    rung->release(memory);

    double allocate_ms = 0, free_ms = 0;
    if (verdict.right) time_apart(rung, run->size.n, &allocate_ms, &free_ms);
    Work work = work_of(1, "pairs/s", 0);
    work.note = format_text("allocate %s, free %s", time_text(allocate_ms).text, time_text(free_ms).text);
    report(run, Row{rung->name, rung->place, verdict, allocate_ms + free_ms}, work);
}

static Need need(Size size) { return Need{3.0 * size.n, 1.0 * size.n}; }

int main(int argc, char **argv) {
    Lesson lesson = {"03_malloc", "allocate and free", NAMES_OF(rungs), "bytes", need};
    lesson.depends_on_host = true;
    lesson.gpu_size = GIB;
    lesson.watchdog_size = GIB;
    lesson.cpu_size = 16 * MIB;
    lesson.checker_size = 64 * KIB;
    Run run = read_options(&lesson, argc, argv);
    start_lesson(&run);
    size_t bytes = run.size.n;
    void *pattern = host_bytes(bytes), *back = host_bytes(bytes);
    fill_random_bytes(pattern, bytes, 1);
    bool has_pool = let_pool_keep_memory(run.gpu.device);

    for (const Rung *rung = rungs; rung < rungs + COUNT(rungs); rung++) {
        if (!wanted(&run, rung->name)) continue;
        // Managed memory moves a page at a time, which is slow, so it gets a small size unless you ask for more.
        bool shrinks = rung->allocate == allocate_managed && !run.options.size.n;
        run.size.n = shrinks ? smaller(bytes, 64 * MIB) : bytes;
        if (run.size.n != bytes) printf("(managed: %zu MiB only)\n", run.size.n / MIB);
        if (rung->allocate == allocate_from_pool && !has_pool) {
            report_skipped(&run, rung->name, "this GPU or driver has no pools; 'make run BACKEND=cpu' imitates one");
        } else {
            measure(&run, rung, pattern, back);
        }
    }
    if (!run.options.rung) run_out_of_memory();

    free(pattern);
    free(back);
    return finish_lesson(&run);
}
