// What a program can ask about the device.
#pragma once
#include <stddef.h>

#define CUDART_VERSION 13000
#define CUDA_VERSION CUDART_VERSION

typedef struct CUuuid_st {
    char bytes[16];
} cudaUUID_t;

enum cudaComputeMode {
    cudaComputeModeDefault,
    cudaComputeModeExclusive,
    cudaComputeModeProhibited,
    cudaComputeModeExclusiveProcess
};

typedef struct cudaDeviceProp {
    char name[256];
    cudaUUID_t uuid;
    char luid[8];
    unsigned luidDeviceNodeMask;
    size_t totalGlobalMem, totalConstMem, memPitch, textureAlignment, texturePitchAlignment, surfaceAlignment;
    size_t sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor, reservedSharedMemPerBlock;
    int major, minor, multiProcessorCount, warpSize, regsPerBlock, regsPerMultiprocessor;
    int maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3], maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor;
    int memoryBusWidth, l2CacheSize, persistingL2CacheMaxSize, accessPolicyMaxWindowSize;
    int maxTexture1D, maxTexture1DMipmap, maxTexture1DLayered[2], maxTextureCubemap, maxTextureCubemapLayered[2];
    int maxTexture2D[2], maxTexture2DMipmap[2], maxTexture2DLinear[3], maxTexture2DGather[2], maxTexture2DLayered[3];
    int maxTexture3D[3], maxTexture3DAlt[3];
    int maxSurface1D, maxSurface1DLayered[2], maxSurface2D[2], maxSurface2DLayered[3], maxSurface3D[3];
    int maxSurfaceCubemap, maxSurfaceCubemapLayered[2];
    int pciBusID, pciDeviceID, pciDomainID, isMultiGpuBoard, multiGpuBoardGroupID;
    unsigned gpuPciDeviceID, gpuPciSubsystemID;
    int integrated, canMapHostMemory, concurrentKernels, ECCEnabled, tccDriver, asyncEngineCount, unifiedAddressing;
    int streamPrioritiesSupported, globalL1CacheSupported, localL1CacheSupported, computePreemptionSupported;
    int managedMemory, concurrentManagedAccess, directManagedMemAccessFromHost, hostNativeAtomicSupported;
    int pageableMemoryAccess, pageableMemoryAccessUsesHostPageTables, canUseHostPointerForRegisteredMem;
    int cooperativeLaunch, clusterLaunch, unifiedFunctionPointers, mpsEnabled, ipcEventSupported;
    int hostRegisterSupported, hostRegisterReadOnlySupported, memoryPoolsSupported;
    int sparseCudaArraySupported, deferredMappingCudaArraySupported, timelineSemaphoreInteropSupported;
    int gpuDirectRDMASupported, gpuDirectRDMAWritesOrdering;
    unsigned gpuDirectRDMAFlushWritesOptions, memoryPoolSupportedHandleTypes;
    int deviceNumaConfig, deviceNumaId, hostNumaId, hostNumaMultinodeIpcSupported;
} cudaDeviceProp;

