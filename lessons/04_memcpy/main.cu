// Lesson 04: moving bytes between host and device. The link between them is the narrowest part of the machine.
// Build: nvcc lessons/04_memcpy/main.cu -o memcpy      Run: ./memcpy --size 1G
#include "../../common/lesson.h"

static void copy_on_host(char *to, const char *from, size_t bytes, cudaMemcpyKind) { memcpy(to, from, bytes); }

// cudaMemcpy may return before the last bytes land (always, from device to device), so wait before stopping a clock.
static void copy_whole(char *to, const char *from, size_t bytes, cudaMemcpyKind direction) {
    CHECK(cudaMemcpy(to, from, bytes, direction));
    CHECK(cudaDeviceSynchronize());
}

// The same copy, only queued. Events then time the GPU's work alone.
static void queue_copy(char *to, const char *from, size_t bytes, cudaMemcpyKind direction) {
    CHECK(cudaMemcpyAsync(to, from, bytes, direction));
}

// Each call costs some microseconds, however little it moves.
static void copy_in_small_pieces(char *to, const char *from, size_t bytes, cudaMemcpyKind direction) {
    size_t piece = 16 * KIB;
    for (size_t at = 0; at < bytes; at += piece) {
        CHECK(cudaMemcpy(to + at, from + at, smaller(piece, bytes - at), direction));
    }
    CHECK(cudaDeviceSynchronize());
}

// A stream is a queue. Work in one stream runs in order, work in different streams may overlap, and the link has
// separate wires for each direction.
static void copy_both_ways(char *gpu_to, const char *host_from, char *host_to, const char *gpu_from, size_t bytes) {
    cudaStream_t up, down;
    CHECK(cudaStreamCreate(&up));
    CHECK(cudaStreamCreate(&down));
    CHECK(cudaMemcpyAsync(gpu_to, host_from, bytes, cudaMemcpyHostToDevice, up));
    CHECK(cudaMemcpyAsync(host_to, gpu_from, bytes, cudaMemcpyDeviceToHost, down));
    CHECK(cudaStreamSynchronize(up));
    CHECK(cudaStreamSynchronize(down));
    CHECK(cudaStreamDestroy(up));
    CHECK(cudaStreamDestroy(down));
}

// The top rung. The GPU can only fetch from pinned memory, so cudaMemcpy passes pageable memory through a pinned buffer
// of its own, with one thread doing the memcpy. That thread is the bottleneck. So do the same, with several.
enum { MOST_WORKERS = 12, PIECE = 2 << 20 };

// A host thread with two pinned buffers, each with a stream of its own: while the GPU copies one, it works on the
// other.
typedef struct {
    char *buffer[2];
    cudaStream_t stream[2];
    int device;
    char *to;  // these four are its part of the copy
    const char *from;
    size_t bytes;
    cudaMemcpyKind direction;
} Worker;

static Worker workers[MOST_WORKERS];
static size_t worker_count;

// Pinning is slow (lesson 03), so the buffers are made once and serve every copy.
static void open_workers(void) {
    worker_count = smaller(MOST_WORKERS, usable_cores());
    for (size_t w = 0; w < worker_count; w++) {
        CHECK(cudaGetDevice(&workers[w].device));
        for (int turn = 0; turn < 2; turn++) {
            CHECK(cudaMallocHost(&workers[w].buffer[turn], PIECE));
            CHECK(cudaStreamCreate(&workers[w].stream[turn]));
        }
    }
}

static void close_workers(void) {
    for (size_t w = 0; w < worker_count; w++) {
        for (int turn = 0; turn < 2; turn++) {
            CHECK(cudaFreeHost(workers[w].buffer[turn]));
            CHECK(cudaStreamDestroy(workers[w].stream[turn]));
        }
    }
}

static void upload_part(const Worker *worker) {
    for (size_t at = 0, turn = 0; at < worker->bytes; at += PIECE, turn = 1 - turn) {
        size_t bytes = smaller(PIECE, worker->bytes - at);
        CHECK(cudaStreamSynchronize(worker->stream[turn]));  // the GPU must be done with this buffer's last piece
        memcpy(worker->buffer[turn], worker->from + at, bytes);
        CHECK(cudaMemcpyAsync(worker->to + at, worker->buffer[turn], bytes, worker->direction, worker->stream[turn]));
    }
    for (int turn = 0; turn < 2; turn++) CHECK(cudaStreamSynchronize(worker->stream[turn]));
}

