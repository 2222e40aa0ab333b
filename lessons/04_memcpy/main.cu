// Lesson 04: moving bytes between host and device. The link between them is the narrowest part of the machine.
// Build: nvcc lessons/04_memcpy/main.cu -o memcpy      Run: ./memcpy --size 1G
#include "../../common/lesson.h"

enum { SMALL_COPY = 16 << 10, MOST_WORKERS = 12, PIECE = 2 << 20 };

// Two pinned buffers, each with a stream of its own: while the GPU copies one, a host thread works on the other.
typedef struct {
    char *buffer[2];
    cudaStream_t stream[2];
} Stage;

struct Job {
    char *to, *from;
    size_t bytes;
    cudaMemcpyKind direction;
    char *second_to, *second_from;  // the copy that goes the other way at the same time
    Stage *stages;
    int stage_count;
};

static void copy_on_host(Job job) { memcpy(job.to, job.from, job.bytes); }

// cudaMemcpy may return before the last bytes land (always, from device to device), so wait before stopping a clock.
static void copy_whole(Job job) {
    CHECK(cudaMemcpy(job.to, job.from, job.bytes, job.direction));
    CHECK(cudaDeviceSynchronize());
}

// The same copy, only queued. Events then time the GPU's work alone.
static void copy_on_device(Job job) { CHECK(cudaMemcpyAsync(job.to, job.from, job.bytes, job.direction)); }

// Each call costs some microseconds, however little it moves.
static void copy_in_small_pieces(Job job) {
    for (size_t at = 0; at < job.bytes; at += SMALL_COPY) {
        CHECK(cudaMemcpy(job.to + at, job.from + at, smaller(SMALL_COPY, job.bytes - at), job.direction));
    }
    CHECK(cudaDeviceSynchronize());
}

// A stream is a queue. Work in one stream runs in order, work in different streams may overlap, and the link has
// separate wires for each direction.
static void copy_both_ways(Job job) {
    cudaStream_t *streams = job.stages[0].stream;
    CHECK(cudaMemcpyAsync(job.to, job.from, job.bytes, cudaMemcpyHostToDevice, streams[0]));
    CHECK(cudaMemcpyAsync(job.second_to, job.second_from, job.bytes, cudaMemcpyDeviceToHost, streams[1]));
    CHECK(cudaDeviceSynchronize());
}

// The top rung. The GPU can only fetch from pinned memory, so cudaMemcpy passes pageable memory through a pinned buffer
// of its own, with one thread doing the memcpy. That thread is the bottleneck. So do the same, with several.
typedef struct {
    char *to, *from;
    size_t bytes;
    cudaMemcpyKind direction;
    Stage *stage;
    int device;
    pthread_t thread;
} Share;

static void upload_share(const Share *share) {
    const Stage *stage = share->stage;
    for (size_t at = 0, turn = 0; at < share->bytes; at += PIECE, turn ^= 1) {
        size_t bytes = smaller(PIECE, share->bytes - at);
        CHECK(cudaStreamSynchronize(stage->stream[turn]));  // the GPU must be done with this buffer's last piece
        memcpy(stage->buffer[turn], share->from + at, bytes);
        CHECK(cudaMemcpyAsync(share->to + at, stage->buffer[turn], bytes, share->direction, stage->stream[turn]));
    }
    for (int turn = 0; turn < 2; turn++) CHECK(cudaStreamSynchronize(stage->stream[turn]));
}

static void request_piece(const Share *share, size_t at, size_t turn) {
    if (at >= share->bytes) return;
    CHECK(cudaMemcpyAsync(share->stage->buffer[turn], share->from + at, smaller(PIECE, share->bytes - at),
                          share->direction, share->stage->stream[turn]));
}

static void download_share(const Share *share) {
    request_piece(share, 0, 0);
    for (size_t at = 0, turn = 0; at < share->bytes; at += PIECE, turn ^= 1) {
        request_piece(share, at + PIECE, turn ^ 1);  // the next piece travels while this one is unpacked
        CHECK(cudaStreamSynchronize(share->stage->stream[turn]));
        memcpy(share->to + at, share->stage->buffer[turn], smaller(PIECE, share->bytes - at));
    }
}

