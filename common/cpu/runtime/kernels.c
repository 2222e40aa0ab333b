// What is known about each kernel: its shared memory, registers and launch bounds, and the occupancy that follows.
#include "runtime.h"

// An SM hands out registers to whole warps, in steps, and each of its four quarters has its own.
enum { REGISTER_STEP = 256, QUARTERS = 4 };

static LIST(cudaFuncAttributes) attributes_by_kernel;

const struct cuda_cpu_kernel *cpu_find_kernel(const void *in_stub) {
    for (const struct cuda_cpu_kernel *kernel = cuda_cpu_kernels; kernel->name; kernel++) {
        if (within(in_stub, kernel->stub, kernel->stub_size)) return kernel;
    }
    return NULL;
}

static int threads_for_registers(int registers) {
    if (!registers) return INT32_MAX;
    size_t warps = cpu_properties()->regsPerBlock / QUARTERS / round_up(registers * WARP, REGISTER_STEP);
    return (int)warps * QUARTERS * WARP;
}

int cpu_threads_that_registers_allow(const struct cuda_cpu_kernel *kernel) {
    return threads_for_registers(kernel->registers);
}

void cpu_reset_kernels(void) {
    attributes_by_kernel.count = 0;
    for (const struct cuda_cpu_kernel *kernel = cuda_cpu_kernels; kernel->name; kernel++) {
        size_t threads = smaller(kernel->most_threads ? kernel->most_threads : MAX_THREADS, MAX_THREADS);
        APPEND(
            attributes_by_kernel,
            (cudaFuncAttributes){.sharedSizeBytes = kernel->shared_bytes,
                                 .maxThreadsPerBlock = (int)smaller(threads, threads_for_registers(kernel->registers)),
                                 .numRegs = kernel->registers,
                                 .ptxVersion = cuda_cpu_capability,
                                 .binaryVersion = cuda_cpu_capability,
                                 .maxDynamicSharedSizeBytes = (int)(DEFAULT_SHARED - kernel->shared_bytes),
                                 .preferredShmemCarveout = cudaSharedmemCarveoutDefault});
    }
}

__attribute__((constructor(101))) static void describe_kernels(void) { cpu_reset_kernels(); }

cudaFuncAttributes cpu_kernel_limits(const struct cuda_cpu_kernel *kernel) {
    return attributes_by_kernel.items[kernel - cuda_cpu_kernels];
}

// Null unless `function` is a kernel.
static cudaFuncAttributes *attributes_of(const void *function) {
    const struct cuda_cpu_kernel *kernel = cpu_find_kernel(function);
    return kernel ? &attributes_by_kernel.items[kernel - cuda_cpu_kernels] : NULL;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *kernel) {
    if (!attributes) return cpu_fail(cudaErrorInvalidValue);
    if (!attributes_of(kernel)) return cpu_fail(cudaErrorInvalidDeviceFunction);
    *attributes = *attributes_of(kernel);
    return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *kernel, enum cudaFuncAttribute attribute, int value) {
    cudaFuncAttributes *attributes = attributes_of(kernel);
    if (!attributes) return cpu_fail(cudaErrorInvalidDeviceFunction);
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize && value >= 0 &&
        attributes->sharedSizeBytes + value <= cpu_properties()->sharedMemPerBlockOptin) {
        attributes->maxDynamicSharedSizeBytes = value;
    } else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout && value >= cudaSharedmemCarveoutDefault &&
               value <= cudaSharedmemCarveoutMaxShared) {
        attributes->preferredShmemCarveout = value;
    } else {
        return cpu_fail(cudaErrorInvalidValue);
    }
    return cudaSuccess;
}

cudaError_t cudaFuncSetCacheConfig(const void *kernel, enum cudaFuncCache preference) {
    if (!attributes_of(kernel)) return cpu_fail(cudaErrorInvalidDeviceFunction);
    return preference <= cudaFuncCachePreferEqual ? cudaSuccess : cpu_fail(cudaErrorInvalidValue);
}

cudaError_t cudaFuncSetSharedMemConfig(const void *kernel, enum cudaSharedMemConfig banks) {
    return attributes_of(kernel) ? cudaDeviceSetSharedMemConfig(banks) : cpu_fail(cudaErrorInvalidDeviceFunction);
}

// An SM hands out shared memory in steps too.
static size_t blocks_for_shared(size_t bytes) {
    const cudaDeviceProp *device = cpu_properties();
    size_t taken = round_up(bytes + device->reservedSharedMemPerBlock, device->major >= 8 ? 128 : 256);
    return taken ? device->sharedMemPerMultiprocessor / taken : SIZE_MAX;
}

// As on a GPU, except that registers run out only where nvcc has counted them.
static int blocks_that_fit(const cudaFuncAttributes *kernel, int block_size, size_t dynamic_shared) {
    const cudaDeviceProp *device = cpu_properties();
    if (block_size > MAX_THREADS || dynamic_shared > (size_t)kernel->maxDynamicSharedSizeBytes) return 0;
    size_t by_threads = smaller(device->maxThreadsPerMultiProcessor, threads_for_registers(kernel->numRegs)) /
                        round_up(block_size, WARP);
    size_t by_shared = blocks_for_shared(kernel->sharedSizeBytes + dynamic_shared);
    return (int)smaller(smaller(by_threads, by_shared), device->maxBlocksPerMultiProcessor);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel, int block_size,
                                                          size_t dynamic_shared) {
    if (!attributes_of(kernel)) return cpu_fail(cudaErrorInvalidDeviceFunction);
    if (!blocks || block_size <= 0) return cpu_fail(cudaErrorInvalidValue);
    *blocks = blocks_that_fit(attributes_of(kernel), block_size, dynamic_shared);
    return cudaSuccess;
}

cudaError_t cudaOccupancyMaxPotentialBlockSize(int *grid_size, int *block_size, const void *kernel,
                                               size_t dynamic_shared, int block_size_limit) {
    if (!grid_size || !block_size || !attributes_of(kernel)) return cpu_fail(cudaErrorInvalidValue);
    const cudaFuncAttributes *attributes = attributes_of(kernel);
    int largest = (int)smaller(attributes->maxThreadsPerBlock, block_size_limit > 0 ? block_size_limit : MAX_THREADS);
    int best_threads = 0;
    *grid_size = *block_size = 0;
    for (int size = largest; size > 0; size = (int)round_up(size, WARP) - WARP) {
        int blocks = blocks_that_fit(attributes, size, dynamic_shared);
        if (blocks * size <= best_threads) continue;
        best_threads = blocks * size;
        *block_size = size;
        *grid_size = blocks * cpu_properties()->multiProcessorCount;
    }
    return cudaSuccess;
}
