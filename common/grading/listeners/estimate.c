// Has the back end estimate what the answer's calls would take on an H100. Only the blocks that it traces are run,
// which makes a large size cheap, and leaves the results unfinished.
#include <cuda_cpu/estimate.h>

#include "listeners.h"

// Only a profiling build has these.
#pragma weak cuda_cpu_begin_estimate
#pragma weak cuda_cpu_end_estimate

static void skip_untraced(enum block_fate *fate) {
    if (*fate == BLOCK_RUNS) *fate = BLOCK_IS_SKIPPED;
}

static struct listener listener = {.fate_asked = skip_untraced};

void start_estimate(void) {
    if (!cuda_cpu_begin_estimate) cpu_die("The CPU back end could not build it for tracing.");
    cpu_listen(&listener);  // last, so it hears which blocks have been chosen
    cuda_cpu_begin_estimate(1, false);
}

void stop_estimate(void) { run_report.estimated_ms = cuda_cpu_end_estimate().ms; }