static void request_piece(const Worker *worker, size_t at, size_t turn) {
    if (at >= worker->bytes) return;
    size_t bytes = smaller(PIECE, worker->bytes - at);
    CHECK(cudaMemcpyAsync(worker->buffer[turn], worker->from + at, bytes, worker->direction, worker->stream[turn]));
}

static void download_part(const Worker *worker) {
    request_piece(worker, 0, 0);
    for (size_t at = 0, turn = 0; at < worker->bytes; at += PIECE, turn = 1 - turn) {
        request_piece(worker, at + PIECE, 1 - turn);  // the next piece travels while this one is unpacked
        CHECK(cudaStreamSynchronize(worker->stream[turn]));
        memcpy(worker->to + at, worker->buffer[turn], smaller(PIECE, worker->bytes - at));
    }
}

static void *copy_part(void *argument) {
    const Worker *worker = (const Worker *)argument;
    CHECK(cudaSetDevice(worker->device));  // each host thread has a current device of its own
    if (worker->direction == cudaMemcpyHostToDevice) {
        upload_part(worker);
    } else {
        download_part(worker);
    }
    return NULL;
}

static void copy_staged(char *to, const char *from, size_t bytes, cudaMemcpyKind direction) {
    size_t parts = smaller(worker_count, bytes / PIECE);
    if (parts < 2) {  // too little to be worth starting threads for
        copy_whole(to, from, bytes, direction);
        return;
    }
    pthread_t threads[MOST_WORKERS];
    for (size_t w = 0; w < parts; w++) {
        size_t begin = bytes * w / parts, end = bytes * (w + 1) / parts;
        workers[w].to = to + begin;
        workers[w].from = from + begin;
        workers[w].bytes = end - begin;
        workers[w].direction = direction;
        threads[w] = start_thread(copy_part, &workers[w]);  // pthread_create, checked
    }
    for (size_t w = 0; w < parts; w++) pthread_join(threads[w], NULL);
}

// ---- The harness: it checks each rung, times it, and prints the table.

enum { PAGEABLE, PINNED, DEVICE, KINDS };

typedef struct {
    const char *name;
    Place place;
    int from, to;                                                                      // kinds of memory
    void (*copy)(char *to, const char *from, size_t bytes, cudaMemcpyKind direction);  // NULL for both ways
} Rung;

static const Rung rungs[] = {
    {"host-to-host", ON_HOST, PAGEABLE, PAGEABLE, copy_on_host},
    {"pageable-up", WITH_COPIES, PAGEABLE, DEVICE, copy_whole},
    {"pageable-down", WITH_COPIES, DEVICE, PAGEABLE, copy_whole},
    {"device-to-device", ON_DEVICE, DEVICE, DEVICE, queue_copy},
    {"pinned-up", WITH_COPIES, PINNED, DEVICE, copy_whole},
    {"pinned-down", WITH_COPIES, DEVICE, PINNED, copy_whole},
    {"small-copies", WITH_COPIES, PINNED, DEVICE, copy_in_small_pieces},
    {"both-ways", WITH_COPIES, PINNED, DEVICE, NULL},
    {"staged-up", WITH_COPIES, PAGEABLE, DEVICE, copy_staged},
    {"staged-down", WITH_COPIES, DEVICE, PAGEABLE, copy_staged},
};

// In each kind of memory, one buffer that holds a pattern and one to copy into.
typedef struct {
    char *source[KINDS], *target[KINDS];
    size_t bytes;
} Buffers;

