#include "../../../common/gpu.h"
#include "../../../common/grading/grader.h"

int threads_that_fill(int device);

// On the CPU, each of the two stages that run this plays another GPU.
void grade_results(void) {
    for (int device = 0; device < count_gpus(); device++) {
        Gpu gpu = describe_gpu(device);
        begin_case("device %d, which has %d SMs of %d threads", device, gpu.sms, gpu.threads_per_sm);
        advise("Both numbers differ from one GPU to the next, so ask the device for each.");
        hand_over();
        int got = threads_that_fill(device), want = gpu.sms * gpu.threads_per_sm;
        take_back();
        if (got != want) wrong("it returns %d, want %d.", got, want);
        end_case();
    }
}

void grade_technique(void) {}
void grade_sizes(void) {}
