// Sets the back end up for a run, and passes its findings on to the report.
#include "listeners.h"

enum { MOST_DEVICE_BYTES = 1 << 30, LEAST_DEVICE_BYTES = 1 << 28 };

_Atomic bool answer_is_running;
static Message refusal;  // of a launch in this case. It is no fault unless the case then fails

int line_in_answer(const char *site) {
    static const char *answer;
    if (!answer) answer = cpu_tidy_path(getenv("ANSWER"));
    struct source_line where = cpu_source_line(site);
    return where.file && strcmp(where.file, answer) == 0 ? where.line : 0;
}

// Each build plays a small GPU of its own, on every machine, so no figure that an answer writes down suits both.
static void play_gpu(void) {
    cudaDeviceProp *gpu = cpu_properties();
    bool is_checked = graded_stage == CHECKER || graded_stage == TECHNIQUE;
    gpu->multiProcessorCount = is_checked ? 5 : 3;
    gpu->maxThreadsPerMultiProcessor = is_checked ? 1024 : 1536;
    gpu->maxBlocksPerMultiProcessor = 16;
    gpu->totalGlobalMem = smaller(gpu->totalGlobalMem, MOST_DEVICE_BYTES);
    if (gpu->totalGlobalMem < LEAST_DEVICE_BYTES) {
        cpu_die("Grading needs %d MB of device memory, and this machine allows %zu.", LEAST_DEVICE_BYTES >> 20,
                gpu->totalGlobalMem >> 20);
    }
}

void prepare_watch(void) {
    if (graded_stage != ESTIMATE) play_gpu();
    start_patience();
}

void name_memory(const void *memory, const char *name) { cpu_find_region(memory)->name = name; }

void start_watch(void) {
    cpu_most_blocks_run = graded_stage == WITHOUT_KERNELS ? 0 : case_watch.most_blocks_run;
    refusal = (Message){0};
    if (graded_stage == ESTIMATE) start_estimate();
    answer_is_running = true;
}

void stop_watch(void) {
    answer_is_running = false;
    if (graded_stage == ESTIMATE) stop_estimate();
}

static void take_finding(const struct finding *finding) {
    if (case_watch.expects_failure && graded_stage == RESULTS) return;
    Message message = message_at(line_in_answer(finding->site), finding->title, "%s", finding->text);
    message.is_warning = finding->severity == WARNING;
    add_finding(message);
}

static void note_refusal(const struct launch *launch, cudaError_t error, const char *rule) {
    if (case_watch.expects_failure || *refusal.title) return;
    refusal = message_at(line_in_answer(launch->operation.site), "launch refused", "%s fails with %s:\n%s.",
                         describe_launch(launch), cudaGetErrorName(error), rule);
}

static void sum_up(int *status) {
    (void)status;
    if (run_report.ending == PASSED) return;
    if (*refusal.title && run_report.finding_count == 0) add_finding(refusal);
    if (cudaPeekAtLastError() == cudaErrorLaunchTimeout) {  // the back end's watchdog stopped a kernel
        run_report.ending = OUT_OF_TIME;
        save_report();
    }
}

// It comes after the checker, which keeps some findings until the program ends.
static struct listener listener = {.finding = take_finding, .launch_refused = note_refusal, .program_ends = sum_up};
CPU_LISTEN(listener, 150)
