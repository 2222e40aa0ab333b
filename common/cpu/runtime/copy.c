// cudaMemcpy, cudaMemset and their relatives. Each is a rectangle of rows, most often of one row.
#include "runtime.h"

static void run_copy(struct operation *operation) {
    const struct copy *copy = (struct copy *)operation;
    if (cpu_device_failed()) return;
    for (size_t row = 0; row < copy->height; row++) {
        char *to = copy->to + row * copy->to_pitch;
        const char *from = copy->from ? copy->from + row * copy->from_pitch : NULL;
        cpu_open_pages(to, copy->width);
        cpu_open_pages(from, copy->width);
        PUBLISH(row_copied, copy, to, from);
        if (from) {
            memmove(to, from, copy->width);
        } else if (copy->element_size > 1) {
            for (size_t i = 0; i < copy->width; i += copy->element_size)
                memcpy(to + i, &copy->value, copy->element_size);
        } else {
            memset(to, copy->value, copy->width);
        }
    }
}

// Whether one end of a copy lies inside its allocation. Nothing is known about the host's ordinary memory.
static bool fits(const struct copy *copy, const char *start, size_t pitch) {
    const struct region *region = cpu_find_region(start);
    if (!region && !cpu_is_arena(start)) return true;
    size_t size;
    if (__builtin_mul_overflow(pitch, copy->height - 1, &size) || __builtin_add_overflow(size, copy->width, &size))
        size = SIZE_MAX;
    if (region && !region->freed_at && holds(region, start, size)) return true;
    PUBLISH(misuse, &(struct misuse){.kind = BAD_RANGE, .call = copy->operation.name, .pointer = start, .size = size});
    return false;
}

// A GPU goes by the pointers, and refuses only ordinary memory that is said to be on the device.
static cudaError_t check_direction(const struct copy *copy, cudaMemcpyKind kind) {
    if (kind > cudaMemcpyDefault) return cpu_refuse(cudaErrorInvalidMemcpyDirection, (struct misuse){.kind = BAD_KIND});
    if (kind == cudaMemcpyDefault) return cudaSuccess;
    const struct region *to = cpu_find_region(copy->to);
    const struct region *from = cpu_find_region(copy->from);
    bool says_to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
    bool says_from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
    bool refused = (says_to_device && !to) || (says_from_device && !from);
    if (refused || (!says_to_device && on_device(to)) || (!says_from_device && on_device(from))) {
        PUBLISH(misuse, &(struct misuse){.kind = BAD_DIRECTION,
                                         .call = copy->operation.name,
                                         .pointer = copy->to,
                                         .source = copy->from,
                                         .direction = kind});
    }
    return refused ? cudaErrorInvalidValue : cudaSuccess;
}

static void issue_copy(struct operation *operation) { PUBLISH(copy_issued, (struct copy *)operation); }

static uint64_t submit(struct copy *copy) {
    copy->operation.run = run_copy;
    copy->operation.issue = issue_copy;
    return cpu_submit(&copy->operation, sizeof *copy);
}

// A blocking call does not wait for a copy within the device, and any call waits for one to ordinary host memory.
// One from ordinary memory is staged: the host may reuse its buffer at once, but learns nothing by that.
cudaError_t cpu_start_copy(struct copy copy, cudaMemcpyKind kind) {
    RETURN_IF_FAILED(cpu_resolve_stream(&copy.operation.stream));
    if (!copy.width || !copy.height) return cudaSuccess;
    if (!copy.to || !copy.from)
        return cpu_refuse(cudaErrorInvalidValue, (struct misuse){.kind = BAD_RANGE, .call = copy.operation.name});
    if (copy.width > copy.to_pitch || copy.width > copy.from_pitch)
        return cpu_refuse(cudaErrorInvalidPitchValue, (struct misuse){.kind = BAD_PITCH, .size = copy.width});
    if (!fits(&copy, copy.to, copy.to_pitch) || !fits(&copy, copy.from, copy.from_pitch))
        return cpu_fail(cudaErrorInvalidValue);
    RETURN_IF_FAILED(check_direction(&copy, kind));

    const struct region *to = cpu_find_region(copy.to);
    const struct region *from = cpu_find_region(copy.from);
    if (on_device(to) && on_device(from)) copy.operation.blocking = false;
    if (!to) copy.operation.blocking = true;
    uint64_t ticket = submit(&copy);
    if (copy.operation.blocking) return cpu_synchronize(ticket);
    if (!from) cpu_wait(ticket);
    return cudaSuccess;
}

