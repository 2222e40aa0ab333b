// Takes an answer through the stages, and stops at the first that fails.
//
//     ANSWER=workbook/NAME.cu judge cpu|gpu|estimate|ms FOLDER
//
// FOLDER holds the answer and its grader, built as `fast` and `check` for the first, and as `gpu` for the second.
// The last two judge nothing, and need `fast` to be a profiling build. `estimate` shows the time on an H100, beside
// SOLUTION_MS if that is set, and `ms` prints the bare number.
#include "judge.h"

// Each further line of the summary goes under the first.
static void pass_stage(const char *name, Run *run, const char *usual_summary) {
    char *line = strtok(run->report.summary, "\n");
    printf("  ok    %-10s %s\n", name, line ? line : usual_summary);
    while (line && (line = strtok(NULL, "\n"))) printf("%19s%s\n", "", line);
}

static void announce_failure(const char *name) { printf("  FAIL  %s\n\n", name); }

static void stop_if_machines_fault(const Run *run) {
    if (!is_machines_fault(run)) return;
    explain_machines_fault(run);
    exit(EXIT_MACHINE);
}

static Run run_stage(Stage stage) {
    Run run = start_run(stage);
    finish_run(&run);
    return run;
}

// When the results are wrong, the checker may know which line is to blame.
static void require_pass(const char *name, const Run *run) {
    if (has_passed(run)) return;
    stop_if_machines_fault(run);
    announce_failure(name);
    if (run->stage == RESULTS && !is_out_of_time(run)) {
        Run witness = run_stage(CHECKER);
        explain_failure(run, &witness);
    } else {
        explain_failure(run, NULL);
    }
    if (is_out_of_time(run)) exit(EXIT_OUT_OF_TIME);
    bool is_right = run->stage == TECHNIQUE && run->report.deserves_estimate && run->report.finding_count == 0;
    exit(is_right ? EXIT_POOR_TECHNIQUE : EXIT_WRONG);
}

static void require_kernels_to_matter(void) {
    Run idle = run_stage(WITHOUT_KERNELS);
    stop_if_machines_fault(&idle);
    if (!has_passed(&idle)) return;
    announce_failure("technique");
    show_error("the results are right even if no launch is carried out. Do the work in kernels.");
    exit(EXIT_WRONG);
}

// The checker uses one core, so the later stages run beside it. An exercise with no cases for a stage gets no line for
// it.
static void judge_on_cpu(void) {
    Run results = run_stage(RESULTS);
    require_pass("results", &results);
    pass_stage("results", &results, "right in every case");
    show_printed(&results);

    Run checker = start_run(CHECKER), technique = run_stage(TECHNIQUE), sizes = {0};
    bool may_try_sizes = has_passed(&technique);
    if (may_try_sizes) sizes = start_run(SIZES);
    finish_run(&checker);
    if (may_try_sizes) (has_passed(&checker) ? finish_run : abandon_run)(&sizes);

    require_pass("checker", &checker);
    pass_stage("checker", &checker, "no findings");

    require_pass("technique", &technique);
    if (technique.report.needs_kernels) require_kernels_to_matter();
    if (technique.report.has_cases) pass_stage("technique", &technique, "as the task asks");

    require_pass("sizes", &sizes);
    if (sizes.report.has_cases) pass_stage("sizes", &sizes, "right at large sizes too");
}

static void judge_on_gpu(void) {
    Run run = run_stage(ON_GPU);
    require_pass("GPU", &run);
    pass_stage("GPU", &run, "right in every case");
}

int main(int argc, char **argv) {
    answer = getenv("ANSWER");
    if (argc != 3 || !answer || !cpu_is_one_of(argv[1], "cpu gpu estimate ms")) {
        fputs("usage: ANSWER=FILE judge cpu|gpu|estimate|ms FOLDER\n", stderr);
        return EXIT_USAGE;
    }
    scratch = argv[2];
    if (strcmp(argv[1], "cpu") == 0) {
        judge_on_cpu();
    } else if (strcmp(argv[1], "gpu") == 0) {
        judge_on_gpu();
    } else {
        Run run = run_stage(ESTIMATE);
        if (strcmp(argv[1], "ms") == 0) return print_estimated_ms(&run) ? EXIT_SUCCESS : EXIT_WRONG;
        show_estimate(&run, cpu_setting("SOLUTION_MS", 0, 1e9, 0));
    }
    return EXIT_SUCCESS;
}
