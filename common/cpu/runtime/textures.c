// Texture and surface objects. As on a GPU, each is a small number: its place in a table.
#include "array.h"

enum { MOST_OBJECTS = 1 << 20 };

static struct texture *table;
static size_t last;  // number 0 is no object
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct texture *find(unsigned long long object, bool as_surface) {
    struct texture *texture = table && object < MOST_OBJECTS ? &table[object] : NULL;
    return texture && texture->kind != DESTROYED && (texture->kind == SURFACE) == as_surface ? texture : NULL;
}

const struct texture *cpu_texture_in_kernel(unsigned long long object, bool as_surface, const char *site) {
    if (!in_kernel()) cpu_require_kernel(site);
    const struct texture *texture = find(object, as_surface);
    if (texture) return texture;
    cpu_fault(cudaErrorIllegalAddress, site, "texture or surface that does not exist",
              "%s uses an object that was never made, or has been destroyed.\nCheck what cudaCreate%sObject returned.",
              cpu_thread_name(), as_surface ? "Surface" : "Texture");
}

static cudaError_t add(unsigned long long *object, struct texture texture) {
    pthread_mutex_lock(&lock);
    if (!table) table = cpu_reserve(MOST_OBJECTS * sizeof *table);
    last = last % (MOST_OBJECTS - 1) + 1;
    bool is_free = table[last].kind == DESTROYED;
    if (is_free) table[ *object = last] = texture;
    pthread_mutex_unlock(&lock);
    return is_free ? cudaSuccess : cpu_fail(cudaErrorMemoryAllocation);
}

static cudaError_t check_memory(const struct cudaArray *rows) {
    const cudaDeviceProp *device = cpu_properties();
    RETURN_IF_FAILED(cpu_check_format_of_elements(&rows->format));
    if (!cpu_find_region(rows->memory)) {
        return cpu_break_rule(cudaErrorInvalidValue, "texture over the host's memory",
                              "A texture reads GPU memory.\nPass the pointer that cudaMalloc gave.");
    }
    if ((uintptr_t)rows->memory % device->textureAlignment || rows->pitch % device->texturePitchAlignment) {
        return cpu_break_rule(cudaErrorInvalidValue, "misaligned texture",
                              "It must start at a multiple of %zu bytes, and a pitch must be a multiple of %zu.\n"
                              "Start where the allocation does, and get rows from cudaMallocPitch.",
                              device->textureAlignment, device->texturePitchAlignment);
    }
    return cudaSuccess;
}

static cudaError_t describe(struct texture *texture, const cudaResourceDesc *resource) {
    struct cudaArray *elements = &texture->elements;
    texture->kind = resource->resType == cudaResourceTypeLinear ? OVER_LINEAR_MEMORY : OVER_ROWS;
    switch (resource->resType) {
    case cudaResourceTypeArray:
        RETURN_IF_FAILED(cpu_validate(ARRAY, resource->res.array.array));
        *elements = *resource->res.array.array;
        return cudaSuccess;
    case cudaResourceTypeLinear:
        *elements = (struct cudaArray){resource->res.linear.devPtr, resource->res.linear.desc, {0, 1, 1}};
        RETURN_IF_FAILED(check_memory(elements));
        elements->size[0] = resource->res.linear.sizeInBytes / element_bytes(elements->format);
        return cudaSuccess;
    case cudaResourceTypePitch2D:
        *elements = (struct cudaArray){resource->res.pitch2D.devPtr,
                                       resource->res.pitch2D.desc,
                                       {resource->res.pitch2D.width, resource->res.pitch2D.height, 1},
                                       resource->res.pitch2D.pitchInBytes};
        return elements->size[0] && elements->size[1] ? check_memory(elements) : cpu_fail(cudaErrorInvalidValue);
    }
    return cpu_fail(cudaErrorInvalidValue);
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *object, const cudaResourceDesc *resource,
                                    const cudaTextureDesc *how, const struct cudaResourceViewDesc *view) {
    if (!object || !resource || !how || view) return cpu_fail(cudaErrorInvalidValue);
    struct texture texture = {.how = *how};
    RETURN_IF_FAILED(describe(&texture, resource));
    cudaChannelFormatDesc format = texture.elements.format;
    bool is_integer = format.f != cudaChannelFormatKindFloat, scales = how->readMode == cudaReadModeNormalizedFloat;
    if (scales && format.x == 32) {
        return cpu_break_rule(
            cudaErrorInvalidNormSetting, "texture that cannot be read as fractions",
            "cudaReadModeNormalizedFloat is for integers of 8 or 16 bits.\nUse cudaReadModeElementType.");
    }
    if (how->filterMode == cudaFilterModeLinear && is_integer && !scales && texture.kind == OVER_ROWS) {
        return cpu_break_rule(
            cudaErrorInvalidFilterSetting, "texture of integers with a linear filter",
            "The filter's results are floats.\nUse cudaReadModeNormalizedFloat, or cudaFilterModePoint.");
    }
    return add(object, texture);
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *object, const cudaResourceDesc *resource) {
    if (!object || !resource || resource->resType != cudaResourceTypeArray) return cpu_fail(cudaErrorInvalidValue);
    struct texture surface = {0};
    RETURN_IF_FAILED(describe(&surface, resource));
    surface.kind = SURFACE;
    return add(object, surface);
}

struct removal {
    struct operation operation;
    struct texture *texture;
};

static void run_removal(struct operation *operation) { ((struct removal *)operation)->texture->kind = DESTROYED; }

// Kernels in the queue may still use it.
static cudaError_t destroy(unsigned long long object, bool as_surface) {
    struct removal removal = {{.run = run_removal, .stream = &cpu_housekeeping}, find(object, as_surface)};
    if (removal.texture) cpu_submit(&removal.operation, sizeof removal);
    return cpu_fail(cpu_sticky_error());
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) { return destroy(texture, false); }
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) { return destroy(surface, true); }
