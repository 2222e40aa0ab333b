// Events wait their turn in the GPU's queue, so the two enclose this work and nothing older. The host's clock would do
// too, with a cudaDeviceSynchronize before each reading, but that leaves the GPU idle while the work is being queued.
#include "../common/errors.h"

double time_ms(void (*work)(void)) {
    cudaEvent_t start, stop;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));

    CHECK(cudaEventRecord(start));
    work();
    CHECK(cudaEventRecord(stop));
    CHECK(cudaEventSynchronize(stop));

    float ms;
    CHECK(cudaEventElapsedTime(&ms, start, stop));
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(stop));
    return ms;
}
