// The one device, and its limits. Figures that only a GPU has, such as its clocks, are zero.
#include <sched.h>
#include <unistd.h>

#include "runtime.h"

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
    // Programs refuse to use streams without these. Operations overlap with the host, but not with each other.
    .deviceOverlap = 1,
    .asyncEngineCount = 1,
};

static size_t limits[] = {
    [cudaLimitStackSize] = 1024,
    [cudaLimitPrintfFifoSize] = 8 << 20,
    [cudaLimitMallocHeapSize] = 8 << 20,
};

static size_t machine_memory(void) {
    size_t bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    FILE *container_limit = fopen("/sys/fs/cgroup/memory.max", "r");
    if (!container_limit) return bytes;
    char text[32];
    size_t limit = fgets(text, sizeof text, container_limit) ? strtoull(text, NULL, 10) : 0;  // "max" gives 0
    fclose(container_limit);
    return limit ? smaller(bytes, limit) : bytes;
}

static void survey_machine(void) {
    cpu_set_t allowed;
    size_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : MAX_CORES;
    properties.multiProcessorCount =
        (int)cpu_setting("CUDA_CPU_CORES", 1, MAX_CORES, (double)smaller(cores, MAX_CORES));
    properties.totalGlobalMem = machine_memory() / 2;  // the host needs room for its copy of the data
}

const cudaDeviceProp *cpu_properties(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, survey_machine);
    return &properties;
}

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
#define FIELD(name, number, field) \
    case cudaDevAttr##name: return answer(value, (int)all->field);
    switch (attribute) { CUDA_CPU_ATTRIBUTES(FIELD) }
    return cpu_fail(cudaErrorInvalidValue);
}

size_t cpu_limit(enum cudaLimit limit) { return limits[limit]; }

cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit) {
    if (!value) return cpu_fail(cudaErrorInvalidValue);
    if (limit > cudaLimitMallocHeapSize) return cpu_fail(cudaErrorUnsupportedLimit);
    *value = limits[limit];
    return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value) {
    if (limit > cudaLimitMallocHeapSize) return cpu_fail(cudaErrorUnsupportedLimit);
    limits[limit] = value;
    return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize(void) {
    cudaError_t error = cpu_synchronize(cpu_last_ticket());
    CHECKED(cpu_check_host_waited_for_all());
    return error;
}

cudaError_t cudaDeviceReset(void) {
    cpu_wait(cpu_last_ticket());
    cpu_flush_output();
    CHECKED(cpu_check_host_waited_for_all());
    cpu_release_all_regions();
    cpu_reset_pool();
    cpu_reset_heap();
    cpu_reset_errors();
    return cudaSuccess;
}
