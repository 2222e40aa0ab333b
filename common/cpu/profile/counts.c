// Adds up the requests by kernel and source line, and writes them as CSV if CUDA_CPU_COUNTS asks for that.
#include <errno.h>

#include "../../csv.h"
#include "profile.h"

struct counter {
    struct source source;
    struct row row;
};

static struct source *counters_by_site[SOURCE_BUCKETS];
static LIST(struct counter *) counters;  // in the order that they first ran

static void add_row(struct row *sum, struct row row) {
    sum->requests += row.requests;
    sum->cost += row.cost;
    sum->ideal += row.ideal;
    sum->waste += row.waste;
    sum->waste_in_rows += row.waste_in_rows;
}

static void add_request(const struct request *request) {
    struct source source = {request->kernel, request->site, request->space, request->kind, NULL};
    struct counter *counter = record_for(counters_by_site, source, sizeof *counter);
    if (!counter->row.kernel) APPEND(counters, counter);
    double times = request->times;
    add_row(&counter->row, (struct row){.requests = times,
                                        times * request->cost,
                                        times * request->ideal,
                                        times * request->waste,
                                        times * request->waste * request->in_a_row});
    counter->row.kernel = request->kernel;
    counter->row.fingerprint = counter->row.fingerprint * 31 + request->fingerprint;
}

static int compare_rows(const void *first, const void *second) {
    const struct row *x = first, *y = second;
    if (x->kernel_order != y->kernel_order) return x->kernel_order < y->kernel_order ? -1 : 1;
    if (strcmp(x->file, y->file) != 0) return strcmp(x->file, y->file);
    if (x->line != y->line) return x->line - y->line;
    if (x->kind != y->kind) return strcmp(access_name(x->kind), access_name(y->kind));
    return strcmp(space_name(x->space), space_name(y->space));
}

// One row for each counter, with kernels in the order that they first ran.
static struct row *gather_rows(void) {
    const char **sites = cpu_allocate(counters.count * sizeof *sites);
    for (size_t i = 0; i < counters.count; i++) sites[i] = counters.items[i]->source.site;
    cpu_look_up_sites(sites, counters.count);
    free(sites);

    struct row *rows = cpu_allocate(counters.count * sizeof *rows), *row = rows;
    FOR_EACH(counter, counters) {
        const struct source *source = &(*counter)->source;
        struct source_line where = cpu_source_line(source->site);
        if (!where.file) where = cpu_source_line(source->kernel->code);
        *row = (struct row){source->kernel, where.file ? where.file : "?",
                            where.line,     source->space,
                            source->kind,   .fingerprint = (*counter)->row.fingerprint};
        add_row(row, (*counter)->row);
        while (rows[row->kernel_order].kernel != row->kernel) row->kernel_order++;
        row++;
    }
    return rows;
}

// Two loads on one line that always read the same addresses, as in x[i] * x[i], are one load to nvcc.
static void drop_repeated_loads(struct row *rows, size_t count) {
    for (struct row *row = rows; row < rows + count; row++) {
        for (const struct row *earlier = rows; earlier < row && row->kind == READ; earlier++) {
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
            add_row(&rows[kept - 1], rows[i]);
        } else {
            rows[kept++] = rows[i];
        }
    }
    return kept;
}

size_t cpu_count_by_line(const struct row **result) {
    static struct row *rows;
    static size_t count;
    if (!rows) {
        rows = gather_rows();
        drop_repeated_loads(rows, counters.count);
        count = merge_rows(rows, counters.count);
    }
    *result = rows;
    return count;
}

static void write_csv(int *status) {
    (void)status;
    const char *path = getenv("CUDA_CPU_COUNTS");
    if (!path) return;
    FILE *out = fopen(path, "w");
    if (!out) cpu_die("CUDA_CPU_COUNTS: cannot write %s: %s.", path, strerror(errno));
    fputs("kernel,file,line,space,access,requests,cost,ideal\n", out);
    const struct row *row;
    for (size_t count = cpu_count_by_line(&row); count--; row++) {
        print_csv_text(out, row->kernel->name, ',');
        print_csv_text(out, row->file, ',');
        fprintf(out, "%d,%s,%s,%.0f,%.0f,%.0f\n", row->line, space_name(row->space), access_name(row->kind),
                row->requests, row->cost, row->ideal);
    }
    if (fclose(out) != 0) cpu_die("CUDA_CPU_COUNTS: cannot write %s: %s.", path, strerror(errno));
}

static struct listener counter = {.request = add_request, .program_ends = write_csv};

__attribute__((constructor(120))) static void start_if_asked(void) {
    if (getenv("CUDA_CPU_PROFILE") || getenv("CUDA_CPU_COUNTS")) cpu_listen(&counter);
}
