// Printing results: a table for people, or CSV.
#pragma once
#include <unistd.h>

#include "csv.h"
#include "estimate.h"
#include "files.h"
#include "gpu.h"
#include "memory.h"
#include "options.h"
#include "text.h"
#include "verify.h"

// What the rows so far have settled.
typedef struct {
    bool has_headings, shows_share;
    double first_gpu_rate, first_own_ms;  // what gains are taken over
} Table;

// One run of a lesson.
typedef struct {
    const Lesson *lesson;
    Options options;
    const char *own_input;  // names the reader's own input, if the lesson has been given one
    bool prints_only_data;  // a lesson's own option may ask for that, as --csv does
    FILE *data;             // the real stdout then, while all other printing is thrown away
    Gpu gpu;
    Size size;
    Table table;
    bool is_second_table;
    int wrong;
} Run;

// How one rung did.
typedef struct {
    const char *rung;
    Place place;
    Verdict verdict;
    double ms;
    Estimate estimate;  // on the CPU back end
} Row;

// What a rung gets done in one call.
typedef struct {
    double amount;     // in the units of the rate: gigabytes for GB/s
    const char *unit;  // of the rate
    double limit;      // the GPU's highest rate, or 0 if unknown
    bool in_cache;     // the data fits in L2, so the memory's limit does not bind
    Text note;         // printed after the row
} Work;

static inline Work work_of(double amount, const char *unit, double limit) {
    Work work = {amount, unit, limit, false, {""}};
    return work;
}

// Reading and writing this many bytes of device memory, each of them once.
static inline Work memory_work(const Run *run, double bytes) {
    Work work = work_of(bytes * 1e-9, "GB/s", run->gpu.peak_gb_per_s);
    work.in_cache = !ON_CPU && bytes <= (double)run->gpu.l2_bytes;
    return work;
}

// A lesson, and its kernels, can then printf as they please and still leave clean data. `make report` sets
// LESSON_TRANSCRIPT, to keep the table and the CSV of one and the same run.
static inline void keep_stdout_for_data(Run *run) {
    const char *transcript = getenv("LESSON_TRANSCRIPT");
    if (!transcript) transcript = "/dev/null";
    run->data = fdopen(dup(STDOUT_FILENO), "w");
    if (!run->data) fail_on_file("write", "stdout");
    if (!freopen(transcript, "w", stdout)) fail_on_file("write", transcript);
}

static inline void open_report(Run *run) {
    const Lesson *lesson = run->lesson;
    if (run->options.csv || run->prints_only_data) keep_stdout_for_data(run);
    if (run->options.csv) {
        const char *usual = "lesson,rung,device,size,ms,rate,unit,percent_of_limit,result,status,h100_rate";
        fprintf(run->data, "%s\n", lesson->csv_header ? lesson->csv_header : usual);
    }
    printf("== %s: %s\n", lesson->name, lesson->title);
    printf("%s", run->gpu.name);
    bool knows_size = run->own_input ? run->options.size.n : lesson->need != NULL;
    if (knows_size) printf(", %s %s", size_text(run->size).text, lesson->counted);
    if (run->own_input) {
        printf(", %s", run->own_input);
    } else if (lesson->data_kinds) {
        printf(", %s data", lesson->data_kinds[run->options.data]);
    }
    if (estimating.wanted) printf("\nThe results are real. The speeds are estimates, for an H100 that is kept full.");
    puts("\n");
}

// A default run may go on to show some rungs at a second size. That table is for the reader, and adds nothing to the
// CSV. False if the reader has chosen a size or a rung, or if there are no speeds to show.
static inline bool begin_second_table(Run *run, Size size, const char *title) {
    if (run->options.size.n || run->options.rung || inspected() || (ON_CPU && !estimating.wanted)) return false;
    run->is_second_table = true;
    run->table = Table{};
    run->size = size;
    printf("\n%s: %s %s%s\n\n", title, size_text(size).text, run->lesson->counted,
           ON_CPU ? ". The estimates are for this very size." : "");
    return true;
}

