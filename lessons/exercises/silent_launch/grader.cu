#include <unistd.h>

#include "../../../common/gpu.h"
#include "../../../common/grading/grader.h"

cudaError_t fill(int *out, int value, int n, int threads);

enum { POISONED_INT = -1 };

static void CUDART_CB dawdle(void *) { usleep(10000); }

static void try_launch(size_t n, int threads) {
    begin_case("n = %zu, threads = %d", n, threads);
    int value = random_between(1, 999);
    bool allowed = threads > 0 && threads <= 1024;
    case_watch.expects_failure = !allowed;
    Array *out = output("out", INT, 1, n);
    hand_over();
    CHECK(cudaLaunchHostFunc(0, dawdle, NULL));  // so that the kernel cannot end before a hasty answer does
    cudaError_t error = fill(out->ints, value, n, threads);
    if (allowed && error != cudaSuccess) wrong("it returns %s, want cudaSuccess.", cudaGetErrorName(error));
    if (allowed && cudaStreamQuery(0) != cudaSuccess) wrong("it returns before its kernel has ended.");
    if (!allowed && error == cudaSuccess) wrong("it returns cudaSuccess, though no GPU runs such a block.");
    take_back();
    for (size_t i = 0; i < out->count; i++) expect_next(out, allowed ? value : POISONED_INT);
    end_case();
}

// A grid of no blocks is refused too. An answer may say so, or see that there is nothing to do.
static void try_no_blocks(void) {
    begin_case("n = 0, threads = 256");
    advise("A launch can be refused for many reasons. Ask CUDA whether it was, and do not guess.");
    case_watch.expects_failure = true;
    hand_over();
    fill(NULL, 1, 0, 256);
    take_back();
    end_case();
}

static void try_crash(void) {
    begin_case("out = NULL, n = 1000, threads = 256");
    case_watch.expects_failure = true;
    hand_over();
    if (fill(NULL, 1, 1000, 256) == cudaSuccess) {
        wrong("it returns cudaSuccess, though its kernel crashes. Waiting for a kernel can fail too.");
    }
    CHECK(cudaDeviceReset());
    cudaGetLastError();  // a crash cannot be cleared until now
    take_back();
    end_case();
}

static void try_size(size_t n) { try_launch(n, 256); }

// The checker would rightly report the crash, and a real GPU would write it in the system's log.
void grade_results(void) {
    FOR_EACH(threads, 256, 1024, 1025, 33, 2048, 128) try_launch(random_between(1, 5000), threads);
    try_no_blocks();
    if (graded_stage == RESULTS) try_crash();
}

void grade_technique(void) {
    try_size(TIDY);
    expect_kernel_work(TIDY);
}

void grade_sizes(void) { try_up_to(LONGEST, try_size); }
