// Asking, where others would write down a number, is what lets one program suit every GPU.
#include "../common/errors.h"

int threads_that_fill(int device) {
    cudaDeviceProp gpu;
    CHECK(cudaGetDeviceProperties(&gpu, device));
    return gpu.multiProcessorCount * gpu.maxThreadsPerMultiProcessor;
}
