// Estimates all that a lesson's rung has the device do. Its kernels take turns on the SMs, its copies take turns on the
// link in each direction, and the work in one stream waits for what came before.
#include "cuda_cpu/estimate.h"

#include "estimate.h"

enum engine { SMS, LINK_UP, LINK_DOWN, ENGINES };
enum { SMALL_COPY = 64 << 10, STREAMS = 64, FLOPS_A_BYTE_IN_A_PASS = 4 };

struct timeline {
    double engines[ENGINES], streams[STREAMS], end;
};

static struct timeline as_it_is, when_full;
static struct filling filling;
static double passes_us;
static bool is_timing, was_estimating, depends_on_host;

static void place(struct timeline *timeline, enum engine engine, const struct operation *operation, double us) {
    double *stream = &timeline->streams[operation->stream->id % STREAMS];
    double start =
        operation->stream->id == DEFAULT_STREAM ? timeline->end : fmax(*stream, timeline->streams[DEFAULT_STREAM]);
    *stream = timeline->engines[engine] = fmax(start, timeline->engines[engine]) + us;
    timeline->end = fmax(timeline->end, *stream);
}

// The host's ordinary memory goes through a buffer, at a speed that depends on the host. A copy into it is
// waited for.
static void time_copy(const struct copy *copy) {
    const struct region *to = cpu_find_region(copy->to), *from = copy->from ? cpu_find_region(copy->from) : to;
    double bytes = (double)copy->width * (double)copy->height;
    enum engine engine = !on_device(from) ? LINK_UP : !on_device(to) ? LINK_DOWN : SMS;
    double us =
        engine != SMS ? bytes / LINK_BYTES_A_US : bytes / WRITE_BYTES_A_US + (copy->from ? bytes / READ_BYTES_A_US : 0);
    depends_on_host |= (!to || !from) && bytes > SMALL_COPY;
    place(&as_it_is, engine, &copy->operation, us + (to ? LAUNCH_US : ROUND_TRIP_US));
    place(&when_full, engine, &copy->operation, bytes > SMALL_COPY || (engine != SMS && to && from) ? us : 0);
}

static const struct copy *copying;  // the running operation, if it is one

static void forget_copy(const struct operation *operation) {
    (void)operation;
    copying = NULL;
}

static void note_copy(const struct copy *copy, const char *to, const char *from) {
    (void)to, (void)from;
    copying = copy;
}

// Beside a matrix product, such a kernel converts the inputs or adds up results. Its work grows only with the
// matrices' area, so it counts for less in a larger job.
static bool only_passes_over(const struct facts *facts) {
    double flops = facts->flops[FLOATS] + facts->flops[DOUBLES] + facts->flops[TENSOR_CORES];
    return flops < FLOPS_A_BYTE_IN_A_PASS * (facts->bytes_read + facts->bytes_written);
}

void cpu_time_operation(const struct operation *operation, const struct sample *sample) {
    if (is_timing && copying) time_copy(copying);
    if (!is_timing || !sample->count) return;
    struct estimate estimate = cpu_estimate(sample, NULL, NULL);
    double full_us = cpu_estimate(sample, &filling, NULL).us;
    place(&as_it_is, SMS, operation, estimate.us);
    place(&when_full, SMS, operation, full_us);
    if (filling.loops_grow && only_passes_over(&estimate.facts)) passes_us += full_us;
}

bool cuda_cpu_can_estimate(void) { return plays_h100(); }

void cuda_cpu_begin_estimate(double growth, bool loops_grow) {
    cudaDeviceSynchronize();
    as_it_is = when_full = (struct timeline){0};
    filling = (struct filling){fmax(growth, 1), loops_grow};
    depends_on_host = false;
    passes_us = 0;
    was_estimating = cpu_estimating;
    is_timing = plays_h100();
    cpu_estimating |= is_timing;
}

struct cuda_cpu_estimate cuda_cpu_end_estimate(void) {
    cudaDeviceSynchronize();
    bool is_known = is_timing && !depends_on_host;
    cpu_estimating = was_estimating;
    is_timing = false;
    if (passes_us < when_full.end) when_full.end -= passes_us * (1 - 1 / filling.growth);
    return is_known ? (struct cuda_cpu_estimate){as_it_is.end / 1000, when_full.end / 1000}
                    : (struct cuda_cpu_estimate){0};
}

static struct listener copy_watcher = {.operation_begins = forget_copy, .row_copied = note_copy};
CPU_LISTEN(copy_watcher, 145)