// The numbers that only a right rung has.
typedef struct {
    double ms, rate, percent, h100_rate;
    const char *unit;
} Figures;

static inline void print_csv_row(const Run *run, const char *rung, const char *status, double result, Figures figures) {
    if (!run->options.csv || run->is_second_table) return;
    fprintf(run->data, "%s,%s,", run->lesson->name, rung);
    print_csv_text(run->data, run->gpu.name, ',');
    fprintf(run->data, "%s,", size_text(run->size).text);
    print_csv_number(run->data, "%.6g", figures.ms, ',');
    print_csv_number(run->data, "%.6g", figures.rate, ',');
    fprintf(run->data, "%s,", figures.unit);
    print_csv_number(run->data, "%.1f", figures.percent, ',');
    print_csv_number(run->data, "%.17g", result, ',');
    fprintf(run->data, "%s,", status);
    print_csv_number(run->data, "%.6g", figures.h100_rate, '\n');
}

static inline Figures only_time(double ms) { return Figures{ms, NAN, NAN, NAN, ""}; }

static inline void report_skipped(const Run *run, const char *rung, const char *reason) {
    printf("%-17s skipped: %s\n", rung, reason);
    if (run->data) fprintf(stderr, "%s %s: skipped: %s\n", run->lesson->name, rung, reason);
    print_csv_row(run, rung, "skipped", NAN, only_time(NAN));
}

static inline void report_wrong(Run *run, const char *rung, Verdict verdict) {
    run->wrong++;
    printf("%-17s WRONG\n", rung);
    fflush(stdout);
    fprintf(stderr, "%s %s: wrong result: %s. 'make check' may find the cause.\n", run->lesson->name, rung,
            verdict.why);
    print_csv_row(run, rung, "wrong", verdict.result, only_time(NAN));
}

// A size that the reader has chosen may be too small to fill a GPU, so its own time is estimated too.
static inline bool shows_own_time(const Run *run) { return run->options.size.n || run->own_input; }

static inline void print_headings(Run *run, Work work) {
    run->table.has_headings = true;
    run->table.shows_share = work.limit > 0 && !run->is_second_table;
    if (ON_CPU && !estimating.wanted) {
        printf("%-17s result\n", "rung");
        return;
    }
    if (!ON_CPU || run->is_second_table) {
        printf("%-13s %14s %18s %8s", "rung", ON_CPU ? "estimated time" : "time", "rate", "gain");
    } else {
        printf("%-17s %18s %8s", "rung", "estimated rate", "gain");
    }
    if (run->table.shows_share) printf("  share of the limit");
    puts(ON_CPU && shows_own_time(run) ? "         time at this size     gain" : "");
}

static inline double rate_of(Work work, double ms) { return ms > 0 ? work.amount / (ms * 1e-3) : 0; }

static inline double percent_of_limit(Row row, Work work, double rate) {
    return row.place == ON_DEVICE && work.limit > 0 ? 100 * rate / work.limit : NAN;
}

static inline Text gain_text(double gain) { return format_text("%.*fx", gain < 0.1 ? 3 : gain < 100 ? 2 : 0, gain); }

// The rate, its gain over the first rung that uses the GPU, and its share of the limit.
static inline Text speed_text(Table *table, Row row, Work work, double rate) {
    enum { BAR = 20 };
    if (row.place != ON_HOST && table->first_gpu_rate == 0) table->first_gpu_rate = rate;
    double percent = percent_of_limit(row, work, rate);
    Text gain = table->first_gpu_rate > 0 ? gain_text(rate / table->first_gpu_rate) : Text{""};
    Text share = isnan(percent) ? Text{""} : format_text("  %3.0f%% %s", percent, bar_text(percent / 100, BAR).text);
    return format_text("%10.*f %-7s %8s%-*s", rate < 100 ? 2 : 0, rate, work.unit, gain.text,
                       table->shows_share ? BAR + 7 : 0, table->shows_share ? share.text : "");
}

