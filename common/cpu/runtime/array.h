// What arrays, textures and surfaces share.
#pragma once
#include "block.h"

// Elements in device memory. A GPU orders an array's in tiles, and here they lie row by row.
struct cudaArray {
    char *memory;
    cudaChannelFormatDesc format;
    size_t size[3];  // each at least 1. Layers, and a cube's faces, count as depth
    size_t pitch;
    unsigned flags;
};

cudaError_t cpu_check_format_of_elements(const cudaChannelFormatDesc *format);
static inline size_t element_bytes(cudaChannelFormatDesc format) {
    return (format.x + format.y + format.z + format.w) / 8;
}
static inline char *row_of(const struct cudaArray *array, size_t y, size_t z) {
    return array->memory + (z * array->size[1] + y) * array->pitch;
}

// A surface is kept as a texture too.
struct texture {
    struct cudaArray elements;
    cudaTextureDesc how;
    enum { DESTROYED, OVER_LINEAR_MEMORY, OVER_ROWS, SURFACE } kind;
};
const struct texture *cpu_texture_in_kernel(unsigned long long object, bool as_surface, const char *site);
