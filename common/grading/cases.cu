// Takes an answer through one stage's cases, and leaves a report for the judge.
//
//     program STAGE REPORT
#include "cases.h"

#include <unistd.h>

#include "../gpu.h"
#include "../random.h"

// The first lets a fixed grid have 65535 blocks of 256 threads, or 4096 with a tree in each. The second keeps such a
// grid from holding up the checker.
static const size_t MOST_STEPS_IN_A_SMALL_CASE = 20000000, MOST_STEPS_CHECKED = 24000000;
static const size_t MOST_STEPS_AT_LARGE_SIZES = 210000000;  // in all
enum { MANY_LAUNCHES = 100 };

Stage graded_stage;
Watch case_watch;
bool rehearsing, sampling;

static int cases_ended;
static size_t steps_spent, most_elements_right;

// Endings

void add_to_summary(const char *format, ...) {
    size_t used = strlen(run_report.summary);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(run_report.summary + used, sizeof run_report.summary - used, format, arguments);
    va_end(arguments);
}

static void report_pass(void) {
    if (graded_stage == SIZES && most_elements_right) add_to_summary("right with %zu elements\n", most_elements_right);
    *run_report.case_name = *run_report.advice = '\0';  // a finding that comes now belongs to no one case
    end_report(PASSED);
}

static void report_failure(Message complaint) {
    run_report.complaint = complaint;
    end_report(FAILED);
}

static void report_exit(void) { end_report(EXITED); }

__attribute__((noreturn)) static void pass(void) {
    report_pass();
    exit(EXIT_SUCCESS);
}

void fail_with(Message complaint) {
    report_failure(complaint);
    exit(EXIT_WRONG);
}

void wrong(const char *format, ...) {
    Message complaint = {};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(complaint.title, sizeof complaint.title, format, arguments);
    va_end(arguments);
    fail_with(complaint);
}

void run_out_of_memory(void) {
    end_report(OUT_OF_MEMORY);
    exit(EXIT_WRONG);
}

// A large size that costs more than the smaller ones foretold is no fault of the answer's. It stays untried.
void report_out_of_steps(int launch_line) {
    if (graded_stage == SIZES) return report_pass();
    if (case_watch.launch_count > MANY_LAUNCHES) {
        return report_failure(message_at(launch_line, "the launches do not end",
                                         "There have been %zu, for %zu elements.\n"
                                         "Look for a loop, or a function that calls itself, with no way out.",
                                         case_watch.launch_count, case_totals.most_elements));
    }
    report_failure(message_at(launch_line, "far more threads than there is work for",
                              "It launches %zu threads, for %zu elements. Even an H100 holds only 270336 at once.\n"
                              "Work the number of blocks out from the size of the data.",
                              case_watch.threads, case_totals.most_elements));
}

// Cases

int random_between(int least, int most) {
    static uint64_t drawn;
    return least + (int)(random_bits(0, drawn++) % (most - least + 1));
}

size_t steps_left_for_large_sizes(void) {
    return steps_spent < MOST_STEPS_AT_LARGE_SIZES ? MOST_STEPS_AT_LARGE_SIZES - steps_spent : 0;
}

void advise(const char *advice) {
    snprintf(run_report.advice, sizeof run_report.advice, "%s", advice);
    save_report();
}

// The judge shows what the answer printed in its last case. A launcher's pipe cannot be emptied, and keeps it all.
static void forget_output(FILE *stream) {
    fflush(stream);
    if (ftruncate(fileno(stream), 0) == 0) rewind(stream);
}

void begin_case(const char *format, ...) {
    if (graded_stage == CHECKER && steps_spent + case_watch.steps > MOST_STEPS_CHECKED) {
        add_to_summary("no findings in %d of the cases, which is all that so large a grid leaves time for\n",
                       cases_ended);
        pass();
    }
    run_report.has_cases = true;
    run_report.deserves_estimate = false;
    forget_output(stdout);
    forget_output(stderr);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(run_report.case_name, sizeof run_report.case_name, format, arguments);
    va_end(arguments);
    advise(graded_stage == SIZES
               ? "Smaller sizes come out right, so look for a limit: a grid or an array of a fixed size, or one\n"
                 "that grows further than a GPU allows."
               : "");

    case_watch = Watch{};
    case_watch.most_blocks_run = rehearsing ? 0 : sampling ? SAMPLED_BLOCKS : SIZE_MAX;
    case_watch.earlier_steps = steps_spent;
    case_watch.most_steps = graded_stage == SIZES ? steps_left_for_large_sizes() : MOST_STEPS_IN_A_SMALL_CASE;
}

void hand_over(void) {
    place_arrays();
    CHECK(cudaDeviceSynchronize());  // the answer may use a stream that does not wait for those copies
    case_watch.keep_on_device = case_totals.all_on_device;
    start_watch();
}

static void refuse_pending_error(void) {
    cudaError_t error = cudaGetLastError();
    if (error != cudaSuccess) {
        wrong("%s is left pending, and the next check of a launch would take the blame.", cudaGetErrorName(error));
    }
}

// Most blocks were skipped, so there are no results to compare.
__attribute__((noreturn)) static void end_estimated_case(void) {
    refuse_pending_error();  // a launch that was refused takes no time
    end_report(PASSED);
    exit(EXIT_SUCCESS);
}

void take_back(void) {
    cudaError_t error = cudaDeviceSynchronize();
    stop_watch();
    if (error != cudaSuccess) wrong("a kernel failed: %s.", cudaGetErrorString(error));
    if (graded_stage == ESTIMATE) end_estimated_case();
    check_inputs();
}

void end_case(void) {
    refuse_pending_error();
    report_leaks();
    if (run_report.finding_count > 0) fail_with(Message{});  // the findings say why
    release_arrays();

    if (graded_stage == WITHOUT_KERNELS) pass();  // which is bad news: the work was done somewhere else
    run_report.deserves_estimate = true;
    cases_ended++;
    steps_spent += case_watch.steps;
    if (!rehearsing && !sampling && case_totals.most_elements > most_elements_right)
        most_elements_right = case_totals.most_elements;
}

__attribute__((weak)) void try_full_size(void) { wrong("the grader itself is at fault: it has no full size."); }

int main(int argc, char **argv) {
    if (argc != 3) fail(EXIT_USAGE, "usage: %s STAGE REPORT", argv[0]);
    graded_stage = (Stage)strtol(argv[1], NULL, 10);
    setvbuf(stdout, NULL, _IOLBF, 0);  // so that what the answer printed outlives a crash
    open_gpu(0);
    prepare_watch();
    open_report(argv[2]);
    atexit(report_exit);

    if (graded_stage == RESULTS || graded_stage == CHECKER || graded_stage == ON_GPU) grade_results();
    if (graded_stage == TECHNIQUE || graded_stage == WITHOUT_KERNELS) grade_technique();
    if (graded_stage == SIZES || graded_stage == ON_GPU) grade_sizes();
    if (graded_stage == ESTIMATE) try_full_size();
    pass();
}