static inline Text timed_text(Table *table, Row row, Work work, double ms) {
    const char *remark = row.place == ON_DEVICE && work.in_cache && table->shows_share ? "  (fits in L2)" : "";
    if (row.place == ON_HOST && !HOST_OPTIMISED) remark = "  (not optimised: build with -O3)";
    return format_text("%10s %s%s", time_text(ms).text, speed_text(table, row, work, rate_of(work, ms)).text, remark);
}

// The time that a kernel takes on the CPU says nothing about a GPU, and is never shown.
static inline Text estimated_text(Run *run, Row row, Work work) {
    Table *table = &run->table;
    if (!estimating.wanted) return Text{"ok"};
    if (row.place == ON_HOST) {
        return format_text("ok: no estimate, but %.2f %s measured on this CPU", rate_of(work, row.ms), work.unit);
    }
    if (row.estimate.full_ms == 0) return Text{"ok: no estimate, since its speed depends on the host"};
    if (run->is_second_table) return timed_text(table, row, work, row.estimate.ms);
    Text speed = speed_text(table, row, work, rate_of(work, row.estimate.full_ms));
    if (!shows_own_time(run)) return speed;
    if (table->first_own_ms == 0) table->first_own_ms = row.estimate.ms;
    return format_text("%s  %17s %8s", speed.text, time_text(row.estimate.ms).text,
                       gain_text(table->first_own_ms / row.estimate.ms).text);
}

// One rung's row. A wrong rung gets no time, and fails the run.
static inline void report(Run *run, Row row, Work work) {
    if (!run->table.has_headings) print_headings(run, work);
    if (!row.verdict.right) return report_wrong(run, row.rung, row.verdict);
    Text cells = ON_CPU ? estimated_text(run, row, work) : timed_text(&run->table, row, work, row.ms);
    bool hides_note = ON_CPU && run->lesson->depends_on_host;
    Text line = format_text("%-17s %s  %s", row.rung, cells.text, hides_note ? "" : work.note.text);
    puts(without_trailing_spaces(line).text);
    fflush(stdout);

    Figures figures = {row.ms, rate_of(work, row.ms), NAN, NAN, work.unit};
    if (!ON_CPU) figures.percent = percent_of_limit(row, work, figures.rate);
    if (row.estimate.full_ms > 0) figures.h100_rate = rate_of(work, row.estimate.full_ms);
    print_csv_row(run, row.rung, "ok", row.verdict.result, figures);
}

// For a rung that is there to be watched, and has no rate.
static inline void report_demonstration(Run *run, const char *rung, Verdict verdict, double ms) {
    if (!verdict.right) return report_wrong(run, rung, verdict);
    printf("-- %s: ok, %s\n\n", rung, time_text(ms).text);
    print_csv_row(run, rung, "ok", verdict.result, only_time(ms));
}

static inline void flush_report(const Run *run) {
    FILE *out = run->data ? run->data : stdout;
    if (fflush(out) != 0 || ferror(out)) fail(EXIT_WRONG, "Cannot write the results: %s.", strerror(errno));
}

static inline void explain_missing_speeds(const Run *run) {
    const char *why = "This run makes no estimates";
    if (run->gpu.architecture != 90) why = "Speeds are estimated only while the CPU plays an H100, as with ARCH=sm_90";
    if (run->lesson->depends_on_host) why = "These speeds depend on the host and the driver, so none is estimated";
    printf("\n%s.\nlessons/%s/README.md has the table that an H100 gave.\n", why, run->lesson->name);
}

// The program's exit status.
static inline int finish_lesson(const Run *run) {
    if (ON_CPU && run->table.has_headings && !estimating.wanted && !inspected()) explain_missing_speeds(run);
    putchar('\n');
    flush_report(run);
    return run->wrong ? EXIT_WRONG : EXIT_SUCCESS;
}
