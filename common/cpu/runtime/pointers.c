// The calls about memory that exists already: registered host memory, and questions about pointers.
#include "runtime.h"

// The live region that `pointer` points into, or null.
static struct region *region_at(const void *pointer) {
    struct region *region = cpu_find_region(pointer);
    return region && !region->freed_at && holds(region, pointer, 1) ? region : NULL;
}

cudaError_t cudaHostRegister(void *pointer, size_t size, unsigned flags) {
    RETURN_IF_FAILED(cpu_sticky_error());
    if (!pointer || !size || flags > 0xf) return cpu_fail(cudaErrorInvalidValue);
    struct region *known = region_at(pointer) ? region_at(pointer) : region_at((char *)pointer + size - 1);
    if (known)
        return cpu_fail(known->origin == FROM_REGISTER ? cudaErrorHostMemoryAlreadyRegistered : cudaErrorInvalidValue);
    cpu_adopt_region((struct region){
        .base = pointer, .size = size, .space = CUDA_CPU_PINNED, .origin = FROM_REGISTER, .made_at = CALL_SITE});
    return cudaSuccess;
}

cudaError_t cudaHostUnregister(void *pointer) {
    RETURN_IF_FAILED(cudaDeviceSynchronize());
    struct region *region = region_at(pointer);
    if (!region) return cpu_fail(cudaErrorHostMemoryNotRegistered);
    if (region->origin != FROM_REGISTER || region->base != pointer) return cpu_fail(cudaErrorInvalidValue);
    cpu_release_region(region);
    return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void **device_pointer, void *host_pointer, unsigned flags) {
    RETURN_IF_FAILED(cpu_sticky_error());
    struct region *region = region_at(host_pointer);
    if (!device_pointer || flags || !region || on_device(region)) return cpu_fail(cudaErrorInvalidValue);
    *device_pointer = host_pointer;
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *pointer) {
    if (!attributes) return cpu_fail(cudaErrorInvalidValue);
    const struct region *region = region_at(pointer);
    void *address = (void *)pointer;
    if (!region) {
        *attributes = (cudaPointerAttributes){cudaMemoryTypeUnregistered, -2, NULL, address};
    } else if (on_device(region)) {
        *attributes = (cudaPointerAttributes){cudaMemoryTypeDevice, 0, address, NULL};
    } else {
        bool managed = region->space == CUDA_CPU_MANAGED;
        *attributes =
            (cudaPointerAttributes){managed ? cudaMemoryTypeManaged : cudaMemoryTypeHost, 0, address, address};
    }
    return cudaSuccess;
}

// Managed memory has nowhere to move to here, so hints are only checked.
static cudaError_t accept_hint(const void *pointer, size_t size, cudaMemLocation location) {
    const struct region *region = region_at(pointer);
    if (!region || region->space != CUDA_CPU_MANAGED || !holds(region, pointer, size))
        return cpu_fail(cudaErrorInvalidValue);
    return location.type == cudaMemLocationTypeDevice ? cudaSetDevice(location.id) : cudaSuccess;
}

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t size, cudaMemLocation location, unsigned flags,
                                 cudaStream_t stream) {
    RETURN_IF_FAILED(cpu_resolve_stream(&stream));
    return flags ? cpu_fail(cudaErrorInvalidValue) : accept_hint(pointer, size, location);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, size_t size, unsigned flags) {
    RETURN_IF_FAILED(cpu_resolve_stream(&stream));
    bool is_known = flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
                    (flags == cudaMemAttachSingle && stream->id != DEFAULT_STREAM);
    return is_known ? accept_hint(pointer, size, (cudaMemLocation){cudaMemLocationTypeHost})
                    : cpu_fail(cudaErrorInvalidValue);
}

cudaError_t cudaMemAdvise(const void *pointer, size_t size, enum cudaMemoryAdvise advice, cudaMemLocation location) {
    if (advice < cudaMemAdviseSetReadMostly || advice > cudaMemAdviseUnsetAccessedBy)
        return cpu_fail(cudaErrorInvalidValue);
    return accept_hint(pointer, size, location);
}
