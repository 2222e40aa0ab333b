// The one device: choosing it, the cores that stand in for it, the limits that a program may set, and resetting it.
#include "block.h"

enum { MAX_CORES = 16 };  // each has two mappings for each of 1024 stacks, and Linux allows 65,530

static const struct limits {
    size_t of[cudaLimitMallocHeapSize + 1];
} first_limits = {
    {[cudaLimitStackSize] = 1024, [cudaLimitPrintfFifoSize] = 8 << 20, [cudaLimitMallocHeapSize] = 8 << 20}};
static struct limits limits;
static int cores;

// Under `ulimit -v`, the cores' stacks get two fifths of the addresses.
__attribute__((constructor(101))) static void survey_machine(void) {
    size_t addresses_a_core = (size_t)MAX_THREADS * STACK_SPACING + CUDA_CPU_SHARED_ADDRESSES;
    size_t affordable = larger(cpu_address_limit() / 5 * 2 / addresses_a_core, 1);
    double wanted = cpu_setting("CUDA_CPU_CORES", 1, MAX_CORES, (double)smaller(cpu_machine_cores(), MAX_CORES));
    cores = (int)smaller((size_t)wanted, affordable);
    limits = first_limits;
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

cudaError_t cudaSetDeviceFlags(unsigned flags) { return flags <= 0xff ? cudaSuccess : cpu_fail(cudaErrorInvalidValue); }

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache preference) {
    return preference <= cudaFuncCachePreferEqual ? cudaSuccess : cpu_fail(cudaErrorInvalidValue);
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
