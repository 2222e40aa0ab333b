// CUDA arrays, and copies in three dimensions.
#include "array.h"

cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) { return (cudaExtent){width, height, depth}; }
cudaPos make_cudaPos(size_t x, size_t y, size_t z) { return (cudaPos){x, y, z}; }

cudaPitchedPtr make_cudaPitchedPtr(void *pointer, size_t pitch, size_t width, size_t height) {
    return (cudaPitchedPtr){pointer, pitch, width, height};
}

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, enum cudaChannelFormatKind kind) {
    return (cudaChannelFormatDesc){x, y, z, w, kind};
}

cudaError_t cpu_check_format_of_elements(const cudaChannelFormatDesc *format) {
    int bits = format->x;
    bool has_size = bits == 32 || bits == 16 || (bits == 8 && format->f != cudaChannelFormatKindFloat);
    bool has_count = format->z == format->w &&
                     (format->z ? format->z == bits && format->y == bits : !format->y || format->y == bits);
    if (has_size && has_count && format->f < cudaChannelFormatKindNone) return cudaSuccess;
    return cpu_break_rule(cudaErrorInvalidChannelDescriptor, "element that a texture cannot hold",
                          "An element is 1, 2 or 4 numbers of one size: 8, 16 or 32 bits.\n"
                          "Keep a float3 in a float4, and a double in an int2.");
}

static cudaError_t make_array(cudaArray_t *array, const cudaChannelFormatDesc *format, cudaExtent extent,
                              unsigned flags, const char *site) {
    enum { FACES = 6 };
    const int *most = cpu_properties()->maxTexture2D;
    if (!array || !format) return cpu_fail(cudaErrorInvalidValue);
    RETURN_IF_FAILED(cpu_check_format_of_elements(format));
    bool is_cube = extent.width == extent.height && extent.depth == FACES;
    if (extent.width - 1 >= (size_t)most[0] || extent.height > (size_t)most[1] ||
        extent.depth > (size_t)cpu_properties()->maxTexture3D[2] || (flags & cudaArrayCubemap && !is_cube))
        return cpu_fail(cudaErrorInvalidValue);
    struct cudaArray made = {NULL,
                             *format,
                             {extent.width, larger(extent.height, 1), larger(extent.depth, 1)},
                             extent.width * element_bytes(*format),
                             flags};
    RETURN_IF_FAILED(cpu_allocate_on_device((void **)&made.memory, made.pitch * made.size[1] * made.size[2], site));
    *array = cpu_remember(ARRAY, memcpy(cpu_allocate(sizeof made), &made, sizeof made));
    return cudaSuccess;
}

cudaError_t cudaMallocArray(cudaArray_t *array, const cudaChannelFormatDesc *format, size_t width, size_t height,
                            unsigned flags) {
    return make_array(array, format, (cudaExtent){width, height, 0}, flags, CALL_SITE);
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const cudaChannelFormatDesc *format, cudaExtent extent,
                              unsigned flags) {
    return make_array(array, format, extent, flags, CALL_SITE);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
    if (!array) return cudaSuccess;
    RETURN_IF_FAILED(cpu_validate(ARRAY, array));
    RETURN_IF_FAILED(cpu_free_on_device(array->memory, CALL_SITE));
    cpu_forget(ARRAY, array);
    free(array);
    return cudaSuccess;
}

// Sets *start to the corner of a box in an array. Both are in bytes across.
static cudaError_t find_box(char **start, cudaArray_const_t array, cudaPos corner, cudaExtent box) {
    RETURN_IF_FAILED(cpu_validate(ARRAY, array));
    if (corner.x + box.width > array->pitch || corner.y + box.height > array->size[1] ||
        corner.z + box.depth > array->size[2]) {
        return cpu_break_rule(cudaErrorInvalidValue, "copy beyond an array's edge",
                              "The array has %zu rows of %zu bytes, and the copy reaches row %zu and byte %zu.\n"
                              "A 2-D copy's width counts bytes, and a 3-D copy's counts elements.",
                              array->size[1], array->pitch, corner.y + box.height, corner.x + box.width);
    }
    *start = row_of(array, corner.y, corner.z) + corner.x;
    return cudaSuccess;
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x_bytes, size_t y, const void *from, size_t size,
                              cudaMemcpyKind kind) {
    char *start = NULL;
    RETURN_IF_FAILED(find_box(&start, to, (cudaPos){x_bytes, y}, (cudaExtent){0}));
    return cpu_start_copy((struct copy){BLOCKING, start, from, size, size, size, 1}, kind);
}

