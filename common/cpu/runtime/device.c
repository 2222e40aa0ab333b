// The one device, and its limits. Figures that only a GPU has, such as its clocks, are zero.
#include "block.h"

enum { MAX_CORES = 16 };  // each has two mappings for each of 1024 stacks, and Linux allows 65,530

static cudaDeviceProp properties = {
    .name = "cpu",
    .major = CUDA_CPU_MAJOR,
    .minor = CUDA_CPU_MINOR,
    .warpSize = WARP,
    .maxThreadsPerBlock = MAX_THREADS,
    .maxThreadsDim = {MAX_THREADS, MAX_THREADS, 64},
    .maxGridSize = {INT32_MAX, 65535, 65535},
    .maxThreadsPerMultiProcessor = 2 * MAX_THREADS,
    .maxBlocksPerMultiProcessor = 32,
    .regsPerBlock = 65536,
    .regsPerMultiprocessor = 65536,
    .sharedMemPerBlock = DEFAULT_SHARED,
    .sharedMemPerBlockOptin = MAX_SHARED,
    .reservedSharedMemPerBlock = 1024,
    .sharedMemPerMultiprocessor = MAX_SHARED + 1024,
    .totalConstMem = 65536,
    .memPitch = INT32_MAX,
    .textureAlignment = 512,
    .texturePitchAlignment = 32,
    .canMapHostMemory = 1,
    .unifiedAddressing = 1,
    .managedMemory = 1,
    .concurrentManagedAccess = 1,
    .hostRegisterSupported = 1,
    .canUseHostPointerForRegisteredMem = 1,
    .memoryPoolsSupported = 1,
    // Programs refuse to use streams without this. Operations overlap with the host, but not with each other.
    .asyncEngineCount = 1,
};

static const struct limits {
    size_t of[cudaLimitMallocHeapSize + 1];
} first_limits = {
    {[cudaLimitStackSize] = 1024, [cudaLimitPrintfFifoSize] = 8 << 20, [cudaLimitMallocHeapSize] = 8 << 20}};
static struct limits limits;
static int cores;

// The host needs room for its copy of the data. Under `ulimit -v`, the cores' stacks need their share too.
__attribute__((constructor(101))) static void survey_machine(void) {
    size_t addresses_a_core = (size_t)MAX_THREADS * STACK_SPACING + CUDA_CPU_SHARED_ADDRESSES;
    size_t affordable = larger(cpu_address_limit() / 5 * 2 / addresses_a_core, 1);
    properties.multiProcessorCount =
        (int)cpu_setting("CUDA_CPU_CORES", 1, MAX_CORES, (double)smaller(cpu_machine_cores(), MAX_CORES));
    properties.totalGlobalMem = smaller(cpu_machine_memory() / 2, cpu_address_limit() / 5);
    cores = (int)smaller(properties.multiProcessorCount, affordable);
    limits = first_limits;
}

cudaDeviceProp *cpu_properties(void) { return &properties; }
int cpu_cores(void) { return cpu_accesses_are_watched ? 1 : cores; }

static cudaError_t answer(int *result, int value) {
    if (!result) return cpu_fail(cudaErrorInvalidValue);
    *result = value;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count) { return answer(count, 1); }
cudaError_t cudaGetDevice(int *device) { return answer(device, 0); }
cudaError_t cudaDriverGetVersion(int *version) { return answer(version, CUDART_VERSION); }
cudaError_t cudaRuntimeGetVersion(int *version) { return answer(version, CUDART_VERSION); }
cudaError_t cudaSetDevice(int device) { return device == 0 ? cudaSuccess : cpu_fail(cudaErrorInvalidDevice); }

cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *wanted) {
    return wanted ? answer(device, 0) : cpu_fail(cudaErrorInvalidValue);
}

cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer) {
    RETURN_IF_FAILED(cudaSetDevice(device));
    RETURN_IF_FAILED(cudaSetDevice(peer));
    return answer(can, 0);
}

cudaError_t cudaSetDeviceFlags(unsigned flags) { return flags <= 0xff ? cudaSuccess : cpu_fail(cudaErrorInvalidValue); }

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache preference) {
    return preference <= cudaFuncCachePreferEqual ? cudaSuccess : cpu_fail(cudaErrorInvalidValue);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *result, int device) {
    if (!result) return cpu_fail(cudaErrorInvalidValue);
    RETURN_IF_FAILED(cudaSetDevice(device));
    *result = *cpu_properties();
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device) {
    RETURN_IF_FAILED(cudaSetDevice(device));
    const cudaDeviceProp *all = cpu_properties();
#define FIELD(name, number, its_value) \
    case cudaDevAttr##name: return answer(value, (int)(its_value));
    switch (attribute) { CUDA_CPU_ATTRIBUTES(FIELD) }
    return cpu_fail(cudaErrorInvalidValue);
}

size_t cpu_limit(enum cudaLimit limit) { return limits.of[limit]; }

cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit) {
    if (!value) return cpu_fail(cudaErrorInvalidValue);
    if (limit > cudaLimitMallocHeapSize) return cpu_fail(cudaErrorUnsupportedLimit);
    *value = limits.of[limit];
    return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value) {
    if (limit > cudaLimitMallocHeapSize) return cpu_fail(cudaErrorUnsupportedLimit);
    limits.of[limit] = value;
    return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize(void) {
    cudaError_t error = cpu_synchronize(cpu_last_ticket());
    PUBLISH(host_waited, NULL, NULL);
    return error;
}

cudaError_t cudaDeviceReset(void) {
    cpu_wait(cpu_last_ticket());
    cpu_flush_output();
    PUBLISH(host_waited, NULL, NULL);
    cpu_release_all_regions(CALL_SITE);
    limits = first_limits;
    cpu_reset_variables();
    cpu_reset_kernels();
    cpu_reset_streams();
    cpu_reset_heap();
    cpu_reset_errors();
    return cudaSuccess;
}
