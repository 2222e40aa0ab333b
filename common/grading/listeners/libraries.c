// Refuses an answer that leaves its work to cuBLAS, cuRAND or Thrust.
#include <stdatomic.h>

#include "listeners.h"

static void refuse_library(const char *site) {
    static atomic_flag said = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&said)) return;
    add_finding(
        message_at(line_in_answer(site), "a library does the work", "%s",
                   "In your own programs that is the thing to try first. Here the task is to write the kernels."));
}

static void note_operation(const struct operation *operation) {
    if (operation->is_library_call) refuse_library(operation->site);
}

static void note_wait(cudaStream_t stream, cudaEvent_t event) {
    (void)stream, (void)event;
    if (cpu_in_algorithm) refuse_library(cpu_current_site());
}

static struct listener listener = {.operation_begins = note_operation, .host_waited = note_wait};
CPU_LISTEN(listener, 150)
