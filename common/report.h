// Printing results: a table for people, or CSV.
#pragma once
#include <unistd.h>

#include "chart.h"
#include "estimate.h"
#include "gpu.h"
#include "memory.h"
#include "options.h"
#include "text.h"
#include "verify.h"

// One run of a lesson.
typedef struct {
    const Lesson *lesson;
    Options options;
    Gpu gpu;
    Size size;
    FILE *data;  // the real stdout under --csv and --counts, when all other printing is thrown away
    double first_gpu_rate, first_own_ms;  // what gains are taken over
    int rows, wrong;
} Run;

// What a rung gets done in one call.
typedef struct {
    double amount;      // in the units of the rate: gigabytes for GB/s
    const char *unit;   // of the rate
    double limit;       // the GPU's highest rate, or 0 if unknown
    bool in_cache;      // the data fits in L2, so the memory's limit does not bind
    Text note;          // printed after the row
    Estimate estimate;  // of the call, on the CPU back end
} Work;

static inline Work work_of(double amount, const char *unit, double limit) {
    Work work = {amount, unit, limit, false, {""}, {}};
    return work;
}

// Reading and writing this many bytes of device memory, each of them once.
static inline Work memory_work(const Run *run, double bytes) {
    Work work = work_of(bytes * 1e-9, "GB/s", run->gpu.peak_gb_per_s);
    work.in_cache = !ON_CPU && bytes <= (double)run->gpu.l2_bytes;
    return work;
}

static inline void print_csv_text(FILE *to, const char *text) {
    bool quoted = strpbrk(text, ",\"\r\n") != NULL;
    if (quoted) fputc('"', to);
    for (; *text; text++) {
        if (*text == '"') fputc('"', to);
        fputc(*text, to);
    }
    if (quoted) fputc('"', to);
}

static inline void open_report(Run *run) {
    const Lesson *lesson = run->lesson;
    if (run->options.out.is_stdout) reserve_stdout(&run->options.out);
    if (run->options.csv || run->options.counts) {
        // A lesson, and its kernels, can then printf as they please and still leave clean data.
        run->data = fdopen(dup(STDOUT_FILENO), "w");
        if (!run->data || !freopen("/dev/null", "w", stdout)) fail_on_file("write", "stdout");
    }
    if (run->options.csv) {
        const char *usual = "lesson,rung,device,size,ms,rate,unit,percent_of_limit,result,status,h100_rate";
        fprintf(run->data, "%s\n", lesson->csv_header ? lesson->csv_header : usual);
    }
    printf("== %s: %s\n", lesson->name, lesson->title);
    printf("%s", run->gpu.name);
    if (run->options.file.path) {
        printf(", %s", run->options.file.path);
    } else if (lesson->need) {
        printf(", %s %s", size_text(run->size).text, lesson->counted);
        if (lesson->data_kinds && !run->options.a.floats) printf(", %s data", lesson->data_kinds[run->options.data]);
    }
    if (estimating.wanted) printf("\nThe results are real. The speeds are estimates, for an H100 that is kept full.");
    puts("\n");
}

// A NaN leaves its field empty.
static inline void print_csv_number(FILE *to, const char *format, double number) {
    if (!isnan(number)) fprintf(to, format, number);
    fputc(',', to);
}

static inline void print_csv_row(const Run *run, const Rung *rung, double ms, double rate, const char *unit,
                                 double percent, double result, const char *status, double h100_rate) {
    if (!run->options.csv) return;
    fprintf(run->data, "%s,%s,", run->lesson->name, rung->name);
    print_csv_text(run->data, run->gpu.name);
    fprintf(run->data, ",%s,", size_text(run->size).text);
    print_csv_number(run->data, "%.6g", ms);
    print_csv_number(run->data, "%.6g", rate);
    fprintf(run->data, "%s,", unit);
    print_csv_number(run->data, "%.1f", percent);
    print_csv_number(run->data, "%.17g", result);
    fprintf(run->data, "%s,", status);
    if (!isnan(h100_rate)) fprintf(run->data, "%.6g", h100_rate);
    fputc('\n', run->data);
}

// A size that the reader has chosen may be too small to fill a GPU, so its own time is estimated too.
static inline bool shows_own_time(const Run *run) { return run->options.size.n || run->options.file.path; }

static inline void print_headings(const Run *run) {
    if (!ON_CPU) {
        printf("%-17s %10s %18s %8s  share of the limit\n", "rung", "time", "rate", "gain");
    } else if (estimating.wanted) {
        printf("%-17s %18s %8s  share of the limit", "rung", "estimated rate", "gain");
        puts(shows_own_time(run) ? "         time at this size     gain" : "");
    } else {
        printf("%-17s result\n", "rung");
    }
}

static inline void begin_row(Run *run, const Rung *rung) {
    if (run->rows++ == 0) print_headings(run);
    printf("%-17s ", rung->name);
}

static inline void report_skipped(Run *run, const Rung *rung, const char *reason) {
    begin_row(run, rung);
    printf("skipped: %s\n", reason);
    if (run->data) fprintf(stderr, "%s %s: skipped: %s\n", run->lesson->name, rung->name, reason);
    print_csv_row(run, rung, NAN, NAN, "", NAN, NAN, "skipped", NAN);
}

