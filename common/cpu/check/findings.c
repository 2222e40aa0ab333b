// Collects findings, folds repeats, passes them on, and sets the exit status.
#include <stdarg.h>

#include "check.h"

enum { MOST_ERRORS_KEPT = 64, MOST_SHOWN = 20 };

// One entry for each instruction, or pair of them. Entries on the same source line are shown as one.
struct entry {
    struct suspicion suspicion;
    const char *shown_site;  // in the program's own source, where the instruction is a library's
    const struct cuda_cpu_kernel *kernel;
    char *text;
    uint64_t times;
    bool shown;
};
static LIST(struct entry) entries;
static size_t entries_handled, certain_errors;
static unsigned totals[2];  // by severity

const char *cpu_describe(const struct region *region) {
    static __thread char text[1024];
    if (region->name) {
        snprintf(text, sizeof text, "`%s` (%zu bytes)", region->name, region->size);
    } else if (region->space == CUDA_CPU_SHARED) {
        snprintf(text, sizeof text, "the dynamic shared array (%zu bytes)", region->size);
    } else {
        snprintf(text, sizeof text, "the %zu bytes allocated at %s", region->size, cpu_place(region->made_at));
    }
    return text;
}

bool cpu_is_repeat(struct suspicion suspicion) {
    FOR_EACH(entry, entries) {
        const struct suspicion *known = &entry->suspicion;
        if (known->site == suspicion.site && known->other_site == suspicion.other_site &&
            strcmp(known->title, suspicion.title) == 0) {
            entry->times++;
            return true;
        }
    }
    return certain_errors >= MOST_ERRORS_KEPT;
}

// A place for a debugger's breakpoint: the thread that caused a new finding is on the stack.
__attribute__((noinline)) void cuda_cpu_finding(void) { __asm__ volatile(""); }

void cpu_add_finding(struct suspicion suspicion, const char *format, ...) {
    cpu_lock_checker();
    if (!cpu_is_repeat(suspicion)) {
        struct entry entry = {.suspicion = suspicion, .times = 1};
        entry.suspicion.title = strdup(suspicion.title);
        entry.shown_site = cpu_source_line(suspicion.site).file ? suspicion.site : cpu_current_site();
        entry.kernel = in_kernel() ? cpu_block.launch->kernel : NULL;
        va_list arguments;
        va_start(arguments, format);
        entry.text = cpu_format_list(format, arguments);
        va_end(arguments);
        APPEND(entries, entry);
        certain_errors += suspicion.severity == ERROR && !suspicion.excused;
        cuda_cpu_finding();
        if (!cpu_in_operation && !suspicion.excused) cpu_publish_findings();
    }
    cpu_unlock_checker();
}

static bool same_line(const char *x, const char *y) {
    return x == y || (x && y && strcmp(cpu_place(x), cpu_place(y)) == 0);
}

// The two ends of a race may be met in either order.
static bool is_alike(const struct entry *x, const struct entry *y) {
    const struct suspicion *first = &x->suspicion, *second = &y->suspicion;
    if (strcmp(first->title, second->title) != 0 || first->severity != second->severity) return false;
    return (first->cure && first->cure == second->cure && x->kernel == y->kernel) ||
           (same_line(x->shown_site, y->shown_site) && same_line(first->other_site, second->other_site)) ||
           (same_line(x->shown_site, second->other_site) && same_line(first->other_site, y->shown_site));
}

static bool is_excused(const struct entry *entry) { return entry->suspicion.excused && *entry->suspicion.excused; }

// A read that overtakes its write looks at first like a read of unwritten memory.
static bool is_dropped(const struct entry *entry) {
    FOR_EACH(other, entries) {
        if (entry->suspicion.explained_by_race && other->suspicion.other_site == entry->suspicion.site &&
            !is_excused(other))
            return true;
    }
    return is_excused(entry);
}

static int compare_numbers(const void *x, const void *y) { return *(const int *)x - *(const int *)y; }

// Says how often it and its like were seen, and on which other lines.
static void write_repeats(FILE *out, struct entry *entry) {
    struct source_line here = cpu_source_line(entry->shown_site);
    LIST(int) lines = {0};
    uint64_t times = 0;
    FOR_EACH(other, entries) {
        if (other->shown || !is_alike(entry, other) || is_dropped(other)) continue;
        other->shown = true;
        times += other->times;
        struct source_line there = cpu_source_line(other->shown_site);
        bool is_named = same_line(other->shown_site, entry->shown_site) ||
                        same_line(other->shown_site, entry->suspicion.other_site);
        if (!is_named && here.file && there.file && strcmp(here.file, there.file) == 0) APPEND(lines, there.line);
    }
    if (times > 1) fprintf(out, "\nSeen %llu times", (unsigned long long)times);
    if (lines.count) qsort(lines.items, lines.count, sizeof *lines.items, compare_numbers);
    FOR_EACH(line, lines) {
        if (line == lines.items) fprintf(out, ", also on line%s %d", *line != line[lines.count - 1] ? "s" : "", *line);
        if (line > lines.items && *line != line[-1]) fprintf(out, ", %d", *line);
    }
    if (times > 1) fputc('.', out);
    free(lines.items);
}

static void show(struct entry *entry) {
    FOR_EACH(other, entries) {
        if (other->shown && is_alike(entry, other)) return;
    }
    char *text;
    size_t size;
    FILE *out = cpu_open_text(&text, &size);
    fputs(entry->text, out);
    write_repeats(out, entry);
    fclose(out);
    totals[entry->suspicion.severity]++;
    if (totals[WARNING] + totals[ERROR] <= MOST_SHOWN)
        cpu_publish_finding(
            &(struct finding){entry->suspicion.severity, entry->shown_site, entry->suspicion.title, text});
    free(text);
}

void cpu_publish_findings(void) {
    for (; entries_handled < entries.count; entries_handled++) {
        if (!is_dropped(&entries.items[entries_handled])) show(&entries.items[entries_handled]);
    }
}

void cpu_sum_up(int *status) {
    cpu_lock_checker();
    cpu_publish_findings();
    fflush(NULL);
    if (!IS_HEARD(finding)) {
        if (certain_errors >= MOST_ERRORS_KEPT || totals[WARNING] + totals[ERROR] > MOST_SHOWN)
            fputs("There are more findings than these. Mend the first, and check again.\n", stderr);
        fprintf(stderr, "check: %u error%s, %u warning%s\n", totals[ERROR], totals[ERROR] == 1 ? "" : "s",
                totals[WARNING], totals[WARNING] == 1 ? "" : "s");
    }
    if (totals[ERROR] && *status == EXIT_SUCCESS) *status = EXIT_FAILURE;
    cpu_unlock_checker();
}
