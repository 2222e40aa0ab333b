// Collects findings, folds repeats, prints them, and sets the exit status.
#include <signal.h>
#include <stdarg.h>
#include <unistd.h>

#include "check.h"

enum { MAX_ENTRIES = 64, MAX_PRINTED = 20 };

// One entry for each instruction, or pair of them. Entries on the same source line are printed as one.
static struct entry {
    struct finding finding;
    const char *shown_site;  // in the program's own source, where the instruction is a library's
    char *text;
    uint64_t times;
    bool printed;
} entries[MAX_ENTRIES];
static unsigned entry_count, entries_handled;
static unsigned totals[2];  // by severity
static bool overflowed;     // a finding found no entry, and may have been an error

const char *cpu_space_name(enum cuda_cpu_space space) {
    return space == CUDA_CPU_SHARED ? "shared" : space == CUDA_CPU_CONSTANT ? "constant" : "global";
}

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

bool cpu_is_repeat(struct finding_key key) {
    for (struct entry *entry = entries; entry < entries + entry_count; entry++) {
        const struct finding_key *known = &entry->finding.key;
        if (known->site == key.site && known->other_site == key.other_site && strcmp(known->title, key.title) == 0) {
            entry->times++;
            return true;
        }
    }
    overflowed |= entry_count == MAX_ENTRIES;
    return entry_count == MAX_ENTRIES;
}

// A place for a debugger's breakpoint: the thread that caused a new finding is on the stack.
__attribute__((noinline)) void cuda_cpu_finding(void) { __asm__ volatile(""); }

void cpu_add_finding(struct finding finding, const char *format, ...) {
    cpu_lock_checker();
    if (!cpu_is_repeat(finding.key)) {
        struct entry *entry = &entries[entry_count++];
        const char *site = finding.key.site;
        *entry = (struct entry){
            .finding = finding, .shown_site = cpu_source_line(site).file ? site : cpu_current_site(), .times = 1};
        entry->finding.key.title = strdup(finding.key.title);
        va_list arguments;
        va_start(arguments, format);
        if (vasprintf(&entry->text, format, arguments) < 0) cpu_die("The checker ran out of memory.");
        va_end(arguments);
        cuda_cpu_finding();
        if (!cpu_in_operation) cpu_print_findings();
    }
    cpu_unlock_checker();
}

void cpu_report(const char *site, const char *title, const char *text) {
    cpu_add_finding((struct finding){.key = {title, site, NULL}, .severity = ERROR}, "%s", text);
}

static bool same_line(const char *x, const char *y) {
    return x == y || (x && y && strcmp(cpu_place(x), cpu_place(y)) == 0);
}

// The two ends of a race may be met in either order.
static bool is_alike(const struct entry *x, const struct entry *y) {
    const char *x_other = x->finding.key.other_site;
    const char *y_other = y->finding.key.other_site;
    if (strcmp(x->finding.key.title, y->finding.key.title) != 0 || x->finding.severity != y->finding.severity)
        return false;
    return (same_line(x->shown_site, y->shown_site) && same_line(x_other, y_other)) ||
           (same_line(x->shown_site, y_other) && same_line(x_other, y->shown_site));
}

static bool is_excused(const struct entry *entry) { return entry->finding.excused && *entry->finding.excused; }

// A read that overtakes its write looks at first like a read of unwritten memory.
static bool is_dropped(const struct entry *entry) {
    for (unsigned i = 0; entry->finding.explained_by_race && i < entry_count; i++) {
        if (entries[i].finding.key.other_site == entry->finding.key.site && !is_excused(&entries[i])) return true;
    }
    return is_excused(entry);
}

static bool too_many_to_print(void) { return totals[WARNING] + totals[ERROR] > MAX_PRINTED; }

static void print_entry(struct entry *entry) {
    uint64_t times = 0;
    for (const struct entry *other = entries; other < entries + entry_count; other++) {
        if (!is_alike(entry, other)) continue;
        if (other->printed) return;
        times += other->times;
    }
    entry->printed = true;
    totals[entry->finding.severity]++;
    if (too_many_to_print()) return;
    fflush(stdout);
    cpu_print_location(stderr, entry->shown_site, entry->finding.severity == ERROR ? "error" : "warning",
                       entry->finding.key.title);
    cpu_print_indented(stderr, entry->text);
    if (times > 1) fprintf(stderr, "    Seen %llu times.\n", (unsigned long long)times);
}

void cpu_print_findings(void) {
    for (; entries_handled < entry_count; entries_handled++) {
        if (!is_dropped(&entries[entries_handled])) print_entry(&entries[entries_handled]);
    }
}

void cpu_check_exit(int status) {
    cpu_lock_checker();
    cpu_report_ignored_launch();
    cpu_print_findings();
    if (cpu_counting) cpu_write_profile();
    fflush(NULL);
    if (overflowed || too_many_to_print())
        fputs("There are more findings than these. Mend the first, and check again.\n", stderr);
    fprintf(stderr, "check: %u error%s, %u warning%s\n", totals[ERROR], totals[ERROR] == 1 ? "" : "s", totals[WARNING],
            totals[WARNING] == 1 ? "" : "s");
    if (totals[ERROR] || overflowed) _exit(status ? status : EXIT_FAILURE);
    cpu_unlock_checker();
}

static void at_exit(int status, void *unused) {
    (void)unused;
    cpu_check_exit(status);
}

// A program's own assert may be how it notices that a kernel never ran.
static void at_abort(int signal) {
    (void)signal;
    cpu_check_exit(EXIT_FAILURE);
}

// The first handler to be registered is the last to run.
__attribute__((constructor(101))) static void start_checking(void) {
    const char *profile = getenv("CUDA_CPU_PROFILE");
    cpu_counting = (profile && strcmp(profile, "1") == 0) || getenv("CUDA_CPU_COUNTS");
    on_exit(at_exit, NULL);
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = at_abort, .sa_flags = SA_RESETHAND}, NULL);
}
