// The one device: choosing it, the cores that stand in for it, the limits that a program may set, and resetting it.
#include "block.h"

enum { MAX_CORES = 16 };  // each has two mappings for each of 1024 stacks, and Linux allows 65,530

static const struct settings {
    size_t limits[cudaLimitPersistingL2CacheSize + 1];
    unsigned flags;
    enum cudaFuncCache cache;
} first_settings = {{[cudaLimitStackSize] = 1024,
                     [cudaLimitPrintfFifoSize] = 8 << 20,
                     [cudaLimitMallocHeapSize] = 8 << 20,
                     [cudaLimitDevRuntimePendingLaunchCount] = 2048,
                     [cudaLimitMaxL2FetchGranularity] = 64}};
static struct settings settings;
static int cores;

// Under `ulimit -v`, the cores' stacks get two fifths of the addresses.
__attribute__((constructor(101))) static void survey_machine(void) {
    size_t addresses_a_core = (size_t)MAX_THREADS * STACK_SPACING + CUDA_CPU_SHARED_ADDRESSES;
    size_t affordable = larger(cpu_address_limit() / 5 * 2 / addresses_a_core, 1);
    double wanted = cpu_setting("CUDA_CPU_CORES", 1, MAX_CORES, (double)smaller(cpu_machine_cores(), MAX_CORES));
    cores = (int)smaller((size_t)wanted, affordable);
    settings = first_settings;
}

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

// The only device is no peer of its own.
cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
    (void)peer;
    return cpu_fail(flags ? cudaErrorInvalidValue : cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
    return cpu_fail(peer == 0 ? cudaErrorPeerAccessNotEnabled : cudaErrorInvalidDevice);
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    if (flags > 0xff) return cpu_fail(cudaErrorInvalidValue);
    settings.flags = flags;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceFlags(unsigned *flags) {
    return answer((int *)flags, (int)settings.flags | cudaDeviceMapHost);
}

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache preference) {
    if (preference > cudaFuncCachePreferEqual) return cpu_fail(cudaErrorInvalidValue);
    settings.cache = preference;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *preference) {
    return answer((int *)preference, settings.cache);
}

// Only Kepler's banks could be made wider. Later GPUs take the request, and ignore it.
cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig banks) {
    return banks <= cudaSharedMemBankSizeEightByte ? cudaSuccess : cpu_fail(cudaErrorInvalidValue);
}

cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *banks) {
    return answer((int *)banks, cudaSharedMemBankSizeFourByte);
}

cudaError_t cudaCtxResetPersistingL2Cache(void) { return cpu_fail(cpu_sticky_error()); }

static bool has_limit(enum cudaLimit limit) {
    return limit < COUNT_OF(settings.limits) && limit != cudaLimitDevRuntimeSyncDepth;
}

size_t cpu_limit(enum cudaLimit limit) { return settings.limits[limit]; }

cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit) {
    if (!value) return cpu_fail(cudaErrorInvalidValue);
    if (!has_limit(limit)) return cpu_fail(cudaErrorUnsupportedLimit);
    *value = settings.limits[limit];
    return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value) {
    if (!has_limit(limit)) return cpu_fail(cudaErrorUnsupportedLimit);
    settings.limits[limit] = value;
    return cudaSuccess;
}

cudaError_t cpu_wait_for_device(void) {
    cudaError_t error = cpu_synchronize(cpu_last_ticket());
    PUBLISH(host_waited, NULL, NULL);
    return error;
}

cudaError_t cudaDeviceSynchronize(void) {
    RETURN_IF_FAILED(cpu_refuse_in_capture(NULL, __func__));
    return cpu_wait_for_device();
}

cudaError_t cudaDeviceReset(void) {
    cpu_wait(cpu_last_ticket());
    cpu_flush_output();
    PUBLISH(host_waited, NULL, NULL);
    cpu_release_all_regions(CALL_SITE);
    settings = first_settings;
    cpu_reset_variables();
    cpu_reset_kernels();
    cpu_reset_handles();
    cpu_reset_heap();
    cpu_reset_errors();
    return cudaSuccess;
}