static void *copy_share(void *argument) {
    const Share *share = (const Share *)argument;
    CHECK(cudaSetDevice(share->device));  // each host thread has a current device of its own
    if (share->direction == cudaMemcpyHostToDevice) {
        upload_share(share);
    } else {
        download_share(share);
    }
    return NULL;
}

static void copy_staged(Job job) {
    size_t workers = smaller(job.stage_count, job.bytes / PIECE);
    if (workers < 2) return copy_whole(job);  // too little to be worth starting threads for

    int device;
    CHECK(cudaGetDevice(&device));
    Share shares[MOST_WORKERS];
    for (size_t w = 0; w < workers; w++) {
        size_t begin = job.bytes * w / workers, end = job.bytes * (w + 1) / workers;
        shares[w] = Share{job.to + begin, job.from + begin, end - begin, job.direction, &job.stages[w], device};
        shares[w].thread = start_thread(copy_share, &shares[w]);
    }
    for (size_t w = 0; w < workers; w++) pthread_join(shares[w].thread, NULL);
}

// Pinning is slow (lesson 03), so the stages are made once and serve every copy.
static int open_stages(Stage *stages) {
    int count = (int)smaller(MOST_WORKERS, usable_cores());
    for (int w = 0; w < count; w++) {
        for (int turn = 0; turn < 2; turn++) {
            CHECK(cudaMallocHost(&stages[w].buffer[turn], PIECE));
            CHECK(cudaStreamCreate(&stages[w].stream[turn]));
        }
    }
    return count;
}

static void close_stages(Stage *stages, int count) {
    for (int w = 0; w < count; w++) {
        for (int turn = 0; turn < 2; turn++) {
            CHECK(cudaFreeHost(stages[w].buffer[turn]));
            CHECK(cudaStreamDestroy(stages[w].stream[turn]));
        }
    }
}

// A rung's setting names the two kinds of memory that it copies between.
enum { PAGEABLE, PINNED, DEVICE, KINDS };
#define ROUTE(from, to) ((from)*KINDS + (to))

static const Rung rungs[] = {
    {"host-to-host", copy_on_host, ON_HOST, ROUTE(PAGEABLE, PAGEABLE)},
    {"pageable-up", copy_whole, WITH_COPIES, ROUTE(PAGEABLE, DEVICE)},
    {"pageable-down", copy_whole, WITH_COPIES, ROUTE(DEVICE, PAGEABLE)},
    {"device-to-device", copy_on_device, ON_DEVICE, ROUTE(DEVICE, DEVICE)},
    {"pinned-up", copy_whole, WITH_COPIES, ROUTE(PINNED, DEVICE)},
    {"pinned-down", copy_whole, WITH_COPIES, ROUTE(DEVICE, PINNED)},
    {"small-copies", copy_in_small_pieces, WITH_COPIES, ROUTE(PINNED, DEVICE)},
    {"both-ways", copy_both_ways, WITH_COPIES, ROUTE(PINNED, DEVICE)},
    {"staged-up", copy_staged, WITH_COPIES, ROUTE(PAGEABLE, DEVICE)},
    {"staged-down", copy_staged, WITH_COPIES, ROUTE(DEVICE, PAGEABLE)},
};

// In each kind of memory, one buffer that holds the pattern and one to copy into.
typedef struct {
    char *source[KINDS], *target[KINDS];
    size_t bytes;
} Buffers;

