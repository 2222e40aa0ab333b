// The C++ forms of the host's calls, which take typed pointers, symbols and kernels.
#pragma once
#include "api.h"

template <class T>
CUDA_CPU_INLINE cudaError_t cudaMalloc(T **pointer, size_t size) {
    return cudaMalloc((void **)pointer, size);
}
template <class T>
CUDA_CPU_INLINE cudaError_t cudaMallocPitch(T **pointer, size_t *pitch, size_t width, size_t height) {
    return cudaMallocPitch((void **)pointer, pitch, width, height);
}
template <class T>
CUDA_CPU_INLINE cudaError_t cudaMallocManaged(T **pointer, size_t size, unsigned flags = cudaMemAttachGlobal) {
    return cudaMallocManaged((void **)pointer, size, flags);
}
template <class T>
CUDA_CPU_INLINE cudaError_t cudaMallocHost(T **pointer, size_t size, unsigned flags = 0) {
    return cudaHostAlloc((void **)pointer, size, flags);
}
template <class T>
CUDA_CPU_INLINE cudaError_t cudaHostAlloc(T **pointer, size_t size, unsigned flags) {
    return cudaHostAlloc((void **)pointer, size, flags);
}
template <class T>
CUDA_CPU_INLINE cudaError_t cudaMallocAsync(T **pointer, size_t size, cudaStream_t stream) {
    return cudaMallocAsync((void **)pointer, size, stream);
}
template <class T>
CUDA_CPU_INLINE cudaError_t cudaHostGetDevicePointer(T **device_pointer, void *host_pointer, unsigned flags) {
    return cudaHostGetDevicePointer((void **)device_pointer, host_pointer, flags);
}
template <class T>
CUDA_CPU_INLINE cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, T *pointer, size_t size = 0,
                                                     unsigned flags = cudaMemAttachSingle) {
    return cudaStreamAttachMemAsync(stream, (void *)pointer, size, flags);
}
CUDA_CPU_INLINE cudaError_t cudaGraphInstantiate(cudaGraphExec_t *ready, cudaGraph_t graph, cudaGraphNode_t *, char *,
                                                 size_t) {
    return cudaGraphInstantiate(ready, graph);
}
CUDA_CPU_INLINE cudaError_t cudaGraphExecUpdate(cudaGraphExec_t ready, cudaGraph_t graph, cudaGraphNode_t *node,
                                                cudaGraphExecUpdateResult *result) {
    cudaGraphExecUpdateResultInfo info = {};
    cudaError_t error = cudaGraphExecUpdate(ready, graph, &info);
    if (node) *node = info.errorNode;
    if (result) *result = info.result;
    return error;
}
CUDA_CPU_INLINE cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags) {
    return cudaEventCreateWithFlags(event, flags);
}

// Symbols

template <class T>
CUDA_CPU_INLINE cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *from, size_t size, size_t offset = 0,
                                               cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
    return cudaMemcpyToSymbol((const void *)&symbol, from, size, offset, kind);
}
template <class T>
CUDA_CPU_INLINE cudaError_t cudaMemcpyFromSymbol(void *to, const T &symbol, size_t size, size_t offset = 0,
                                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
    return cudaMemcpyFromSymbol(to, (const void *)&symbol, size, offset, kind);
}
template <class T>
CUDA_CPU_INLINE cudaError_t cudaMemcpyToSymbolAsync(const T &symbol, const void *from, size_t size, size_t offset = 0,
                                                    cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                                    cudaStream_t stream = 0) {
    return cudaMemcpyToSymbolAsync((const void *)&symbol, from, size, offset, kind, stream);
}
template <class T>
CUDA_CPU_INLINE cudaError_t cudaMemcpyFromSymbolAsync(void *to, const T &symbol, size_t size, size_t offset = 0,
                                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                                      cudaStream_t stream = 0) {
    return cudaMemcpyFromSymbolAsync(to, (const void *)&symbol, size, offset, kind, stream);
}
template <class T>
CUDA_CPU_INLINE cudaError_t cudaGetSymbolAddress(void **pointer, const T &symbol) {
    return cudaGetSymbolAddress(pointer, (const void *)&symbol);
}
template <class T>
CUDA_CPU_INLINE cudaError_t cudaGetSymbolSize(size_t *size, const T &symbol) {
    return cudaGetSymbolSize(size, (const void *)&symbol);
}

// Kernels

template <class Kernel>
CUDA_CPU_INLINE cudaError_t cudaLaunchKernel(Kernel *kernel, dim3 grid, dim3 block, void **arguments,
                                             size_t dynamic_shared = 0, cudaStream_t stream = 0) {
    return cudaLaunchKernel((const void *)kernel, grid, block, arguments, dynamic_shared, stream);
}
template <class Kernel>
CUDA_CPU_INLINE cudaError_t cudaFuncSetSharedMemConfig(Kernel *kernel, cudaSharedMemConfig banks) {
    return cudaFuncSetSharedMemConfig((const void *)kernel, banks);
}
template <class Kernel>
CUDA_CPU_INLINE cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, Kernel *kernel) {
    return cudaFuncGetAttributes(attributes, (const void *)kernel);
}
template <class Kernel>
CUDA_CPU_INLINE cudaError_t cudaFuncSetAttribute(Kernel *kernel, cudaFuncAttribute attribute, int value) {
    return cudaFuncSetAttribute((const void *)kernel, attribute, value);
}
template <class Kernel>
CUDA_CPU_INLINE cudaError_t cudaFuncSetCacheConfig(Kernel *kernel, cudaFuncCache preference) {
    return cudaFuncSetCacheConfig((const void *)kernel, preference);
}
template <class Kernel>
CUDA_CPU_INLINE cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, Kernel *kernel, int block_size,
                                                                          size_t dynamic_shared) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, block_size, dynamic_shared);
}
template <class Kernel>
CUDA_CPU_INLINE cudaError_t cudaOccupancyMaxPotentialBlockSize(int *grid_size, int *block_size, Kernel *kernel,
                                                               size_t dynamic_shared = 0, int block_size_limit = 0) {
    return cudaOccupancyMaxPotentialBlockSize(grid_size, block_size, (const void *)kernel, dynamic_shared,
                                              block_size_limit);
}
