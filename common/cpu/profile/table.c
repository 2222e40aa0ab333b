// Prints one kernel's requests, line by line, and says what is wrong where much is wasted.
#include "profile.h"

static const double WORTH_SAYING = 0.05;  // of all that the kernel asks of that kind of memory

const char *cpu_short_place(struct source_line where) {
    static char place[64];
    const char *slash = strrchr(where.file, '/');
    snprintf(place, sizeof place, "%.40s:%d", slash ? slash + 1 : where.file, where.line);
    return place;
}

static const char *cause_of_waste(const struct row *row) {
    bool global = row->space == CUDA_CPU_DEVICE;
    if (global && 2 * row->waste_in_rows > row->waste) return "misaligned row";
    if (row->kind == ATOMIC) return global ? "scattered or colliding" : "colliding";
    return global ? "scattered" : row->space == CUDA_CPU_SHARED ? "bank conflicts" : "lanes differ";
}

static void print_row(const char *place, const char *access, const struct row *row) {
    printf("  %-18s %-8s %-6s %12.0f %7.2f %-7s %6.2f %13.0f", place, space_name(row->space), access, row->requests,
           row->cost / row->requests, row->space == CUDA_CPU_DEVICE ? "sectors" : "passes", row->ideal / row->requests,
           row->cost);
}

void cpu_print_lines(const struct cuda_cpu_kernel *kernel) {
    const struct row *first, *end;
    size_t count = cpu_count_by_line(&first);
    while (count && first->kernel != kernel) first++, count--;
    struct row totals[CUDA_CPU_SHARED + 1] = {0};
    for (end = first; end < first + count && end->kernel == kernel; end++) {
        struct row *total = &totals[end->space];
        *total = (struct row){.space = end->space,
                              .requests = total->requests + end->requests,
                              total->cost + end->cost,
                              total->ideal + end->ideal};
    }
    if (first == end) {
        puts("  It touches no global, shared or constant memory.");
        return;
    }
    printf("  %-18s %-15s %12s %15s %6s %13s\n", "line", "access", "requests", "per request", "ideal", "in all");
    for (const struct row *row = first; row < end; row++) {
        print_row(cpu_short_place((struct source_line){row->file, row->line}), access_name(row->kind), row);
        if (row->waste >= WORTH_SAYING * totals[row->space].cost)
            printf("  %.1fx: %s", row->cost / row->ideal, cause_of_waste(row));
        putchar('\n');
    }
    for (const struct row *total = totals; total < totals + COUNT_OF(totals); total++) {
        if (!total->requests) continue;
        print_row("total", "", total);
        putchar('\n');
    }
}