static Buffers open_buffers(size_t bytes, bool pinned_too) {
    Buffers buffers = {{}, {}, bytes};
    char *pattern = buffers.source[PAGEABLE] = (char *)host_bytes(bytes);
    fill_random_bytes(pattern, bytes, 1);
    buffers.target[PAGEABLE] = (char *)host_bytes(bytes);
    if (pinned_too) {
        buffers.source[PINNED] = (char *)pinned_bytes_or_null(bytes);
        buffers.target[PINNED] = (char *)pinned_bytes_or_null(bytes);
    }
    if (buffers.source[PINNED]) memcpy(buffers.source[PINNED], pattern, bytes);
    buffers.source[DEVICE] = (char *)copy_to_device(pattern, bytes);
    buffers.target[DEVICE] = (char *)device_bytes(bytes);
    return buffers;
}

static void close_buffers(const Buffers *buffers) {
    free(buffers->source[PAGEABLE]);
    free(buffers->target[PAGEABLE]);
    CHECK(cudaFreeHost(buffers->source[PINNED]));
    CHECK(cudaFreeHost(buffers->target[PINNED]));
    CHECK(cudaFree(buffers->source[DEVICE]));
    CHECK(cudaFree(buffers->target[DEVICE]));
}

static void poison_targets(const Buffers *buffers) {
    memset(buffers->target[PAGEABLE], POISON, buffers->bytes);
    if (buffers->target[PINNED]) memset(buffers->target[PINNED], POISON, buffers->bytes);
    CHECK(cudaMemset(buffers->target[DEVICE], POISON, buffers->bytes));
    CHECK(cudaDeviceSynchronize());
}

static Verdict check_target(const Buffers *buffers, int kind) {
    if (kind == DEVICE) {
        CHECK(cudaMemcpy(buffers->target[PAGEABLE], buffers->target[DEVICE], buffers->bytes, cudaMemcpyDeviceToHost));
        kind = PAGEABLE;
    }
    return check_bytes(buffers->target[kind], buffers->source[PAGEABLE], buffers->bytes);
}

static Job make_job(const Buffers *buffers, int from, int to, Stage *stages, int stage_count) {
    cudaMemcpyKind direction = from != DEVICE ? cudaMemcpyHostToDevice
                               : to != DEVICE ? cudaMemcpyDeviceToHost
                                              : cudaMemcpyDeviceToDevice;
    return Job{buffers->target[to],   buffers->source[from], buffers->bytes, direction,
               buffers->target[from], buffers->source[to],   stages,         stage_count};
}

static Need need(Size size) { return Need{4.0 * size.n, 2.0 * size.n}; }

int main(int argc, char **argv) {
    Lesson lesson = {"04_memcpy", "copy between host and device", rungs, COUNT(rungs), "bytes", need};
    set_default_sizes(&lesson, 256 * MIB, 256 * MIB, 16 * MIB, 64 * KIB);
    lesson.depends_on_host = true;
    Run run = start_lesson(&lesson, argc, argv);
    Buffers buffers = open_buffers(run.size.n, true);
    Stage stages[MOST_WORKERS];
    int stage_count = open_stages(stages);

    for (const Rung *rung = rungs; rung < rungs + COUNT(rungs); rung++) {
        if (!wanted(&run, rung)) continue;
        int from = rung->setting / KINDS, to = rung->setting % KINDS;
        bool both_ways = rung->run == copy_both_ways;
        Job job = make_job(&buffers, from, to, stages, stage_count);
        if (!job.from || !job.to || (both_ways && !job.second_to)) {
            report_skipped(&run, rung, NO_PINNED_MEMORY);
            continue;
        }
        poison_targets(&buffers);
        rung->run(job);
        Verdict verdict = check_target(&buffers, to);
        if (both_ways && verdict.right) verdict = check_target(&buffers, from);

        Timer timer = start_timer(rung->place);
        while (verdict.right && timer_running(&timer)) rung->run(job);
        // Within the device, each byte crosses the memory bus twice: once read, once written.
        bool twice = both_ways || rung->place == ON_DEVICE;
        report(&run, rung, verdict, timer.ms, memory_work(&run, (twice ? 2.0 : 1.0) * job.bytes));
    }

    close_stages(stages, stage_count);
    close_buffers(&buffers);
    return finish_lesson(&run);
}
