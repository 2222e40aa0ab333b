// The figures of the GPU that the program was built to play.
//
// They claim textures, clusters and cooperative launches, as the card does: a program that uses one is refused by name
// when it is built. They do not claim that kernels can use pageable memory, which a program would learn only by a
// fault.
#include "../base/generations.h"
#include "block.h"

enum { KIB = 1 << 10, KHZ_IN_MHZ = 1000, MOST_SMS = 1024 };

// What every generation has.
static cudaDeviceProp properties = {
    .name = "cpu",
    .warpSize = WARP,
    .maxThreadsPerBlock = MAX_THREADS,
    .maxThreadsDim = {MAX_THREADS, MAX_THREADS, 64},
    .maxGridSize = {INT32_MAX, 65535, 65535},
    .regsPerBlock = 65536,
    .regsPerMultiprocessor = 65536,
    .sharedMemPerBlock = DEFAULT_SHARED,
    .totalConstMem = 65536,
    .memPitch = INT32_MAX,

    .textureAlignment = 512,
    .texturePitchAlignment = 32,
    .maxTexture1D = 131072,
    .maxTexture1DMipmap = 32768,
    .maxTexture1DLayered = {32768, 2048},
    .maxTexture2D = {131072, 65536},
    .maxTexture2DMipmap = {32768, 32768},
    .maxTexture2DLinear = {131072, 65000, 2097120},
    .maxTexture2DGather = {32768, 32768},
    .maxTexture2DLayered = {32768, 32768, 2048},
    .maxTexture3D = {16384, 16384, 16384},
    .maxTexture3DAlt = {8192, 8192, 32768},
    .maxTextureCubemap = 32768,
    .maxTextureCubemapLayered = {32768, 2046},
    .surfaceAlignment = 512,
    .maxSurface1D = 32768,
    .maxSurface1DLayered = {32768, 2048},
    .maxSurface2D = {131072, 65536},
    .maxSurface2DLayered = {32768, 32768, 2048},
    .maxSurface3D = {16384, 16384, 16384},
    .maxSurfaceCubemap = 32768,
    .maxSurfaceCubemapLayered = {32768, 2046},

    .canMapHostMemory = 1,
    .unifiedAddressing = 1,
    .managedMemory = 1,
    .concurrentManagedAccess = 1,
    .hostRegisterSupported = 1,
    .canUseHostPointerForRegisteredMem = 1,
    .memoryPoolsSupported = 1,
    .globalL1CacheSupported = 1,
    .localL1CacheSupported = 1,
    .cooperativeLaunch = 1,
    // CUDA allows these and never promises them, so operations may still take turns.
    .concurrentKernels = 1,
    .streamPrioritiesSupported = 1,
    .computePreemptionSupported = 1,
};

static const struct generation *played(void) { return cpu_nearest_generation(cuda_cpu_capability); }

static void describe_generation(const struct generation *generation) {
    properties.major = generation->capability / 10;
    properties.minor = generation->capability % 10;
    properties.maxThreadsPerMultiProcessor = generation->threads;
    properties.maxBlocksPerMultiProcessor = generation->blocks;
    properties.sharedMemPerMultiprocessor = (size_t)generation->shared_kib * KIB;
    properties.reservedSharedMemPerBlock = properties.major >= 8 ? KIB : 0;
    properties.sharedMemPerBlockOptin = properties.sharedMemPerMultiprocessor - properties.reservedSharedMemPerBlock;
    properties.clusterLaunch = properties.major >= 9;
}

static void describe_card(const struct generation *card) {
    properties.multiProcessorCount = (int)cpu_setting("CUDA_CPU_SMS", 1, MOST_SMS, card->sms);
    properties.memoryBusWidth = card->bus_bits;
    properties.l2CacheSize = card->l2_kib * KIB;
    properties.asyncEngineCount = card->copy_engines;
    properties.ECCEnabled = card->has_ecc;
    properties.integrated = card->is_integrated;
    // Programs size their work by this, so it is no more than they can have. The host needs room for its copy of the
    // data, and under `ulimit -v` the cores' stacks need their share too.
    size_t spare = smaller(cpu_machine_memory() / 2, cpu_address_limit() / 5);
    properties.totalGlobalMem = smaller((size_t)card->memory_mib * KIB * KIB, spare);
}

__attribute__((constructor(101))) static void describe_device(void) {
    describe_generation(played());
    describe_card(played());
}

cudaDeviceProp *cpu_properties(void) { return &properties; }
double cpu_ticks_a_second(void) { return played()->core_mhz * 1e6; }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *result, int device) {
    if (!result) return cpu_fail(cudaErrorInvalidValue);
    RETURN_IF_FAILED(cudaSetDevice(device));
    *result = properties;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device) {
    RETURN_IF_FAILED(cudaSetDevice(device));
    if (!value) return cpu_fail(cudaErrorInvalidValue);
    const cudaDeviceProp *all = &properties;
    const struct generation *card = played();
#define FIELD(name, number, its_value) \
    case cudaDevAttr##name: *value = (int)(its_value); return cudaSuccess;
    switch (attribute) { CUDA_CPU_ATTRIBUTES(FIELD) }
    return cpu_fail(cudaErrorInvalidValue);
}
