// What the grader's listeners share. They know the CPU back end only by its events.
#pragma once
#include <cuda_cpu/events.h>

#include "../report.h"
#include "../watch.h"

// watch.c

extern _Atomic bool answer_is_running;
int line_in_answer(const char *site);  // or 0

// launches.c

const char *describe_launch(const struct launch *launch);  // "add<<<4, 256>>>", until the next call

// estimate.c. A run makes only one.

void start_estimate(void);
void stop_estimate(void);

// patience.c

void start_patience(void);
