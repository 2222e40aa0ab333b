// Adds up the requests by kernel and source line, and prints them as a table or as CSV.
#include <errno.h>

#include "profile.h"

struct counter {
    struct source source;
    uint64_t requests, cost, ideal;
    uint64_t fingerprint;  // of all the addresses, in order
};

static struct source *counters_by_site[SOURCE_BUCKETS];
static LIST(struct counter *) counters;  // in the order that they first ran

static void add_request(const struct request *request) {
    struct source source = {request->kernel, request->site, request->space, request->kind, NULL};
    struct counter *counter = record_for(counters_by_site, source, sizeof *counter);
    if (counter->requests++ == 0) APPEND(counters, counter);
    counter->cost += request->cost;
    counter->ideal += request->ideal;
    counter->fingerprint = counter->fingerprint * 31 + request->fingerprint;
}

struct row {
    const char *kernel, *file, *space, *access;
    int line;
    size_t kernel_order;
    unsigned long long requests, cost, ideal;
    uint64_t fingerprint;
};

static int compare_rows(const void *first, const void *second) {
    const struct row *x = first;
    const struct row *y = second;
    if (x->kernel_order != y->kernel_order) return x->kernel_order < y->kernel_order ? -1 : 1;
    if (strcmp(x->file, y->file) != 0) return strcmp(x->file, y->file);
    if (x->line != y->line) return x->line - y->line;
    return strcmp(x->access, y->access) != 0 ? strcmp(x->access, y->access) : strcmp(x->space, y->space);
}

static struct row row_for(const struct counter *counter) {
    const struct source *source = &counter->source;
    struct source_line where = cpu_source_line(source->site);
    if (!where.file) where = cpu_source_line(source->kernel->code);
    return (struct row){
        .kernel = source->kernel->name,
        .file = where.file ? where.file : "?",
        .line = where.line,
        .space = space_name(source->space),
        .access = source->kind == ATOMIC  ? "atomic"
                  : source->kind == WRITE ? "write"
                                               : "read",
        .requests = counter->requests,
        .cost = counter->cost,
        .ideal = counter->ideal,
        .fingerprint = counter->fingerprint,
    };
}

// One row for each counter, with kernels in the order that they first ran.
static size_t gather_rows(struct row **result) {
    size_t count = counters.count;
    const char **sites = cpu_allocate(count * sizeof *sites);
    for (size_t i = 0; i < count; i++) sites[i] = counters.items[i]->source.site;
    cpu_look_up_sites(sites, count);
    free(sites);

    struct row *rows = *result = cpu_allocate(count * sizeof *rows);
    for (size_t i = 0; i < count; i++) rows[i] = row_for(counters.items[i]);
    for (size_t i = 0; i < count; i++) {
        while (strcmp(rows[rows[i].kernel_order].kernel, rows[i].kernel) != 0) rows[i].kernel_order++;
    }
    return count;
}

// Two loads on one line that always read the same addresses, as in x[i] * x[i], are one load to nvcc.
static void drop_repeated_loads(struct row *rows, size_t count) {
    for (struct row *row = rows; row < rows + count; row++) {
        for (const struct row *earlier = rows; earlier < row && strcmp(row->access, "read") == 0; earlier++) {
            if (earlier->fingerprint == row->fingerprint && compare_rows(earlier, row) == 0) row->requests = 0;
        }
    }
}

static size_t merge_rows(struct row *rows, size_t count) {
    qsort(rows, count, sizeof *rows, compare_rows);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (!rows[i].requests) continue;
        if (kept && compare_rows(&rows[kept - 1], &rows[i]) == 0) {
            rows[kept - 1].requests += rows[i].requests;
            rows[kept - 1].cost += rows[i].cost;
            rows[kept - 1].ideal += rows[i].ideal;
        } else {
            rows[kept++] = rows[i];
        }
    }
    return kept;
}

void cpu_write_field(FILE *out, const char *text) {
    if (!strpbrk(text, ",\"\n")) {
        fprintf(out, "%s,", text);
        return;
    }
    fputc('"', out);
    for (; *text; text++) {
        if (*text == '"') fputc('"', out);
        fputc(*text, out);
    }
    fputs("\",", out);
}

static void write_csv(const char *path, const struct row *rows, size_t count) {
    FILE *out = fopen(path, "w");
    if (!out) cpu_die("CUDA_CPU_COUNTS: cannot write %s: %s.", path, strerror(errno));
    fputs("kernel,file,line,space,access,requests,cost,ideal\n", out);
    for (const struct row *row = rows; row < rows + count; row++) {
        cpu_write_field(out, row->kernel);
        cpu_write_field(out, row->file);
        fprintf(out, "%d,%s,%s,%llu,%llu,%llu\n", row->line, row->space, row->access, row->requests, row->cost,
                row->ideal);
    }
    if (fclose(out) != 0) cpu_die("CUDA_CPU_COUNTS: cannot write %s: %s.", path, strerror(errno));
}

static const char *cause_of_excess(const struct row *row) {
    if (strcmp(row->access, "atomic") == 0)
        return strcmp(row->space, "global") == 0 ? "scattered or colliding" : "colliding";
    if (strcmp(row->space, "global") == 0) return "not coalesced";
    return strcmp(row->space, "shared") == 0 ? "bank conflicts" : "lanes differ";
}

static void print_row(const struct row *row) {
    const char *name = strrchr(row->file, '/') ? strrchr(row->file, '/') + 1 : row->file;
    char place[64];
    char access[32];
    snprintf(place, sizeof place, "%.40s:%d", name, row->line);
    snprintf(access, sizeof access, "%s %s", row->space, row->access);
    bool global = strcmp(row->space, "global") == 0;
    double requests = (double)row->requests;
    printf("  %-16s %-14s %11llu %7.2f %-7s %6.2f", place, access, row->requests, (double)row->cost / requests,
           global ? "sectors" : "passes", (double)row->ideal / requests);
    double excess = (double)row->cost / (double)row->ideal;
    if (excess >= 1.05) printf("  %.1fx: %s", excess, cause_of_excess(row));
    putchar('\n');
}

static void print_table(const struct row *rows, size_t count) {
    puts("\nMemory traffic by source line, over all launches. A request is one warp's load, store or atomic.");
    if (!count) puts("No kernel touched global, shared or constant memory.");
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || rows[i].kernel_order != rows[i - 1].kernel_order) {
            printf("\n%s\n  %-16s %-14s %11s %15s %6s\n", rows[i].kernel, "line", "access", "requests", "per request",
                   "ideal");
        }
        print_row(&rows[i]);
    }
}

static void write_profile(int *status) {
    (void)status;
    struct row *rows;
    size_t count = gather_rows(&rows);
    drop_repeated_loads(rows, count);
    count = merge_rows(rows, count);
    const char *path = getenv("CUDA_CPU_COUNTS");
    if (path) {
        write_csv(path, rows, count);
    } else {
        print_table(rows, count);
    }
    free(rows);
}

static struct listener table = {.request = add_request, .program_ends = write_profile};

__attribute__((constructor(120))) static void start_if_asked(void) {
    const char *profile = getenv("CUDA_CPU_PROFILE");
    if ((profile && strcmp(profile, "1") == 0) || getenv("CUDA_CPU_COUNTS")) cpu_listen(&table);
}
