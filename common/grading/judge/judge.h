// The judge starts a grader's programs, a stage at a time, and tells the learner what their reports say.
#pragma once
#include <cuda_cpu/events.h>
#include <sys/types.h>

#include "../report.h"
#include "../watch.h"

// Exit statuses, beside EXIT_MACHINE. Running out of time may be the machine's fault too. The last is for an answer
// whose results are right, and whose technique is not.
enum { EXIT_WRONG = 1, EXIT_USAGE = 2, EXIT_OUT_OF_TIME = 4, EXIT_POOR_TECHNIQUE = 5 };

typedef struct {
    Stage stage;
    pid_t process;
    int exit_status, signal;  // the second is 0 unless one ended it
    Report report;
} Run;

// runs.c. The programs, and each run's files, are in the scratch folder.

extern const char *scratch;
Run start_run(Stage stage);
void finish_run(Run *run);
void abandon_run(Run *run);
const char *file_of(const Run *run, const char *suffix);  // "report", "out" or "err"
bool has_passed(const Run *run);
bool is_out_of_time(const Run *run);
bool is_machines_fault(const Run *run);

// explain.c

extern const char *answer;
void explain_failure(const Run *run, const Run *witness);  // the second is null, or the checker's run of those cases
void explain_machines_fault(const Run *run);
void show_printed(const Run *run);
void show_last_words(const Run *run);  // what it wrote to stderr
void show_error(const char *title);

// estimate.c. Each takes a run of the stage ESTIMATE.

bool print_estimated_ms(const Run *run);                  // the bare number, if there is one
void show_estimate(const Run *run, double solutions_ms);  // the second is 0 if it is not known
