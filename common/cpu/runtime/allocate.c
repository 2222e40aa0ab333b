// The calls that allocate and free device, managed and pinned memory.
#include "runtime.h"

enum { PITCH_ALIGNMENT = 512 };

// The pool only keeps accounts: its memory comes and goes like any other.
static struct CUmemPoolHandle_st { _Atomic uint64_t release_threshold, used, used_high; } default_pool;

// Thrust calls from deep in its own code. Finding the learner's line is slow, and only a checker will ask for it.
static const char *own_site(const char *site) {
    const char *found = cpu_in_algorithm && cpu_accesses_are_watched ? cpu_current_site() : NULL;
    return found ? found : site;
}

static cudaError_t allocate(void **pointer, size_t size, enum cuda_cpu_space space, enum origin origin,
                            const char *site) {
    RETURN_IF_FAILED(cpu_sticky_error());
    if (origin != FROM_POOL) RETURN_IF_FAILED(cpu_refuse_in_strict_capture("An allocation"));
    if (!pointer) return cpu_fail(cudaErrorInvalidValue);
    *pointer = NULL;
    if (size == 0) return cudaSuccess;
    site = own_site(site);
    struct region *region = cpu_new_region(size, space, origin, site);
    if (!region) {
        cpu_wait(cpu_last_ticket());  // a cudaFreeAsync in the queue may make room
        region = cpu_new_region(size, space, origin, site);
    }
    if (!region) return cpu_fail(cudaErrorMemoryAllocation);
    *pointer = region->base;
    return cudaSuccess;
}

cudaError_t cpu_allocate_on_device(void **pointer, size_t size, const char *site) {
    return allocate(pointer, size, CUDA_CPU_DEVICE, FROM_MALLOC, site);
}

cudaError_t cudaMalloc(void **pointer, size_t size) { return cpu_allocate_on_device(pointer, size, CALL_SITE); }

static cudaError_t allocate_rows(void **pointer, size_t *pitch, cudaExtent extent, const char *site) {
    size_t size;
    *pitch = round_up(extent.width, PITCH_ALIGNMENT);
    if (*pitch < extent.width || __builtin_mul_overflow(*pitch, extent.height, &size) ||
        __builtin_mul_overflow(size, extent.depth, &size))
        return cpu_fail(cudaErrorMemoryAllocation);
    return cpu_allocate_on_device(pointer, size, site);
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height) {
    return pitch ? allocate_rows(pointer, pitch, (cudaExtent){width, height, 1}, CALL_SITE)
                 : cpu_fail(cudaErrorInvalidValue);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *memory, cudaExtent extent) {
    if (!memory) return cpu_fail(cudaErrorInvalidValue);
    *memory = (cudaPitchedPtr){.xsize = extent.width, .ysize = extent.height};
    return allocate_rows(&memory->ptr, &memory->pitch, extent, CALL_SITE);
}

cudaError_t cudaMallocManaged(void **pointer, size_t size, unsigned flags) {
    if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost) return cpu_fail(cudaErrorInvalidValue);
    return allocate(pointer, size, CUDA_CPU_MANAGED, FROM_MALLOC, CALL_SITE);
}

cudaError_t cudaMallocHost(void **pointer, size_t size) {
    return allocate(pointer, size, CUDA_CPU_PINNED, FROM_MALLOC, CALL_SITE);
}

cudaError_t cudaHostAlloc(void **pointer, size_t size, unsigned flags) {
    if (flags > (cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined))
        return cpu_fail(cudaErrorInvalidValue);
    return allocate(pointer, size, CUDA_CPU_PINNED, FROM_MALLOC, CALL_SITE);
}

cudaError_t cudaMallocAsync(void **pointer, size_t size, cudaStream_t stream) {
    RETURN_IF_FAILED(cpu_resolve_stream(&stream));
    RETURN_IF_FAILED(allocate(pointer, size, CUDA_CPU_DEVICE, FROM_POOL, CALL_SITE));
    default_pool.used += size;
    default_pool.used_high = larger(default_pool.used_high, default_pool.used);
    return cudaSuccess;
}