cudaError_t cudaMemcpyFromArray(void *to, cudaArray_const_t from, size_t x_bytes, size_t y, size_t size,
                                cudaMemcpyKind kind) {
    char *start = NULL;
    RETURN_IF_FAILED(find_box(&start, from, (cudaPos){x_bytes, y}, (cudaExtent){0}));
    return cpu_start_copy((struct copy){BLOCKING, to, start, size, size, size, 1}, kind);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x_bytes, size_t y, const void *from, size_t pitch, size_t width,
                                size_t height, cudaMemcpyKind kind) {
    char *start = NULL;
    RETURN_IF_FAILED(find_box(&start, to, (cudaPos){x_bytes, y}, (cudaExtent){width, height, 1}));
    return cpu_start_copy((struct copy){BLOCKING, start, from, to->pitch, pitch, width, height}, kind);
}

cudaError_t cudaMemcpy2DFromArray(void *to, size_t pitch, cudaArray_const_t from, size_t x_bytes, size_t y,
                                  size_t width, size_t height, cudaMemcpyKind kind) {
    char *start = NULL;
    RETURN_IF_FAILED(find_box(&start, from, (cudaPos){x_bytes, y}, (cudaExtent){width, height, 1}));
    return cpu_start_copy((struct copy){BLOCKING, to, start, pitch, from->pitch, width, height}, kind);
}

// Makes one end of a 3-D copy, an array or not, into plain memory that starts at the box's corner.
static cudaError_t find_end(cudaPitchedPtr *end, cudaArray_const_t array, cudaPos corner, cudaExtent box) {
    if (!array == !end->ptr) return cpu_fail(cudaErrorInvalidValue);
    if (!array) {
        end->ptr = (char *)end->ptr + (corner.z * end->ysize + corner.y) * end->pitch + corner.x;
        return cudaSuccess;
    }
    corner.x *= element_bytes(array->format);
    *end = (cudaPitchedPtr){.pitch = array->pitch, .ysize = array->size[1]};
    return find_box((char **)&end->ptr, array, corner, box);
}

static char *slice_of(cudaPitchedPtr memory, size_t z) { return (char *)memory.ptr + z * memory.ysize * memory.pitch; }

static cudaError_t copy_box(struct operation operation, const cudaMemcpy3DParms *copy) {
    if (!copy) return cpu_fail(cudaErrorInvalidValue);
    if (copy->srcArray) RETURN_IF_FAILED(cpu_validate(ARRAY, copy->srcArray));
    if (copy->dstArray) RETURN_IF_FAILED(cpu_validate(ARRAY, copy->dstArray));
    cudaArray_const_t array = copy->srcArray ? copy->srcArray : copy->dstArray;
    cudaExtent box = copy->extent;
    if (array) box.width *= element_bytes(array->format);
    cudaPitchedPtr to = copy->dstPtr, from = copy->srcPtr;
    RETURN_IF_FAILED(find_end(&to, copy->dstArray, copy->dstPos, box));
    RETURN_IF_FAILED(find_end(&from, copy->srcArray, copy->srcPos, box));
    for (size_t z = 0; z < box.depth; z++) {
        struct copy slice = {operation,  slice_of(to, z), slice_of(from, z), to.pitch,
                             from.pitch, box.width,       box.height};
        RETURN_IF_FAILED(cpu_start_copy(slice, copy->kind));
    }
    return cudaSuccess;
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *copy) { return copy_box((struct operation)BLOCKING, copy); }

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *copy, cudaStream_t stream) {
    return copy_box((struct operation)IN_STREAM, copy);
}

cudaError_t cudaMemset3D(cudaPitchedPtr memory, int byte, cudaExtent extent) {
    for (size_t z = 0; z < extent.depth; z++) {
        struct copy slice = {BLOCKING, slice_of(memory, z), NULL, memory.pitch, 0, extent.width, extent.height, byte};
        RETURN_IF_FAILED(cpu_start_memset(slice));
    }
    return cudaSuccess;
}
