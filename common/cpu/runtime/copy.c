// cudaMemcpy, cudaMemset and their relatives. Each is a rectangle of rows, most often of one row.
#include "runtime.h"

struct copy {
    struct operation operation;
    char *to;
    const char *from;  // null in a memset
    size_t to_pitch, from_pitch, width, height;
    int byte;
};

static void run_copy(struct operation *operation) {
    const struct copy *copy = (struct copy *)operation;
    if (cpu_device_failed()) return;
    for (size_t row = 0; row < copy->height; row++) {
        char *to = copy->to + row * copy->to_pitch;
        const char *from = copy->from ? copy->from + row * copy->from_pitch : NULL;
        CHECKED(cpu_check_copy(operation, to, from, copy->width));
        if (from) {
            memmove(to, from, copy->width);
        } else {
            memset(to, copy->byte, copy->width);
        }
    }
}

// Whether one end of a copy lies inside its allocation. Nothing is known about the host's ordinary memory.
static bool fits(const struct copy *copy, const char *start, size_t pitch) {
    const struct region *region = cpu_find_region(start);
    if (!region) return true;
    size_t size;
    if (__builtin_mul_overflow(pitch, copy->height - 1, &size) || __builtin_add_overflow(size, copy->width, &size))
        return false;
    if (!region->freed_at && holds(region, start, size)) return true;
    CHECKED(cpu_check_bad_range(copy->operation.name, region, start, size));
    return false;
}

// A GPU goes by the pointers, and refuses only ordinary memory that is said to be on the device.
static cudaError_t check_direction(const struct copy *copy, cudaMemcpyKind kind) {
    if (kind > cudaMemcpyDefault) return cudaErrorInvalidMemcpyDirection;
    if (kind == cudaMemcpyDefault) return cudaSuccess;
    const struct region *to = cpu_find_region(copy->to);
    const struct region *from = cpu_find_region(copy->from);
    bool says_to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
    bool says_from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
    bool refused = (says_to_device && !to) || (says_from_device && !from);
    if (refused || (!says_to_device && on_device(to)) || (!says_from_device && on_device(from))) {
        CHECKED(cpu_check_bad_direction(copy->to, copy->from, kind));
    }
    return refused ? cudaErrorInvalidValue : cudaSuccess;
}

static uint64_t submit(const struct copy *copy) {
    struct copy *queued = cpu_allocate(sizeof *queued);
    *queued = *copy;
    queued->operation.run = run_copy;
    return cpu_submit(&queued->operation);
}

// A blocking call does not wait for a copy within the device, and any call waits for one to ordinary host memory.
// One from ordinary memory is staged: the host may reuse its buffer at once, but learns nothing by that.
static cudaError_t start_any_copy(struct copy copy, cudaMemcpyKind kind) {
    RETURN_IF_FAILED(cpu_resolve_stream(&copy.operation.stream));
    if (!copy.width || !copy.height) return cudaSuccess;
    if (!copy.to || !copy.from) return cpu_fail(cudaErrorInvalidValue);
    if (copy.width > copy.to_pitch || copy.width > copy.from_pitch) return cpu_fail(cudaErrorInvalidPitchValue);
    RETURN_IF_FAILED(check_direction(&copy, kind));
    if (!fits(&copy, copy.to, copy.to_pitch) || !fits(&copy, copy.from, copy.from_pitch))
        return cpu_fail(cudaErrorInvalidValue);

    const struct region *to = cpu_find_region(copy.to);
    const struct region *from = cpu_find_region(copy.from);
    if (on_device(to) && on_device(from)) copy.operation.blocking = false;
    if (!to) copy.operation.blocking = true;
    uint64_t ticket = submit(&copy);
    if (copy.operation.blocking) return cpu_synchronize(ticket);
    if (!from) cpu_wait(ticket);
    return cudaSuccess;
}

// Neither end is a symbol.
static cudaError_t start_copy(struct copy copy, cudaMemcpyKind kind) {
    CHECKED(cpu_check_pointer_argument(&copy.operation, copy.to));
    CHECKED(cpu_check_pointer_argument(&copy.operation, copy.from));
    return start_any_copy(copy, kind);
}