// Marks as freed the allocation that starts at `pointer`, and returns it. Null if there is none of that kind.
static struct region *retire(void *pointer, bool pinned, const char *site) {
    struct region *region = cpu_find_region(pointer);
    if (!region || region->base != pointer || region->freed_at || (region->space == CUDA_CPU_PINNED) != pinned ||
        (region->origin != FROM_MALLOC && region->origin != FROM_POOL)) {
        cpu_refuse(cudaErrorInvalidValue, (struct misuse){.kind = BAD_FREE, .pointer = pointer});
        return NULL;
    }
    region->freed_at = own_site(site);
    if (region->origin == FROM_POOL) default_pool.used -= region->size;
    return region;
}

static cudaError_t free_now(void *pointer, bool pinned, const char *site) {
    RETURN_IF_FAILED(cpu_sticky_error());
    if (!pointer) return cudaSuccess;
    RETURN_IF_FAILED(cpu_refuse_in_strict_capture("Freeing memory"));
    RETURN_IF_FAILED(cpu_wait_for_device());
    struct region *region = retire(pointer, pinned, site);
    if (!region) return cudaErrorInvalidValue;
    cpu_release_region(region);
    return cudaSuccess;
}

cudaError_t cpu_free_on_device(void *pointer, const char *site) { return free_now(pointer, false, site); }
cudaError_t cudaFree(void *pointer) { return cpu_free_on_device(pointer, CALL_SITE); }
cudaError_t cudaFreeHost(void *pointer) { return free_now(pointer, true, CALL_SITE); }

struct release {
    struct operation operation;
    struct region *region;
};

static void run_release(struct operation *operation) { cpu_release_region(((struct release *)operation)->region); }

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream) {
    RETURN_IF_FAILED(cpu_resolve_stream(&stream));
    if (!pointer || stream->trail) return cudaSuccess;  // a graph keeps its memory for its next launch
    struct region *region = retire(pointer, false, CALL_SITE);
    if (!region) return cudaErrorInvalidValue;
    struct release release = {{.run = run_release, .stream = stream, .name = __func__, .site = CALL_SITE}, region};
    cpu_submit(&release.operation, sizeof release);
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
    RETURN_IF_FAILED(cpu_sticky_error());
    size_t total = cpu_properties()->totalGlobalMem;
    if (free_bytes) *free_bytes = total - cpu_device_bytes_used();
    if (total_bytes) *total_bytes = total;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device) {
    if (!pool || device != 0) return cpu_fail(cudaErrorInvalidValue);
    *pool = &default_pool;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device) { return cudaDeviceGetDefaultMemPool(pool, device); }

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value) {
    if (pool != &default_pool || !value) return cpu_fail(cudaErrorInvalidValue);
    uint64_t number = *(uint64_t *)value;
    bool is_high_mark = attribute == cudaMemPoolAttrUsedMemHigh || attribute == cudaMemPoolAttrReservedMemHigh;
    if (attribute == cudaMemPoolAttrReleaseThreshold) {
        pool->release_threshold = number;
    } else if (is_high_mark && number == 0) {
        pool->used_high = pool->used;
    } else {
        return cpu_fail(cudaErrorInvalidValue);
    }
    return cudaSuccess;
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value) {
    if (pool != &default_pool || !value) return cpu_fail(cudaErrorInvalidValue);
    switch (attribute) {
    case cudaMemPoolAttrReleaseThreshold: *(uint64_t *)value = pool->release_threshold; return cudaSuccess;
    case cudaMemPoolAttrReservedMemCurrent:
    case cudaMemPoolAttrUsedMemCurrent: *(uint64_t *)value = pool->used; return cudaSuccess;
    case cudaMemPoolAttrReservedMemHigh:
    case cudaMemPoolAttrUsedMemHigh: *(uint64_t *)value = pool->used_high; return cudaSuccess;
    }
    return cpu_fail(cudaErrorInvalidValue);
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t keep) {
    (void)keep;
    return pool == &default_pool ? cudaSuccess : cpu_fail(cudaErrorInvalidValue);
}