static Buffers open_buffers(size_t bytes, bool pinned_too) {
    Buffers buffers = {{(char *)host_bytes(bytes)}, {(char *)host_bytes(bytes)}, bytes};
    fill_random_bytes(buffers.source[PAGEABLE], bytes, 1);
    if (pinned_too && cudaMallocHost(&buffers.source[PINNED], 2 * bytes) == cudaSuccess) {
        buffers.target[PINNED] = buffers.source[PINNED] + bytes;
        memcpy(buffers.source[PINNED], buffers.source[PAGEABLE], bytes);
    } else {
        buffers.source[PINNED] = NULL;
        cudaGetLastError();  // handled, so clear it
    }
    CHECK(cudaMalloc(&buffers.source[DEVICE], bytes));
    CHECK(cudaMalloc(&buffers.target[DEVICE], bytes));
    CHECK(cudaMemcpy(buffers.source[DEVICE], buffers.source[PAGEABLE], bytes, cudaMemcpyHostToDevice));
    return buffers;
}

static void close_buffers(const Buffers *buffers) {
    free(buffers->source[PAGEABLE]);
    free(buffers->target[PAGEABLE]);
    CHECK(cudaFreeHost(buffers->source[PINNED]));
    CHECK(cudaFree(buffers->source[DEVICE]));
    CHECK(cudaFree(buffers->target[DEVICE]));
}

static void run_rung(const Rung *rung, const Buffers *buffers) {
    char *const *source = buffers->source, *const *target = buffers->target;
    if (!rung->copy)
        return copy_both_ways(target[DEVICE], source[PINNED], target[PINNED], source[DEVICE], buffers->bytes);
    cudaMemcpyKind direction = cudaMemcpyHostToDevice;
    if (rung->from == DEVICE) direction = rung->to == DEVICE ? cudaMemcpyDeviceToDevice : cudaMemcpyDeviceToHost;
    rung->copy(target[rung->to], source[rung->from], buffers->bytes, direction);
}

static Verdict check_target(const Buffers *buffers, int kind) {
    if (kind == DEVICE) {
        CHECK(cudaMemcpy(buffers->target[PAGEABLE], buffers->target[DEVICE], buffers->bytes, cudaMemcpyDeviceToHost));
        kind = PAGEABLE;
    }
    return check_bytes(buffers->target[kind], buffers->source[PAGEABLE], buffers->bytes);
}

static Verdict run_and_check(const Rung *rung, const Buffers *buffers) {
    memset(buffers->target[PAGEABLE], POISON, buffers->bytes);
    if (buffers->target[PINNED]) memset(buffers->target[PINNED], POISON, buffers->bytes);
    CHECK(cudaMemset(buffers->target[DEVICE], POISON, buffers->bytes));
    CHECK(cudaDeviceSynchronize());
    run_rung(rung, buffers);
    Verdict verdict = check_target(buffers, rung->to);
    return verdict.right && !rung->copy ? check_target(buffers, rung->from) : verdict;
}

static Need need(Size size) { return Need{4.0 * size.n, 2.0 * size.n}; }

int main(int argc, char **argv) {
    Lesson lesson = {"04_memcpy", "copy between host and device", NAMES_OF(rungs), "bytes", need};
    lesson.depends_on_host = true;
    lesson.gpu_size = 256 * MIB;
    lesson.watchdog_size = 256 * MIB;
    lesson.cpu_size = 16 * MIB;
    lesson.checker_size = 64 * KIB;
    Run run = read_options(&lesson, argc, argv);
    start_lesson(&run);
    Buffers buffers = open_buffers(run.size.n, true);
    open_workers();

    for (const Rung *rung = rungs; rung < rungs + COUNT(rungs); rung++) {
        if (!wanted(&run, rung->name)) continue;
        if (!buffers.source[rung->from] || !buffers.target[rung->to]) {
            report_skipped(&run, rung->name, NO_PINNED_MEMORY);
            continue;
        }
        Verdict verdict = run_and_check(rung, &buffers);
        Timer timer = start_timer(rung->place);
        while (verdict.right && timer_running(&timer)) run_rung(rung, &buffers);
        // Within the device, each byte crosses the memory bus twice: once read, once written.
        bool twice = !rung->copy || rung->place == ON_DEVICE;
        Work work = work_of((twice ? 2e-9 : 1e-9) * buffers.bytes, "GB/s", 0);  // no CUDA call gives the link's limit
        report(&run, Row{rung->name, rung->place, verdict, timer.ms}, work);
    }

    close_workers();
    close_buffers(&buffers);
    return finish_lesson(&run);
}
