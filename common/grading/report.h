// What one run of a grader tells the judge. It is kept in a file, so it outlives a crash.
#pragma once
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// A run that was killed, or crashed, is left RUNNING.
typedef enum { NOT_STARTED, RUNNING, PASSED, FAILED, EXITED, OUT_OF_TIME, OUT_OF_MEMORY } Ending;

enum { MOST_FINDINGS = 2 };

typedef struct {
    int line;  // of the answer, or 0
    bool is_warning;
    char title[256], text[1536];
} Message;

typedef struct {
    Ending ending;
    char case_name[256], advice[512];  // of the latest case
    Message complaint;                 // the grader's, if the ending is FAILED or OUT_OF_TIME
    Message findings[MOST_FINDINGS];   // the back end's
    int finding_count;
    char summary[512];    // if the ending is PASSED
    double estimated_ms;  // on an H100, or 0
    bool has_cases;
    bool deserves_estimate;  // the latest case came out right, in a way that the back end can follow
    bool needs_kernels;      // the task is to do the work in them
} Report;

// report.c: the run's side

extern Report run_report;
void open_report(const char *path);
void save_report(void);
void end_report(Ending ending);  // the first ending stands
__attribute__((format(printf, 3, 4))) Message message_at(int line, const char *title, const char *format, ...);
void add_finding(Message finding);

#ifdef __cplusplus
}
#endif