// Each attribute, its number, and its value, `all` being the properties and `card` the GPU that is played.
#define CUDA_CPU_ATTRIBUTES(X)                                                                  \
    X(MaxThreadsPerBlock, 1, all->maxThreadsPerBlock)                                           \
    X(MaxBlockDimX, 2, all->maxThreadsDim[0])                                                   \
    X(MaxBlockDimY, 3, all->maxThreadsDim[1])                                                   \
    X(MaxBlockDimZ, 4, all->maxThreadsDim[2])                                                   \
    X(MaxGridDimX, 5, all->maxGridSize[0])                                                      \
    X(MaxGridDimY, 6, all->maxGridSize[1])                                                      \
    X(MaxGridDimZ, 7, all->maxGridSize[2])                                                      \
    X(MaxSharedMemoryPerBlock, 8, all->sharedMemPerBlock)                                       \
    X(TotalConstantMemory, 9, all->totalConstMem)                                               \
    X(WarpSize, 10, all->warpSize)                                                              \
    X(MaxPitch, 11, all->memPitch)                                                              \
    X(MaxRegistersPerBlock, 12, all->regsPerBlock)                                              \
    X(ClockRate, 13, card->core_mhz *KHZ_IN_MHZ)                                                \
    X(TextureAlignment, 14, all->textureAlignment)                                              \
    X(GpuOverlap, 15, 1)                                                                        \
    X(MultiProcessorCount, 16, all->multiProcessorCount)                                        \
    X(KernelExecTimeout, 17, 0)                                                                 \
    X(Integrated, 18, all->integrated)                                                          \
    X(CanMapHostMemory, 19, all->canMapHostMemory)                                              \
    X(ComputeMode, 20, 0)                                                                       \
    X(MaxTexture1DWidth, 21, all->maxTexture1D)                                                 \
    X(MaxTexture2DWidth, 22, all->maxTexture2D[0])                                              \
    X(MaxTexture2DHeight, 23, all->maxTexture2D[1])                                             \
    X(MaxTexture3DWidth, 24, all->maxTexture3D[0])                                              \
    X(MaxTexture3DHeight, 25, all->maxTexture3D[1])                                             \
    X(MaxTexture3DDepth, 26, all->maxTexture3D[2])                                              \
    X(SurfaceAlignment, 30, all->surfaceAlignment)                                              \
    X(ConcurrentKernels, 31, all->concurrentKernels)                                            \
    X(EccEnabled, 32, all->ECCEnabled)                                                          \
    X(PciBusId, 33, all->pciBusID)                                                              \
    X(PciDeviceId, 34, all->pciDeviceID)                                                        \
    X(TccDriver, 35, all->tccDriver)                                                            \
    X(MemoryClockRate, 36, card->memory_mhz *KHZ_IN_MHZ)                                        \
    X(GlobalMemoryBusWidth, 37, all->memoryBusWidth)                                            \
    X(L2CacheSize, 38, all->l2CacheSize)                                                        \
    X(MaxThreadsPerMultiProcessor, 39, all->maxThreadsPerMultiProcessor)                        \
    X(AsyncEngineCount, 40, all->asyncEngineCount)                                              \
    X(UnifiedAddressing, 41, all->unifiedAddressing)                                            \
    X(PciDomainId, 50, all->pciDomainID)                                                        \
    X(TexturePitchAlignment, 51, all->texturePitchAlignment)                                    \
    X(ComputeCapabilityMajor, 75, all->major)                                                   \
    X(ComputeCapabilityMinor, 76, all->minor)                                                   \
    X(StreamPrioritiesSupported, 78, all->streamPrioritiesSupported)                            \
    X(GlobalL1CacheSupported, 79, all->globalL1CacheSupported)                                  \
    X(LocalL1CacheSupported, 80, all->localL1CacheSupported)                                    \
    X(MaxSharedMemoryPerMultiprocessor, 81, all->sharedMemPerMultiprocessor)                    \
    X(MaxRegistersPerMultiprocessor, 82, all->regsPerMultiprocessor)                            \
    X(ManagedMemory, 83, all->managedMemory)                                                    \
    X(IsMultiGpuBoard, 84, all->isMultiGpuBoard)                                                \
    X(MultiGpuBoardGroupID, 85, all->multiGpuBoardGroupID)                                      \
    X(HostNativeAtomicSupported, 86, all->hostNativeAtomicSupported)                            \
    X(SingleToDoublePrecisionPerfRatio, 87, card->floats_per_double)                            \
    X(PageableMemoryAccess, 88, all->pageableMemoryAccess)                                      \
    X(ConcurrentManagedAccess, 89, all->concurrentManagedAccess)                                \
    X(ComputePreemptionSupported, 90, all->computePreemptionSupported)                          \
    X(CanUseHostPointerForRegisteredMem, 91, all->canUseHostPointerForRegisteredMem)            \
    X(CooperativeLaunch, 95, all->cooperativeLaunch)                                            \
    X(MaxSharedMemoryPerBlockOptin, 97, all->sharedMemPerBlockOptin)                            \
    X(HostRegisterSupported, 99, all->hostRegisterSupported)                                    \
    X(PageableMemoryAccessUsesHostPageTables, 100, all->pageableMemoryAccessUsesHostPageTables) \
    X(DirectManagedMemAccessFromHost, 101, all->directManagedMemAccessFromHost)                 \
    X(MaxBlocksPerMultiprocessor, 106, all->maxBlocksPerMultiProcessor)                         \
    X(MaxPersistingL2CacheSize, 108, all->persistingL2CacheMaxSize)                             \
    X(MaxAccessPolicyWindowSize, 109, all->accessPolicyMaxWindowSize)                           \
    X(ReservedSharedMemoryPerBlock, 111, all->reservedSharedMemPerBlock)                        \
    X(MemoryPoolsSupported, 115, all->memoryPoolsSupported)                                     \
    X(ClusterLaunch, 120, all->clusterLaunch)

#define CUDA_CPU_ENUMERATOR(name, number, value) cudaDevAttr##name = (number),
enum cudaDeviceAttr { CUDA_CPU_ATTRIBUTES(CUDA_CPU_ENUMERATOR) };
#undef CUDA_CPU_ENUMERATOR
