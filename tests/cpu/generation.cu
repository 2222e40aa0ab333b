// Prints the figures of the GPU that it runs on, on one line, after it has tried those that can be tried.
//
// With OCCUPANCY_HEADER defined as the path of the toolkit's cuda_occupancy.h, it also holds the occupancy to that.
#include <assert.h>
#include <stdio.h>

__global__ void read_architecture(int *architecture, size_t last_byte) {
    extern __shared__ char shared[];
    shared[last_byte] = 1;
#ifdef __CUDA_ARCH__
    *architecture = __CUDA_ARCH__ * shared[last_byte];
#else
    *architecture = 0;
#endif
}

#ifdef OCCUPANCY_HEADER
#include OCCUPANCY_HEADER

static void compare_occupancy(const cudaDeviceProp &gpu) {
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, read_architecture);
    cudaOccDeviceProp device = gpu;
    cudaOccFuncAttributes kernel = attributes;
    cudaOccDeviceState state;
    for (int threads = 1; threads <= 1024; threads += 31) {
        for (size_t bytes = 0; bytes <= gpu.sharedMemPerBlockOptin; bytes += 97) {
            int blocks;
            cudaOccResult want;
            cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, read_architecture, threads, bytes);
            assert(cudaOccMaxActiveBlocksPerMultiprocessor(&want, &device, &kernel, &state, threads, bytes) == 0);
            assert(blocks == want.activeBlocksPerMultiprocessor);
        }
    }
}
#else
static void compare_occupancy(const cudaDeviceProp &) {}
#endif

static cudaError_t allow_shared(size_t bytes) {
    return cudaFuncSetAttribute(read_architecture, cudaFuncAttributeMaxDynamicSharedMemorySize, (int)bytes);
}

int main() {
    cudaDeviceProp gpu;
    int *architecture;
    cudaGetDeviceProperties(&gpu, 0);
    cudaMallocManaged(&architecture, sizeof *architecture);
    size_t most = gpu.sharedMemPerBlockOptin;
    assert(allow_shared(most + 1) == cudaErrorInvalidValue && cudaGetLastError());
    assert(allow_shared(most) == cudaSuccess);
    read_architecture<<<1, 1, most>>>(architecture, most - 1);
    assert(cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess);
    compare_occupancy(gpu);
    printf("%s %d.%d %d: %d SMs of %d threads, %d blocks and %zu KB; %zu KB a block\n", gpu.name, gpu.major, gpu.minor,
           *architecture, gpu.multiProcessorCount, gpu.maxThreadsPerMultiProcessor, gpu.maxBlocksPerMultiProcessor,
           gpu.sharedMemPerMultiprocessor >> 10, most >> 10);
    cudaFree(architecture);
}
