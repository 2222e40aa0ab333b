// Takes an answer through the stages, and stops at the first that fails.
//
//     ANSWER=workbook/NAME.cu judge cpu|gpu FOLDER
//
// FOLDER holds the answer and its grader, built as `fast` and `check` for the first, and as `gpu` for the second.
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
    exit(is_out_of_time(run) ? EXIT_OUT_OF_TIME : EXIT_WRONG);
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
    if (argc != 3 || !answer || !cpu_is_one_of(argv[1], "cpu gpu")) {
        fputs("usage: ANSWER=FILE judge cpu|gpu FOLDER\n", stderr);
        return EXIT_USAGE;
    }
    scratch = argv[2];
    if (strcmp(argv[1], "cpu") == 0) {
        judge_on_cpu();
    } else {
        judge_on_gpu();
    }
    return EXIT_SUCCESS;
}
