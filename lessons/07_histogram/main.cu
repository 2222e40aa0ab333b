// Lesson 07: count how often each byte value occurs. The data decides where each thread writes, so threads collide.
// Build: nvcc lessons/07_histogram/main.cu -o histogram      Run: ./histogram --file README.md
#include "../../common/lesson.h"

enum { BINS = 256, BLOCK = 1024, WARP = 32 };
typedef unsigned long long Count;  // 32 bits would wrap at 4 GiB

static void count_on_cpu(Count *counts, const uint8_t *bytes, size_t n) {
    memset(counts, 0, BINS * sizeof(Count));
    for (size_t i = 0; i < n; i++) counts[bytes[i]]++;
}

static size_t full_grid;  // as many blocks as the GPU holds at once; main sets it

// That many blocks, if each has 16 bytes a thread to count; but never so few that one gets more than 2 GiB.
static unsigned grid_for(size_t n) {
    size_t useful = smaller(blocks_for(n, 16 * BLOCK), full_grid);
    return larger(useful, n / (2 * GIB) + 1);
}

// A plain ++ would lose counts when two threads meet in a bin. Atomics are right, but they queue, and just 256
// bins serve the whole GPU.
__global__ void count_global(Count *counts, const uint8_t *bytes, size_t n) {
    size_t stride = (size_t)gridDim.x * BLOCK;
    for (size_t i = (size_t)blockIdx.x * BLOCK + threadIdx.x; i < n; i += stride) atomicAdd(&counts[bytes[i]], 1ull);
}

static void launch_global(Count *counts, const uint8_t *bytes, size_t n) {
    CHECK(cudaMemsetAsync(counts, 0, BINS * sizeof(Count)));
    count_global<<<grid_for(n), BLOCK>>>(counts, bytes, n);
    CHECK(cudaGetLastError());
}

// Each block counts in its own shared memory, and touches the global bins just once each, at the end.
__global__ void count_shared(Count *counts, const uint8_t *bytes, size_t n) {
    __shared__ unsigned bins[BINS];
    if (threadIdx.x < BINS) bins[threadIdx.x] = 0;
    __syncthreads();
    size_t stride = (size_t)gridDim.x * BLOCK;
    for (size_t i = (size_t)blockIdx.x * BLOCK + threadIdx.x; i < n; i += stride) atomicAdd(&bins[bytes[i]], 1u);
    __syncthreads();
    if (threadIdx.x < BINS) atomicAdd(&counts[threadIdx.x], (Count)bins[threadIdx.x]);
}

static void launch_shared(Count *counts, const uint8_t *bytes, size_t n) {
    CHECK(cudaMemsetAsync(counts, 0, BINS * sizeof(Count)));
    count_shared<<<grid_for(n), BLOCK>>>(counts, bytes, n);
    CHECK(cudaGetLastError());
}

// Sixteen bytes in each load. With one copy of the bins, that is the only new idea.
//
// Shared memory has 32 banks, word w lying in bank w % 32, and a bank serves one address at a time. So a warp whose
// bins are 32 apart takes turns. With 32 copies side by side, each lane has a column of its own, which lies wholly in
// one bank: no two lanes of a warp can ever meet, whatever the data. `copies` is a power of two.
__global__ void count_wide(Count *counts, const uint8_t *bytes, size_t n, unsigned copies) {
    extern __shared__ unsigned bins[];  // BINS rows of `copies` words: the launch gives the size
    for (unsigned i = threadIdx.x; i < BINS * copies; i += BLOCK) bins[i] = 0;
    __syncthreads();

    unsigned column = threadIdx.x & (copies - 1);  // threadIdx.x % copies, without the slow division
    size_t first = (size_t)blockIdx.x * BLOCK + threadIdx.x, stride = (size_t)gridDim.x * BLOCK;
#pragma unroll 2
    for (size_t i = first; i < n / 16; i += stride) {
        uint4 sixteen = ((const uint4 *)bytes)[i];
        unsigned words[4] = {sixteen.x, sixteen.y, sixteen.z, sixteen.w};
        for (int b = 0; b < 16; b++) {
            unsigned value = (words[b / 4] >> (b % 4 * 8)) & 0xff;
            atomicAdd(&bins[value * copies + column], 1u);
        }
    }
    if (first < n % 16) atomicAdd(&bins[bytes[n - 1 - first] * copies + column], 1u);  // the last 1 to 15 bytes
    __syncthreads();

    // A thread adds up one row. Each lane starts in its own column, so that they stay in different banks here too.
    if (threadIdx.x >= BINS) return;
    unsigned sum = 0;
    for (unsigned c = 0; c < copies; c++) sum += bins[threadIdx.x * copies + ((column + c) & (copies - 1))];
    if (sum) atomicAdd(&counts[threadIdx.x], (Count)sum);
}