static inline void report_wrong(Run *run, const Rung *rung, Verdict verdict) {
    run->wrong++;
    begin_row(run, rung);
    puts("WRONG");
    fflush(stdout);
    fprintf(stderr, "%s %s: wrong result: %s. 'make check' may find the cause.\n", run->lesson->name, rung->name,
            verdict.why);
    print_csv_row(run, rung, NAN, NAN, "", NAN, verdict.result, "wrong", NAN);
}

static inline void print_share(const Rung *rung, double percent) {
    enum { WIDTH = 20 };
    if (isnan(percent)) {
        printf("  %-*s", WIDTH + 5, rung->place == ON_HOST ? "" : "unknown");
    } else {
        printf("  %3.0f%% ", percent);
        print_bar(percent / 100, WIDTH);
    }
}

static inline double rate_of(Work work, double ms) { return ms > 0 ? work.amount / (ms * 1e-3) : 0; }

static inline double percent_of_limit(const Rung *rung, Work work, double rate) {
    return rung->place == ON_DEVICE && work.limit > 0 ? 100 * rate / work.limit : NAN;
}

static inline void print_gain(double gain) { printf(" %7.*fx", gain < 0.1 ? 3 : gain < 100 ? 2 : 0, gain); }

// The rate, its gain over the first rung that uses the GPU, and its share of the limit.
static inline void print_speed(Run *run, const Rung *rung, Work work, double rate) {
    if (rung->place != ON_HOST && run->first_gpu_rate == 0) run->first_gpu_rate = rate;
    printf("%10.*f %-7s", rate < 100 ? 2 : 0, rate, work.unit);
    if (run->first_gpu_rate > 0) {
        print_gain(rate / run->first_gpu_rate);
    } else {
        printf(" %8s", "");
    }
    print_share(rung, percent_of_limit(rung, work, rate));
}

static inline void print_measured(Run *run, const Rung *rung, double ms, Work work) {
    printf("%10s ", time_text(ms).text);
    print_speed(run, rung, work, rate_of(work, ms));
    if (rung->place == ON_DEVICE && work.in_cache) printf("  (fits in L2)");
    if (rung->place == ON_HOST && !HOST_OPTIMISED) printf("  (not optimised: build with -O3)");
}

static inline void print_own_time(Run *run, double ms) {
    if (run->first_own_ms == 0) run->first_own_ms = ms;
    printf("  %17s", time_text(ms).text);
    print_gain(run->first_own_ms / ms);
}

// The time that a kernel takes on the CPU says nothing about a GPU, and is never shown.
static inline void print_estimated(Run *run, const Rung *rung, double ms, Work work) {
    if (work.estimate.full_ms > 0) {
        print_speed(run, rung, work, rate_of(work, work.estimate.full_ms));
        if (shows_own_time(run)) print_own_time(run, work.estimate.ms);
    } else if (estimating.wanted && rung->place == ON_HOST) {
        printf("ok: no estimate, but %.2f %s measured on one core here", rate_of(work, ms), work.unit);
    } else {
        printf(estimating.wanted ? "ok: no estimate" : "ok");
    }
}

// One rung's row. A wrong rung gets no time, and fails the run.
static inline void report(Run *run, const Rung *rung, Verdict verdict, double ms, Work work) {
    if (!verdict.right) return report_wrong(run, rung, verdict);
    begin_row(run, rung);
    (ON_CPU ? print_estimated : print_measured)(run, rung, ms, work);
    bool shows_note = *work.note.text && !(ON_CPU && run->lesson->depends_on_host);
    printf("%s%s\n", shows_note ? "  " : "", shows_note ? work.note.text : "");
    fflush(stdout);
    double rate = rate_of(work, ms), percent = ON_CPU ? NAN : percent_of_limit(rung, work, rate);
    double h100_rate = work.estimate.full_ms > 0 ? rate_of(work, work.estimate.full_ms) : NAN;
    print_csv_row(run, rung, ms, rate, work.unit, percent, verdict.result, "ok", h100_rate);
}

// For a rung that is there to be watched, and has no rate.
static inline void report_demonstration(Run *run, const Rung *rung, Verdict verdict, double ms) {
    if (!verdict.right) return report_wrong(run, rung, verdict);
    printf("-- %s: ok, %s\n\n", rung->name, time_text(ms).text);
    print_csv_row(run, rung, ms, NAN, "", NAN, verdict.result, "ok", NAN);
}

// One fact about a device.
static inline void report_property(const Run *run, int device, const char *property, const char *value) {
    printf("  %-37s %s\n", property, value);
    if (!run->options.csv) return;
    fprintf(run->data, "%d,", device);
    print_csv_text(run->data, property);
    fputc(',', run->data);
    print_csv_text(run->data, value);
    fputc('\n', run->data);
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
    if (ON_CPU && run->rows && !estimating.wanted && !inspected()) explain_missing_speeds(run);
    putchar('\n');
    flush_report(run);
    return run->wrong ? EXIT_WRONG : EXIT_SUCCESS;
}
