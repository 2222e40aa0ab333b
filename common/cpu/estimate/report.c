// Prints `make profile`: for each kernel its time and what to try, then the figures behind that, then the table by
// line.
#include "estimate.h"

enum { BAR_WIDTH = 20 };

const char *const cpu_limit_names[LIMITS] = {"launching", "starting blocks", "instructions", "L1 and shared memory",
                                             "L2",        "memory",          "atomics",      "latency"};

struct text {
    char text[48];
};

// Three digits, since an estimate has no more.
static struct text scaled(double number, const char *const *units, size_t count) {
    size_t unit = 0;
    for (; number >= 999.5 && unit + 1 < count; unit++) number /= 1000;
    struct text text;
    snprintf(text.text, sizeof text.text, "%.*f%s",
             number >= 99.95 || number == floor(number) ? 0
             : number >= 9.995                          ? 1
                                                        : 2,
             number, units[unit]);
    return text;
}

static struct text time_text(double us) { return scaled(us, (const char *[]){" us", " ms", " s"}, 3); }
static struct text bytes_text(double bytes) {
    return scaled(round(bytes), (const char *[]){" bytes", " kB", " MB", " GB", " TB"}, 5);
}
static struct text count_text(double count) {
    return scaled(round(count), (const char *[]){"", " thousand", " million", " billion", " trillion"}, 5);
}

static struct text shape_text(dim3 shape) {
    struct text text;
    const char *format = shape.z > 1 ? "(%u, %u, %u)" : shape.y > 1 ? "(%u, %u)" : "%u";
    snprintf(text.text, sizeof text.text, format, shape.x, shape.y, shape.z);
    return text;
}

static void print_verdict(const struct kernel_total *total) {
    printf("\n%s: an estimated %s, limited by %s\n", total->kernel->name,
           time_text(total->us / (double)total->launches).text, cpu_limit_names[cpu_nearest_limit(total->limits)]);
    cpu_print_advice(total);
    printf("\n  %-14s <<<%s, %s>>>", "launch", shape_text(total->grid).text, shape_text(total->block).text);
    if (total->launches > 1) {
        printf("%s. There were %zu, taking %s in all; these figures are their mean",
               total->shapes_differ ? " is the longest" : "", total->launches, time_text(total->us).text);
    }
    putchar('\n');
}

static void print_limits(const struct kernel_total *total) {
    for (enum limit limit = 0; limit < LIMITS; limit++) {
        if (!total->limits[limit]) continue;
        double share = total->limits[limit] / total->us;
        printf("  %-14s %-21s %8s %3.0f%% ", limit ? "" : "limits", cpu_limit_names[limit],
               time_text(total->limits[limit] / (double)total->launches).text, 100 * share);
        for (int i = 0; i < BAR_WIDTH; i++) putchar(i < lround(share * BAR_WIDTH) ? '#' : '.');
        putchar('\n');
    }
}

static void print_arithmetic(const struct facts *facts, double launches) {
    static const char *const kinds[UNITS] = {[FLOATS] = "float", [DOUBLES] = "double", [TENSOR_CORES] = "tensor-core"};
    double flops = 0, bytes = facts->bytes_read + facts->bytes_written;
    printf("  %-14s ", "arithmetic");
    for (enum unit unit = 0; unit < UNITS; unit++) {
        if (facts->flops[unit])
            printf("%s%s %s", flops ? " and " : "", count_text(facts->flops[unit] / launches).text, kinds[unit]);
        flops += facts->flops[unit];
    }
    puts(flops ? " additions and multiplications" : "none on floating-point numbers");
    if (flops && bytes)
        printf("  %-14s %s of those for each byte to or from memory\n", "intensity",
               scaled(flops / bytes, (const char *[]){""}, 1).text);
}

static void print_occupancy(const struct estimate *launch) {
    static const char *const reasons[] = {"the blocks' size", "an SM's 32 blocks", "registers", "shared memory",
                                          "the small grid"};
    int most = cpu_properties()->maxThreadsPerMultiProcessor / WARP;
    printf("  %-14s %d of an SM's %d warps", "occupancy", launch->resident_warps, most);
    if (launch->resident_warps < most) printf(", held back by %s", reasons[launch->held_back]);
    printf("\n  %-14s %d a thread, %s\n", "registers", launch->registers,
           launch->is_guess ? "which is a guess: only nvcc can count them" : "as nvcc counts them");
}

static void print_local_memory(const struct kernel_total *total) {
    const struct cuda_cpu_kernel *kernel = total->kernel;
    printf("  %-14s ", "local memory");
    if (kernel->registers && kernel->local_bytes) {
        printf("%d bytes a thread, as nvcc counts them, with %d bytes of registers spilled\n", kernel->local_bytes,
               kernel->spilled_bytes);
    } else if (kernel->registers) {
        puts("none, and no registers spilled, says nvcc");
    } else if (total->facts.local_requests) {
        printf("%s requests, for an array that is indexed at run time. That is a guess, and spills are unknown\n",
               count_text(total->facts.local_requests / (double)total->launches).text);
    } else {
        puts("none seen. That is a guess, and spills are unknown");
    }
}

static void print_estimate(const struct kernel_total *total) {
    const struct facts *facts = &total->facts;
    double launches = (double)total->launches;
    print_verdict(total);
    print_limits(total);
    printf("  %-14s %s from memory and %s to it; %s between L2 and the SMs\n", "bytes moved",
           bytes_text(facts->bytes_read / launches).text, bytes_text(facts->bytes_written / launches).text,
           bytes_text(facts->l2_bytes / launches).text);
    print_arithmetic(facts, launches);
    printf("  %-14s %.1f of a warp's 32, over %s instructions\n", "active lanes", facts->lanes / facts->instructions,
           count_text(facts->instructions / launches).text);
    print_occupancy(&total->longest);
    print_local_memory(total);
    putchar('\n');
}

void cpu_print_profile(const struct kernel_total *totals, size_t count) {
    if (!count) {
        puts("\nNo kernel ran to its end, so there is nothing to profile.");
        return;
    }
    puts(plays_h100()
             ? "\nEstimates for an H100 with a cold L2, worked out from this run on the CPU. docs/estimate.md explains "
               "them."
             : "\nThe CPU is playing another GPU, and times are estimated for an H100 alone. ARCH=sm_90 plays that.");
    for (const struct kernel_total *total = totals; total < totals + count; total++) {
        if (plays_h100()) {
            print_estimate(total);
        } else {
            printf("\n%s\n", total->kernel->name);
        }
        cpu_print_lines(total->kernel);
        if (total->is_sampled || total->launches > 1) {
            printf("  These counts are %s%s%s.\n", total->launches > 1 ? "for all the launches" : "",
                   total->is_sampled && total->launches > 1 ? ", and " : "",
                   total->is_sampled ? "scaled up from a sample" : "");
        }
    }
}