static cudaError_t start_memset(struct copy copy) {
    CHECKED(cpu_check_pointer_argument(&copy.operation, copy.to));
    RETURN_IF_FAILED(cpu_resolve_stream(&copy.operation.stream));
    if (!copy.width || !copy.height) return cudaSuccess;
    const struct region *to = cpu_find_region(copy.to);
    if (!to) CHECKED(cpu_check_bad_memset());
    if (!to || copy.width > copy.to_pitch || !fits(&copy, copy.to, copy.to_pitch))
        return cpu_fail(cudaErrorInvalidValue);
    if (on_device(to)) copy.operation.blocking = false;
    uint64_t ticket = submit(&copy);
    return copy.operation.blocking ? cpu_synchronize(ticket) : cudaSuccess;
}

// These are macros so that they name the function that uses them, and its caller.
#define BLOCKING \
    { .name = __func__, .site = CALL_SITE, .blocking = true }
#define IN_STREAM \
    { .name = __func__, .site = CALL_SITE, .stream = stream }

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, cudaMemcpyKind kind) {
    return start_copy((struct copy){BLOCKING, to, from, size, size, size, 1, 0}, kind);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
    return start_copy((struct copy){IN_STREAM, to, from, size, size, size, 1, 0}, kind);
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
                         cudaMemcpyKind kind) {
    return start_copy((struct copy){BLOCKING, to, from, to_pitch, from_pitch, width, height, 0}, kind);
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    return start_copy((struct copy){IN_STREAM, to, from, to_pitch, from_pitch, width, height, 0}, kind);
}

cudaError_t cudaMemset(void *to, int byte, size_t size) {
    return start_memset((struct copy){BLOCKING, to, NULL, size, 0, size, 1, byte});
}

cudaError_t cudaMemsetAsync(void *to, int byte, size_t size, cudaStream_t stream) {
    return start_memset((struct copy){IN_STREAM, to, NULL, size, 0, size, 1, byte});
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int byte, size_t width, size_t height) {
    return start_memset((struct copy){BLOCKING, to, NULL, pitch, 0, width, height, byte});
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int byte, size_t width, size_t height, cudaStream_t stream) {
    return start_memset((struct copy){IN_STREAM, to, NULL, pitch, 0, width, height, byte});
}

static cudaError_t check_symbol(const char *call, const void *symbol, size_t size, size_t offset) {
    size_t symbol_size;
    RETURN_IF_FAILED(cudaGetSymbolSize(&symbol_size, symbol));
    if (offset <= symbol_size && size <= symbol_size - offset) return cudaSuccess;
    (void)call;
    CHECKED(cpu_check_bad_range(call, cpu_find_region(symbol), (const char *)symbol + offset, size));
    return cudaErrorInvalidValue;
}

static cudaError_t copy_to_symbol(struct operation operation, const void *symbol, const void *from, size_t size,
                                  size_t offset, cudaMemcpyKind kind) {
    RETURN_IF_FAILED(check_symbol(operation.name, symbol, size, offset));
    if (kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyHostToHost) {
        CHECKED(cpu_check_bad_direction(symbol, from, kind));
        return cpu_fail(cudaErrorInvalidMemcpyDirection);
    }
    CHECKED(cpu_check_pointer_argument(&operation, from));
    return start_any_copy((struct copy){operation, (char *)symbol + offset, from, size, size, size, 1, 0}, kind);
}

static cudaError_t copy_from_symbol(struct operation operation, void *to, const void *symbol, size_t size,
                                    size_t offset, cudaMemcpyKind kind) {
    RETURN_IF_FAILED(check_symbol(operation.name, symbol, size, offset));
    if (kind == cudaMemcpyHostToDevice || kind == cudaMemcpyHostToHost) {
        CHECKED(cpu_check_bad_direction(to, symbol, kind));
        return cpu_fail(cudaErrorInvalidMemcpyDirection);
    }
    CHECKED(cpu_check_pointer_argument(&operation, to));
    return start_any_copy((struct copy){operation, to, (const char *)symbol + offset, size, size, size, 1, 0}, kind);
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