cudaError_t cpu_start_memset(struct copy copy) {
    RETURN_IF_FAILED(cpu_resolve_stream(&copy.operation.stream));
    if (!copy.width || !copy.height) return cudaSuccess;
    const struct region *to = cpu_find_region(copy.to);
    if (!fits(&copy, copy.to, copy.to_pitch)) return cpu_fail(cudaErrorInvalidValue);
    if (!to)
        return cpu_refuse(cudaErrorInvalidValue,
                          (struct misuse){.kind = BAD_MEMSET, .call = copy.operation.name, .pointer = copy.to});
    if (copy.width > copy.to_pitch)
        return cpu_refuse(cudaErrorInvalidValue, (struct misuse){.kind = BAD_PITCH, .size = copy.width});
    if (on_device(to)) copy.operation.blocking = false;
    uint64_t ticket = submit(&copy);
    return copy.operation.blocking ? cpu_synchronize(ticket) : cudaSuccess;
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, cudaMemcpyKind kind) {
    return cpu_start_copy((struct copy){BLOCKING, to, from, size, size, size, 1, 0}, kind);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
    return cpu_start_copy((struct copy){IN_STREAM, to, from, size, size, size, 1, 0}, kind);
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
                         cudaMemcpyKind kind) {
    return cpu_start_copy((struct copy){BLOCKING, to, from, to_pitch, from_pitch, width, height, 0}, kind);
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    return cpu_start_copy((struct copy){IN_STREAM, to, from, to_pitch, from_pitch, width, height, 0}, kind);
}

static cudaError_t copy_between(int to_device, int from_device, struct copy copy) {
    RETURN_IF_FAILED(cudaSetDevice(to_device));
    RETURN_IF_FAILED(cudaSetDevice(from_device));
    return cpu_start_copy(copy, cudaMemcpyDeviceToDevice);
}

cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t size) {
    return copy_between(to_device, from_device, (struct copy){BLOCKING, to, from, size, size, size, 1, 0});
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device, size_t size,
                                cudaStream_t stream) {
    return copy_between(to_device, from_device, (struct copy){IN_STREAM, to, from, size, size, size, 1, 0});
}

cudaError_t cudaMemset(void *to, int byte, size_t size) {
    return cpu_start_memset((struct copy){BLOCKING, to, NULL, size, 0, size, 1, byte});
}

cudaError_t cudaMemsetAsync(void *to, int byte, size_t size, cudaStream_t stream) {
    return cpu_start_memset((struct copy){IN_STREAM, to, NULL, size, 0, size, 1, byte});
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int byte, size_t width, size_t height) {
    return cpu_start_memset((struct copy){BLOCKING, to, NULL, pitch, 0, width, height, byte});
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int byte, size_t width, size_t height, cudaStream_t stream) {
    return cpu_start_memset((struct copy){IN_STREAM, to, NULL, pitch, 0, width, height, byte});
}

// Sets *address to where in the device's memory a copy to or from a symbol starts.
static cudaError_t locate(char **address, const char *call, const void *symbol, size_t size, size_t offset) {
    RETURN_IF_FAILED(cpu_sticky_error());
    const struct cuda_cpu_variable *variable = cpu_find_symbol(symbol);
    if (!variable) return cudaErrorInvalidSymbol;
    *address = variable->address + offset;
    if (offset <= variable->size && size <= variable->size - offset) return cudaSuccess;
    struct misuse misuse = {.kind = BAD_RANGE, .call = call, .pointer = variable->address, .size = offset + size};
    return cpu_refuse(cudaErrorInvalidValue, misuse);
}

static cudaError_t copy_symbol(struct copy copy, cudaMemcpyKind kind, cudaMemcpyKind backwards) {
    if (kind != backwards && kind != cudaMemcpyHostToHost) return cpu_start_copy(copy, kind);
    struct misuse misuse = {.kind = BAD_DIRECTION, .pointer = copy.to, .source = copy.from, .direction = kind};
    return cpu_refuse(cudaErrorInvalidMemcpyDirection, misuse);
}

static cudaError_t copy_to_symbol(struct operation operation, const void *symbol, const void *from, size_t size,
                                  size_t offset, cudaMemcpyKind kind) {
    char *to;
    RETURN_IF_FAILED(locate(&to, operation.name, symbol, size, offset));
    return copy_symbol((struct copy){operation, to, from, size, size, size, 1, 0}, kind, cudaMemcpyDeviceToHost);
}

static cudaError_t copy_from_symbol(struct operation operation, void *to, const void *symbol, size_t size,
                                    size_t offset, cudaMemcpyKind kind) {
    char *from;
    RETURN_IF_FAILED(locate(&from, operation.name, symbol, size, offset));
    return copy_symbol((struct copy){operation, to, from, size, size, size, 1, 0}, kind, cudaMemcpyHostToDevice);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t size, size_t offset, cudaMemcpyKind kind) {
    return copy_to_symbol((struct operation)BLOCKING, symbol, from, size, offset, kind);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t size, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_to_symbol((struct operation)IN_STREAM, symbol, from, size, offset, kind);
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset, cudaMemcpyKind kind) {
    return copy_from_symbol((struct operation)BLOCKING, to, symbol, size, offset, kind);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
    return copy_from_symbol((struct operation)IN_STREAM, to, symbol, size, offset, kind);
}
