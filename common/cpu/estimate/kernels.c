// Estimates each launch as it ends, adds the launches up by kernel, and has them printed when the program ends.
#include <errno.h>

#include "../../csv.h"
#include "estimate.h"

static LIST(struct kernel_total) totals;  // in the order that they first ran
static bool is_profiling, is_printing, used_library;

static struct kernel_total *total_for(const struct cuda_cpu_kernel *kernel) {
    FOR_EACH(total, totals) {
        if (total->kernel == kernel) return total;
    }
    APPEND(totals, (struct kernel_total){kernel, .blame = {sizeof(struct blame)}});
    return &totals.items[totals.count - 1];
}

static void add_facts(struct facts *sum, const struct facts *facts) {
    for (size_t i = 0; i < sizeof *sum / sizeof(double); i++) ((double *)sum)[i] += ((const double *)facts)[i];
}

static void add_launch(const struct sample *sample) {
    const struct launch *launch = sample->launch;
    struct kernel_total *total = total_for(launch->kernel);
    cpu_publish_requests(sample);
    total->is_sampled |= !sample->is_whole;
    total->shapes_differ |= total->launches && (memcmp(&total->grid, &launch->grid, sizeof(dim3)) != 0 ||
                                                memcmp(&total->block, &launch->block, sizeof(dim3)) != 0);
    total->launches++;
    if (!plays_h100()) return;

    struct estimate estimate = cpu_estimate(sample, NULL, &total->blame);
    total->us += estimate.us;
    for (enum limit limit = 0; limit < LIMITS; limit++) total->limits[limit] += estimate.limits[limit];
    add_facts(&total->facts, &estimate.facts);
    if (estimate.us <= total->longest.us) return;
    total->longest = estimate;
    total->launch_site = launch->operation.site;
    total->grid = launch->grid;
    total->block = launch->block;
}

static void end_operation(const struct operation *operation) {
    if (!cpu_estimating) return;
    used_library |= operation->is_library_call;
    struct sample sample = cpu_take_sample();
    cpu_translate(&sample);
    if (sample.count && is_profiling) add_launch(&sample);
    cpu_time_operation(operation, &sample);
    cpu_free_sample(&sample);
}

static void note_wait(cudaStream_t stream, cudaEvent_t event) {
    (void)stream, (void)event;
    used_library |= cpu_in_algorithm != 0;
}

static void write_csv(const char *path) {
    FILE *out = fopen(path, "w");
    if (!out) cpu_die("CUDA_CPU_ESTIMATES: cannot write %s: %s.", path, strerror(errno));
    fputs("kernel,launches,us,limit\n", out);
    FOR_EACH(total, totals) {
        print_csv_text(out, total->kernel->name, ',');
        fprintf(out, "%zu,%.2f,%s\n", total->launches, total->us, cpu_limit_names[cpu_nearest_limit(total->limits)]);
    }
    if (fclose(out) != 0) cpu_die("CUDA_CPU_ESTIMATES: cannot write %s: %s.", path, strerror(errno));
}

static void write_estimates(int *status) {
    (void)status;
    if (is_printing) cpu_print_profile(totals.items, totals.count);
    if (is_printing && used_library) puts("\nThe program also calls a library, whose time is not estimated.");
    const char *path = getenv("CUDA_CPU_ESTIMATES");
    if (path && *path) write_csv(path);
}

static struct listener estimator = {
    .operation_ends = end_operation, .host_waited = note_wait, .program_ends = write_estimates};

__attribute__((constructor(150))) static void start(void) {
    is_printing = cpu_setting("CUDA_CPU_PROFILE", 0, 1, 0) != 0;
    const char *path = getenv("CUDA_CPU_ESTIMATES");
    if (path && *path && !plays_h100()) cpu_die("CUDA_CPU_ESTIMATES: estimates are for an H100 alone. Use ARCH=sm_90.");
    cpu_estimating = is_profiling = is_printing || (path && *path) || getenv("CUDA_CPU_COUNTS");
    cpu_listen(&estimator);
}
