// Shows an answer's estimated time on an H100, beside the solution's.
#include "judge.h"

static const double ALIKE = 1.2;  // a smaller gap may be only the model's error

static bool has_estimate(const Run *run) { return has_passed(run) && run->report.estimated_ms > 0; }

bool print_estimated_ms(const Run *run) {
    if (has_estimate(run)) printf("%.17g\n", run->report.estimated_ms);
    return has_estimate(run);
}

static const char *why_there_is_none(const Run *run) {
    if (has_passed(run)) return "it makes a large copy to or from pageable memory, whose speed depends on the host";
    if (is_out_of_time(run))
        return "tracing it takes too long, as when a few blocks do all the work or wait for others";
    if (is_machines_fault(run)) return "this machine could not work one out";
    return "it fails at that size, when only a sample of its blocks is run";
}

static void show_time(const char *whose, double ms) { printf("  %-9s %8.1f us", whose, 1000 * ms); }

static void show_gap(double ratio) {
    if (ratio >= ALIKE) {
        printf("   %.1f times as long", ratio);
    } else if (1 / ratio >= ALIKE) {
        printf("   %.1f times as fast", 1 / ratio);
    } else {
        printf("   about the same");
    }
}

void show_estimate(const Run *run, double solutions_ms) {
    if (!has_estimate(run)) {
        printf("\nThere is no estimate of its time on an H100: %s.\n", why_there_is_none(run));
        if (is_machines_fault(run)) show_last_words(run);
        return;
    }
    printf("\nEstimated time on an H100, with %s:\n", run->report.case_name);
    if (solutions_ms > 0) {
        show_time("solution", solutions_ms);
        putchar('\n');
    }
    show_time("yours", run->report.estimated_ms);
    if (solutions_ms > 0) show_gap(run->report.estimated_ms / solutions_ms);
    puts("\nThe estimate comes from a model (docs/estimate.md), and has no part in the grade.");
}
