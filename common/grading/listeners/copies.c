// Follows the data: counts an answer's copies, and sees whether the host gets hold of what should stay on the device.
#include "listeners.h"

// The stage RESULTS allows it, so that a learner may fetch a value and print it.
static void refuse_host_work(const char *site) {
    if (!answer_is_running || !case_watch.keep_on_device || graded_stage == RESULTS) return;
    case_watch.keep_on_device = false;  // once is enough
    add_finding(message_at(line_in_answer(site), "the data leaves the device", "%s",
                           "This line brings the data within the host's reach, but the task is to do the work in "
                           "kernels.\nKeep scratch space in cudaMalloc's memory. To look at a value, call printf in "
                           "the kernel."));
}

static void note_copy(const struct copy *copy) {
    if (!answer_is_running || !on_device(cpu_find_region(copy->from))) return;
    if (on_device(cpu_find_region(copy->to))) {
        case_watch.copies_on_device++;
        return;
    }
    case_watch.copies_to_host++;
    case_watch.bytes_to_host += copy->width * copy->height;
    refuse_host_work(copy->operation.site);
}

static void note_region(struct region *region) {
    if (region->space == CUDA_CPU_MANAGED || region->space == CUDA_CPU_PINNED) refuse_host_work(region->made_at);
}

static void note_launch(const struct launch *launch) {
    for (const struct cuda_cpu_variable *variable = cuda_cpu_variables; variable->name; variable++) {
        if (variable->space == CUDA_CPU_MANAGED) refuse_host_work(launch->operation.site);
    }
}

static struct listener listener = {.copy_issued = note_copy, .region_made = note_region, .launch_issued = note_launch};
CPU_LISTEN(listener, 150)
