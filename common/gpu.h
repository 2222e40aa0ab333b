// Finding a usable GPU, and working out its limits.
#pragma once
#include <string.h>

#include "errors.h"
#include "text.h"

// The same source runs on the CPU back end (common/cpu), which defines CUDA_ON_CPU.
#ifdef CUDA_ON_CPU
enum { ON_CPU = 1 };
#else
enum { ON_CPU = 0 };
#endif

// True under a checker or profiler, which wants small sizes and has no use for repeated timings.
static inline bool inspected(void) {
#ifdef CUDA_ON_CPU_CHECK
    return true;
#else
    return getenv("LESSON_INSPECTED") != NULL;
#endif
}

typedef struct {
    char name[256];
    int device, architecture;
    int sms, threads_per_sm;  // streaming multiprocessors, and the threads that each can hold at once
    int cores_per_sm;         // 0 if unknown
    size_t l2_bytes;
    bool watchdog, integrated;
    double peak_gb_per_s, peak_gflop_per_s;  // 0 if unknown
} Gpu;

static inline int gpu_attribute(cudaDeviceAttr attribute, int device) {
    int value = 0;
    CHECK(cudaDeviceGetAttribute(&value, attribute, device));
    return value;
}

// float32 lanes in one SM. No CUDA call reports this, so a GPU newer than the list gets 0, not a guess.
static inline int cores_per_sm(int architecture) {
    static const struct {
        int architecture, cores;
    } known[] = {{35, 192}, {37, 192},  {50, 128},  {52, 128},  {53, 128},  {60, 64},  {61, 128}, {62, 128},
                 {70, 64},  {72, 64},   {75, 64},   {80, 64},   {86, 128},  {87, 128}, {88, 128}, {89, 128},
                 {90, 128}, {100, 128}, {103, 128}, {110, 128}, {120, 128}, {121, 128}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (known[i].architecture == architecture) return known[i].cores;
    }
    return 0;
}

static inline Gpu describe_gpu(int device) {
    cudaDeviceProp properties;
    CHECK(cudaGetDeviceProperties(&properties, device));
    Gpu gpu = {};
    snprintf(gpu.name, sizeof gpu.name, "%s", properties.name);
    gpu.device = device;
    gpu.architecture = gpu_architecture(device);
    gpu.sms = properties.multiProcessorCount;
    gpu.threads_per_sm = properties.maxThreadsPerMultiProcessor;
    gpu.l2_bytes = properties.l2CacheSize;
    gpu.watchdog = gpu_attribute(cudaDevAttrKernelExecTimeout, device);
    gpu.integrated = properties.integrated;

    // Memory moves data on both edges of its clock, and a core's multiply-add counts as two operations.
    double memory_ghz = gpu_attribute(cudaDevAttrMemoryClockRate, device) * 1e-6;
    double core_ghz = gpu_attribute(cudaDevAttrClockRate, device) * 1e-6;
    gpu.cores_per_sm = cores_per_sm(gpu.architecture);
    gpu.peak_gb_per_s = 2 * memory_ghz * properties.memoryBusWidth / 8;
    gpu.peak_gflop_per_s = 2 * core_ghz * gpu.cores_per_sm * gpu.sms;
    return gpu;
}

// The tensor cores' limit on halves, with sums in float. No CUDA call reports it, so a newer GPU gets 0, not a guess.
static inline double tensor_gflop_per_s(const Gpu *gpu) {
    int architecture = gpu->architecture, each_tick = 0;  // operations in one SM
    if (architecture >= 70 && architecture < 90) each_tick = strstr(gpu->name, "GeForce") ? 512 : 1024;
    if (architecture == 80 || architecture == 87) each_tick = 2048;
    if (architecture == 90) each_tick = 4096;
    return gpu->cores_per_sm ? gpu->peak_gflop_per_s / (2 * gpu->cores_per_sm) * each_tick : 0;
}

// Why a program's kernels were built without the tensor cores' instructions.
static inline Text without_tensor_cores(const Gpu *gpu) {
    if (gpu->architecture < 70) return Text{"no tensor cores here; try make run BACKEND=cpu"};
    return format_text("not in this build; use make, or add -arch=sm_%d", gpu->architecture);
}

__attribute__((noreturn)) static inline void fail_without_gpu(cudaError_t error) {
    int driver = 0;
    cudaDriverGetVersion(&driver);  // 0 tells "no driver" from "an old driver": both are error 35
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (driver == 0) {
        fputs("No NVIDIA driver is loaded, so CUDA sees no GPU.\n", stderr);
    } else if (error == cudaErrorInsufficientDriver) {
        fprintf(stderr, "The driver supports CUDA %d.%d, but this program was built with %d.%d. Update the driver.\n",
                driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
    } else if (error == cudaErrorNoDevice && visible) {
        fprintf(stderr, "CUDA_VISIBLE_DEVICES='%s' hides every GPU. Unset it.\n", visible);
    } else if (error == cudaErrorNoDevice && getenv("SLURM_JOB_ID")) {
        fputs("This Slurm job has no GPU. Ask for one with --gres=gpu:1.\n", stderr);
    } else {
        fprintf(stderr, "CUDA cannot use a GPU: %s (error %d).\n", cudaGetErrorString(error), (int)error);
    }
    fail(EXIT_NO_GPU, "'make doctor' looks into it; 'make run BACKEND=cpu' needs no GPU.");
}

// At least 1: with no usable GPU the program ends here.
static inline int count_gpus(void) {
    int count = 0;
    cudaError_t error = cudaGetDeviceCount(&count);
    if (error != cudaSuccess) fail_without_gpu(error);
    if (count == 0) fail_without_gpu(cudaErrorNoDevice);
    return count;
}

static inline Gpu open_gpu(int device) {
    int count = count_gpus();
    if (device >= count) fail(EXIT_USAGE, "--device %d: the devices here are 0 to %d.", device, count - 1);
    cudaError_t error = cudaSetDevice(device);
    if (error == cudaSuccess) error = cudaFree(NULL);  // frees nothing, but makes CUDA start now, outside any timing
    if (error != cudaSuccess) fail_without_gpu(error);
    return describe_gpu(device);
}