// Adds to the counts that are there.
static void queue_wide(Count *counts, const uint8_t *bytes, size_t n, unsigned copies, cudaStream_t stream) {
    size_t shared_bytes = BINS * copies * sizeof(unsigned);
    count_wide<<<grid_for(n), BLOCK, shared_bytes, stream>>>(counts, bytes, n, copies);
    CHECK(cudaGetLastError());
}

static void launch_wide(Count *counts, const uint8_t *bytes, size_t n) {
    CHECK(cudaMemsetAsync(counts, 0, BINS * sizeof(Count)));
    queue_wide(counts, bytes, n, 1, 0);
}

static void launch_columns(Count *counts, const uint8_t *bytes, size_t n) {
    CHECK(cudaMemsetAsync(counts, 0, BINS * sizeof(Count)));
    queue_wide(counts, bytes, n, WARP, 0);
}

// ---- The harness: it checks each rung, times it, and prints the table. It also counts files.

typedef struct {
    const char *name;
    Place place;
    void (*count)(Count *counts, const uint8_t *bytes, size_t n);
} Rung;

static const Rung rungs[] = {
    {"cpu", ON_HOST, count_on_cpu},
    {"global-atomics", ON_DEVICE, launch_global},
    {"shared-atomics", ON_DEVICE, launch_shared},
    {"wide-loads", ON_DEVICE, launch_wide},
    {"lane-columns", ON_DEVICE, launch_columns},
};

static Input file;
static const char *only_counts;
static const Option options[] = {
    {"file", "PATH", &file.path, "count the bytes of a file of any length; - is stdin"},
    {"counts", NULL, &only_counts, "run only the top rung, and print only 256 lines of 'value count'"},
    {NULL},
};

static Count *gpu_counts;

// --counts --file: the top rung at work. The GPU counts far faster than one thread can read, so several threads read,
// each into a pinned buffer of its own. A histogram does not care in what order the pieces come.
static void *read_and_count(void *device) {
    size_t room = 2 * MIB;
    uint8_t *pinned, *gpu_piece;
    cudaStream_t stream;
    CHECK(cudaSetDevice(*(int *)device));
    CHECK(cudaMallocHost(&pinned, room));
    CHECK(cudaMalloc(&gpu_piece, room));
    CHECK(cudaStreamCreate(&stream));
    for (size_t n = room; n == room;) {
        n = read_piece(&file, pinned, room);
        CHECK(cudaMemcpyAsync(gpu_piece, pinned, n, cudaMemcpyHostToDevice, stream));
        queue_wide(gpu_counts, gpu_piece, n, WARP, stream);
        CHECK(cudaStreamSynchronize(stream));
    }
    CHECK(cudaStreamDestroy(stream));
    CHECK(cudaFree(gpu_piece));
    CHECK(cudaFreeHost(pinned));
    return NULL;
}

static void count_file(Count *totals, int device) {
    enum { MOST_READERS = 6 };
    size_t readers = smaller(smaller(MOST_READERS, usable_cores()), file.status.st_size / (16 * MIB) + 1);
    pthread_t threads[MOST_READERS];
    CHECK(cudaMemset(gpu_counts, 0, BINS * sizeof(Count)));
    for (size_t r = 0; r < readers; r++) threads[r] = start_thread(read_and_count, &device);
    for (size_t r = 0; r < readers; r++) pthread_join(threads[r], NULL);
    CHECK(cudaMemcpy(totals, gpu_counts, BINS * sizeof(Count), cudaMemcpyDeviceToHost));
}

// A file climbs the ladder a piece at a time, and each rung's times add up in its row.
static void climb(const Run *run, Row *rows, Count *totals, const uint8_t *bytes, uint8_t *gpu_bytes, size_t n) {
    Count want[BINS] = {}, got[BINS];
    for (size_t i = 0; i < n; i++) want[bytes[i]]++;
    for (int bin = 0; bin < BINS; bin++) totals[bin] += want[bin];
    CHECK(cudaMemcpy(gpu_bytes, bytes, n, cudaMemcpyHostToDevice));

    for (size_t r = 0; r < COUNT(rungs); r++) {
        if (!wanted(run, rungs[r].name) || !rows[r].verdict.right) continue;
        bool on_device = rungs[r].place == ON_DEVICE;
        Count *counts = on_device ? gpu_counts : got;
        const uint8_t *input = on_device ? gpu_bytes : bytes;
        memset(got, POISON, sizeof got);
        CHECK(cudaMemset(gpu_counts, POISON, sizeof got));
        rungs[r].count(counts, input, n);
        if (on_device) CHECK(cudaMemcpy(got, gpu_counts, sizeof got, cudaMemcpyDeviceToHost));
        Verdict verdict = check_counts(got, want, BINS);

        Timer timer = start_timer(rungs[r].place);
        while (verdict.right && timer_running(&timer)) rungs[r].count(counts, input, n);
        verdict.result += rows[r].verdict.result;
        rows[r].verdict = verdict;
        rows[r].ms += timer.ms;
        rows[r].estimate = add_estimates(rows[r].estimate, timer.estimate);
    }
}

