// Lesson 07: count how often each byte value occurs. The data decides where each thread writes, so threads collide.
// Build: nvcc lessons/07_histogram/main.cu -o histogram      Run: ./histogram --file README.md
#include "../../common/lesson.h"

enum { BINS = 256, BLOCK = 1024, WARP = 32 };
typedef unsigned long long Count;  // 32 bits would wrap at 4 GiB

struct Job {
    Count *counts, *host_counts;
    uint8_t *bytes, *host_bytes;
    size_t n;
    size_t resident_blocks;
};

static void count_on_cpu(Job job) {
    memset(job.host_counts, 0, BINS * sizeof(Count));
    for (size_t i = 0; i < job.n; i++) job.host_counts[job.host_bytes[i]]++;
}

// A plain ++ would lose counts when two threads meet in a bin. Atomics are right, but they queue, and just 256
// bins serve the whole GPU.
__global__ void count_global(Count *counts, const uint8_t *bytes, size_t n) {
    size_t stride = (size_t)gridDim.x * BLOCK;
    for (size_t i = (size_t)blockIdx.x * BLOCK + threadIdx.x; i < n; i += stride) atomicAdd(&counts[bytes[i]], 1ull);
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

// Sixteen bytes in each load. With COPIES = 1, that is the only new idea.
//
// Shared memory has 32 banks, word w lying in bank w % 32, and a bank serves one address at a time. So a warp whose
// bins are 32 apart takes turns. With COPIES = 32 each lane has a column of its own, which lies wholly in one bank: no
// two lanes of a warp can ever meet, whatever the data.
template <int COPIES>
__global__ void __launch_bounds__(BLOCK) count_wide(Count *counts, const uint8_t *bytes, size_t n) {
    __shared__ unsigned bins[BINS][COPIES];
    for (unsigned i = threadIdx.x; i < BINS * COPIES; i += BLOCK) bins[i / COPIES][i % COPIES] = 0;
    __syncthreads();

    unsigned column = threadIdx.x % COPIES;
    size_t first = (size_t)blockIdx.x * BLOCK + threadIdx.x, stride = (size_t)gridDim.x * BLOCK;
#pragma unroll 2
    for (size_t i = first; i < n / 16; i += stride) {
        uint4 sixteen = ((const uint4 *)bytes)[i];
        unsigned words[4] = {sixteen.x, sixteen.y, sixteen.z, sixteen.w};
        for (int b = 0; b < 16; b++) atomicAdd(&bins[(words[b / 4] >> (b % 4 * 8)) & 0xff][column], 1u);
    }
    if (first < n % 16) atomicAdd(&bins[bytes[n - 1 - first]][column], 1u);  // the last 1 to 15 bytes
    __syncthreads();

    if (threadIdx.x >= BINS) return;
    unsigned sum = 0;
    // Each lane starts in its own bank here too.
    for (int c = 0; c < COPIES; c++) sum += bins[threadIdx.x][(column + c) % COPIES];
    if (sum) atomicAdd(&counts[threadIdx.x], (Count)sum);
}

// As many blocks as the GPU holds at once; but never so few that a block's 32-bit bins could wrap.
static unsigned grid_for(size_t n, size_t resident_blocks) {
    size_t useful = smaller(blocks_for(n, 16 * BLOCK), resident_blocks);
    return (unsigned)larger(useful, n / (2 * GIB) + 1);
}

static void launch(Job job, void (*kernel)(Count *, const uint8_t *, size_t)) {
    CHECK(cudaMemsetAsync(job.counts, 0, BINS * sizeof(Count)));
    kernel<<<grid_for(job.n, job.resident_blocks), BLOCK>>>(job.counts, job.bytes, job.n);
    CHECK(cudaGetLastError());
}
static void launch_global(Job job) { launch(job, count_global); }
static void launch_shared(Job job) { launch(job, count_shared); }
static void launch_wide(Job job) { launch(job, count_wide<1>); }
static void launch_columns(Job job) { launch(job, count_wide<WARP>); }

static const Rung rungs[] = {
    {"cpu", count_on_cpu, ON_HOST},
    {"global-atomics", launch_global, ON_DEVICE},
    {"shared-atomics", launch_shared, ON_DEVICE},
    {"wide-loads", launch_wide, ON_DEVICE},
    {"lane-columns", launch_columns, ON_DEVICE},
};

// --counts --file: the top rung at work. The GPU counts far faster than one thread can read, so several threads read,
// each into a pinned buffer of its own. A histogram does not care in what order the pieces come.
enum { MOST_READERS = 6, READER_PIECE = 2 << 20 };
typedef struct {
    Input *file;
    Job job;
    int device;
} Reading;

static void *read_and_count(void *argument) {
    const Reading *reading = (const Reading *)argument;
    uint8_t *pinned, *piece;
    cudaStream_t stream;
    CHECK(cudaSetDevice(reading->device));
    CHECK(cudaMallocHost(&pinned, READER_PIECE));
    CHECK(cudaMalloc(&piece, READER_PIECE));
    CHECK(cudaStreamCreate(&stream));
    for (size_t n = READER_PIECE; n == READER_PIECE;) {
        n = read_piece(reading->file, pinned, READER_PIECE);
        CHECK(cudaMemcpyAsync(piece, pinned, n, cudaMemcpyHostToDevice, stream));
        count_wide<WARP>
            <<<grid_for(n, reading->job.resident_blocks), BLOCK, 0, stream>>>(reading->job.counts, piece, n);
        CHECK(cudaGetLastError());
        CHECK(cudaStreamSynchronize(stream));
    }
    CHECK(cudaStreamDestroy(stream));
    CHECK(cudaFree(piece));
    CHECK(cudaFreeHost(pinned));
    return NULL;
}

static void count_file(Run *run, Job job, Count *totals) {
    Reading reading = {&run->options.file, job, run->gpu.device};
    size_t readers = smaller(smaller(MOST_READERS, usable_cores()), reading.file->status.st_size / (16 * MIB) + 1);
    pthread_t threads[MOST_READERS];
    CHECK(cudaMemset(job.counts, 0, BINS * sizeof(Count)));
    for (size_t r = 0; r < readers; r++) threads[r] = start_thread(read_and_count, &reading);
    for (size_t r = 0; r < readers; r++) pthread_join(threads[r], NULL);
    CHECK(cudaMemcpy(totals, job.counts, BINS * sizeof(Count), cudaMemcpyDeviceToHost));
}

// The ladder. A file climbs it a piece at a time, and each rung's times add up.
typedef struct {
    Verdict verdict;
    double ms;
    Estimate estimate;
} Score;

static void climb(const Run *run, Job job, Score *scores, Count *totals) {
    Count want[BINS] = {};
    for (size_t i = 0; i < job.n; i++) want[job.host_bytes[i]]++;
    for (int bin = 0; bin < BINS; bin++) totals[bin] += want[bin];
    CHECK(cudaMemcpy(job.bytes, job.host_bytes, job.n, cudaMemcpyHostToDevice));

    for (size_t r = 0; r < COUNT(rungs); r++) {
        const Rung *rung = &rungs[r];
        if (!wanted(run, rung) || !scores[r].verdict.right) continue;
        memset(job.host_counts, POISON, sizeof want);
        CHECK(cudaMemset(job.counts, POISON, sizeof want));
        rung->run(job);
        if (rung->place == ON_DEVICE) {
            CHECK(cudaMemcpy(job.host_counts, job.counts, sizeof want, cudaMemcpyDeviceToHost));
        }
        Verdict verdict = check_counts(job.host_counts, want, BINS);

        Timer timer = start_timer(rung->place);
        while (verdict.right && timer_running(&timer)) rung->run(job);
        verdict.result += scores[r].verdict.result;
        scores[r] = Score{verdict, scores[r].ms + timer.ms, add_estimates(scores[r].estimate, timer.estimate)};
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

static void run_ladder(Run *run, Job job, Count *totals) {
    size_t room = run->size.n;
    job.host_bytes = (uint8_t *)host_bytes(room);
    job.bytes = (uint8_t *)device_bytes(room);
    Score scores[COUNT(rungs)];
    for (size_t r = 0; r < COUNT(rungs); r++) scores[r] = Score{right_with(0), 0, {}};

    if (run->options.file.path) {
        run->size.n = 0;
        do {
            job.n = read_piece(&run->options.file, job.host_bytes, room);
            if (job.n > 0 || run->size.n == 0) climb(run, job, scores, totals);
            run->size.n += job.n;
        } while (job.n == room);
    } else {
        job.n = room;
        make_data(job.host_bytes, job.n, run->options.data);
        climb(run, job, scores, totals);
    }

    for (size_t r = 0; r < COUNT(rungs); r++) {
        Work work = memory_work(run, run->size.n);
        work.estimate = scores[r].estimate;
        if (wanted(run, &rungs[r])) report(run, &rungs[r], scores[r].verdict, scores[r].ms, work);
    }
    free(job.host_bytes);
    CHECK(cudaFree(job.bytes));
}

static Need need(Size size) { return Need{1.0 * size.n, 1.0 * size.n}; }

int main(int argc, char **argv) {
    Lesson lesson = {"07_histogram", "count each byte value", rungs, COUNT(rungs), "bytes", need, data_kinds,
                     BYTE_FILE};
    set_default_sizes(&lesson, 256 * MIB, 32 * MIB, 4 * MIB, 64 * KIB);
    Run run = start_lesson(&lesson, argc, argv);
    Count host_counts[BINS], totals[BINS] = {};
    Job job = {(Count *)device_bytes(sizeof totals), host_counts};
    job.resident_blocks = run.gpu.sms * (run.gpu.threads_per_sm / BLOCK);

    if (run.options.counts && run.options.file.path) {
        count_file(&run, job, totals);
    } else {
        run_ladder(&run, job, totals);
    }
    if (!run.options.counts) {
        print_byte_chart(totals);
    } else if (!run.wrong) {
        for (int bin = 0; bin < BINS; bin++) fprintf(run.data, "%d %llu\n", bin, totals[bin]);
    }

    CHECK(cudaFree(job.counts));
    return finish_lesson(&run);
}