enum { UNIFORM, CONSTANT, SKEWED, ONE_BANK };
static const char *const data_kinds[] = {"uniform", "constant", "skewed", "one-bank", NULL};

static void make_data(uint8_t *bytes, size_t n, int kind) {
    const uint64_t each = 0x0101010101010101;  // times a byte: eight copies of it
    for (size_t i = 0; i < n; i += 8) {
        uint64_t eight = random_bits(1, i);
        if (kind == CONSTANT) eight = 7 * each;
        if (kind == SKEWED) {  // 64 values of unequal weight, much as in text
            eight = 0x20 * each | (0x5f * each & eight & (random_bits(2, i) | random_bits(3, i)));
        }
        if (kind == ONE_BANK) eight &= 0xe0 * each;  // multiples of 32
        memcpy(bytes + i, &eight, smaller(8, n - i));
    }
}

static void run_ladder(Run *run, Count *totals) {
    size_t room = run->size.n;
    uint8_t *bytes = (uint8_t *)host_bytes(room), *gpu_bytes;
    CHECK(cudaMalloc(&gpu_bytes, room));
    Row rows[COUNT(rungs)];
    for (size_t r = 0; r < COUNT(rungs); r++) rows[r] = Row{rungs[r].name, rungs[r].place, right_with(0)};

    if (file.path) {
        run->size.n = 0;
        for (size_t n = room; n == room; run->size.n += n) {
            n = read_piece(&file, bytes, room);
            if (n > 0 || run->size.n == 0) climb(run, rows, totals, bytes, gpu_bytes, n);
        }
    } else {
        make_data(bytes, room, run->options.data);
        climb(run, rows, totals, bytes, gpu_bytes, room);
    }

    for (size_t r = 0; r < COUNT(rungs); r++) {
        if (wanted(run, rungs[r].name)) report(run, rows[r], memory_work(run, run->size.n));
    }
    free(bytes);
    CHECK(cudaFree(gpu_bytes));
}

// Sixteen values to a line.
static void print_chart(const Count *counts) {
    Count lines[BINS / 16] = {}, total = 0, longest = 1;
    for (int value = 0; value < BINS; value++) {
        lines[value / 16] += counts[value];
        total += counts[value];
        longest = larger(longest, lines[value / 16]);
    }
    printf("\n%llu bytes, by value\n", total);
    for (int first = 0; first < BINS; first += 16) {
        Count count = lines[first / 16];
        printf("%3d-%-3d %s %llu\n", first, first + 15, bar_text((double)count / longest, 40).text, count);
    }
}

static void heed_own_options(Run *run) {
    refuse_together(only_counts && run->options.csv, "--counts", "--csv");
    refuse_together(only_counts && run->options.rung, "--counts", "--rung");
    refuse_together(file.path && run->options.size.n, "--file", "--size");
    refuse_together(file.path && run->options.data_given, "--file", "--data");
    if (file.path) open_input(&file);
    run->own_input = file.path;
    run->prints_only_data = only_counts != NULL;
    if (only_counts) run->options.rung = rungs[COUNT(rungs) - 1].name;
}

static Need need(Size size) { return Need{1.0 * size.n, 1.0 * size.n}; }

int main(int argc, char **argv) {
    Lesson lesson = {"07_histogram", "count each byte value", NAMES_OF(rungs), "bytes", need};
    lesson.data_kinds = data_kinds;
    lesson.options = options;
    lesson.gpu_size = 256 * MIB;
    lesson.watchdog_size = 32 * MIB;
    lesson.cpu_size = 4 * MIB;
    lesson.checker_size = 64 * KIB;
    Run run = read_options(&lesson, argc, argv);
    heed_own_options(&run);
    start_lesson(&run);
    full_grid = run.gpu.sms * (run.gpu.threads_per_sm / BLOCK);
    Count totals[BINS] = {};
    CHECK(cudaMalloc(&gpu_counts, sizeof totals));

    if (only_counts && file.path) {
        count_file(totals, run.gpu.device);
    } else {
        run_ladder(&run, totals);
    }
    if (!only_counts) {
        print_chart(totals);
    } else if (!run.wrong) {
        for (int bin = 0; bin < BINS; bin++) fprintf(run.data, "%d %llu\n", bin, totals[bin]);
    }

    CHECK(cudaFree(gpu_counts));
    return finish_lesson(&run);
}
