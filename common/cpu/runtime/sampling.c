// What the texture unit does for a kernel: it turns coordinates into elements, and blends them.
#include <math.h>

#include "array.h"

enum { CHANNELS = 4, STEPS = 256 };  // a position between two elements has 8 bits

union channel {
    float real;
    int32_t integer;
};

static bool gives_floats(const struct texture *texture) {
    return texture->elements.format.f == cudaChannelFormatKindFloat ||
           texture->how.readMode == cudaReadModeNormalizedFloat;
}

static union channel decode(const struct texture *texture, const char *bytes) {
    cudaChannelFormatDesc format = texture->elements.format;
    bool is_signed = format.f == cudaChannelFormatKindSigned;
    if (format.x == 32) return *(const union channel *)bytes;
    if (format.f == cudaChannelFormatKindFloat)
        return (union channel){cuda_cpu_half_to_float(*(const uint16_t *)bytes)};
    int value = format.x == 8 ? *(const uint8_t *)bytes : *(const uint16_t *)bytes, range = 1 << format.x;
    if (is_signed && value >= range / 2) value -= range;
    if (!gives_floats(texture)) return (union channel){.integer = value};
    return (union channel){fmaxf(-1, (float)value / (float)((range >> is_signed) - 1))};
}

// A negative place lies in the border.
static void load(union channel *result, const struct texture *texture, const long place[3], bool is_told,
                 const char *site) {
    const struct cudaArray *elements = &texture->elements;
    if ((place[0] | place[1] | place[2]) < 0) {
        memcpy(result, texture->how.borderColor, sizeof texture->how.borderColor);
        return;
    }
    size_t size = element_bytes(elements->format), step = elements->format.x / 8;
    const char *element = row_of(elements, place[1], place[2]) + place[0] * size;
    if (is_told) cpu_publish_access(element, size, READ, AT_ONCE, site);
    for (size_t i = 0; i < CHANNELS; i++)
        result[i] = i * step < size ? decode(texture, element + i * step) : (union channel){0};
}

static long modulo(long x, long size) { return (x % size + size) % size; }
static long clamp(long x, size_t size) { return x < 0 ? 0 : (long)smaller(x, size - 1); }

// Wrapping and mirroring are only for coordinates that run from 0 to 1.
static long address(const struct texture *texture, int axis, long x) {
    long size = (long)texture->elements.size[axis];
    enum cudaTextureAddressMode mode = texture->how.addressMode[axis];
    if (x >= 0 && x < size) return x;
    if (mode == cudaAddressModeBorder) return -1;
    if (mode == cudaAddressModeClamp || !texture->how.normalizedCoords || texture->elements.flags & cudaArrayCubemap)
        return clamp(x, size);
    if (mode == cudaAddressModeWrap) return modulo(x, size);
    return (long)smaller(modulo(x, 2 * size), modulo(-1 - x, 2 * size));
}

// Turns a direction into a face of the cube, which it returns, and two coordinates on that face.
static int project(float at[3]) {
    float x = at[0], y = at[1], z = at[2];
    int axis = fabsf(z) >= fmaxf(fabsf(x), fabsf(y)) ? 2 : fabsf(y) >= fabsf(x);
    int face = 2 * axis + (at[axis] < 0);
    float major = fabsf(at[axis]), across[] = {-z, z, x, x, x, -x}, down[] = {-y, -y, z, -z, -y, -y};
    at[0] = (across[face] / major + 1) / 2;
    at[1] = (down[face] / major + 1) / 2;
    return face;
}

// Element i covers the coordinates from i to i + 1. So the filter gives its very value at i + 0.5.
static void sample(union channel *result, const struct texture *texture, int axes, const float at[3], int layer,
                   const char *site) {
    bool blends = texture->how.filterMode == cudaFilterModeLinear;
    long first[3] = {0}, place[3] = {0, 0, clamp(layer, texture->elements.size[2])};
    float share[3] = {0};  // of the element after the first
    for (int axis = 0; axis < axes; axis++) {
        double x = isnan(at[axis]) ? 0 : fmax(-0x1p40, fmin(at[axis], 0x1p40));
        if (texture->how.normalizedCoords) x *= (double)texture->elements.size[axis];
        if (blends) x = floor((x - 0.5) * STEPS + 0.5) / STEPS;
        first[axis] = (long)floor(x);
        if (blends) share[axis] = (float)(x - floor(x));
    }
    double sums[CHANNELS] = {0};
    for (int corner = 0; corner < (blends ? 1 << axes : 1); corner++) {
        double weight = 1;
        for (int axis = 0; axis < axes; axis++) {
            int is_after = corner >> axis & 1;
            place[axis] = address(texture, axis, first[axis] + is_after);
            weight *= is_after ? share[axis] : 1 - share[axis];
        }
        if (weight == 0) continue;
        // To the estimate, the corners are one access.
        load(result, texture, place, corner == 0 || cpu_accesses_are_watched, site);
        for (int i = 0; blends && i < CHANNELS; i++) sums[i] += weight * result[i].real;
    }
    for (int i = 0; blends && i < CHANNELS; i++) result[i].real = (float)sums[i];
}

static void check_use(const struct texture *texture, enum cuda_cpu_lookup lookup, bool as_floats, const char *site) {
    if (lookup != CUDA_CPU_BY_INDEX && texture->kind == OVER_LINEAR_MEMORY) {
        cpu_fault(
            cudaErrorLaunchFailure, site, "texture read in the wrong way",
            "%s reads a texture over linear memory by coordinates.\nUse tex1Dfetch, or make the texture over an array.",
            cpu_thread_name());
    }
    if (!as_floats && texture->how.readMode == cudaReadModeNormalizedFloat) {
        cpu_fault(cudaErrorLaunchFailure, site, "texture read in the wrong way",
                  "%s asks for integers, but cudaReadModeNormalizedFloat gives floats.\nWrite float between the < >.",
                  cpu_thread_name());
    }
    if (as_floats && !gives_floats(texture) && texture->elements.format.x < 32) {
        cpu_fault(cudaErrorLaunchFailure, site, "texture read in the wrong way",
                  "%s asks for floats, but the texture gives integers.\n"
                  "Write their type between the < >, or use cudaReadModeNormalizedFloat.",
                  cpu_thread_name());
    }
}

void cuda_cpu_sample(void *four_words, cudaTextureObject_t object, enum cuda_cpu_lookup lookup, int index,
                     bool as_floats, float x, float y, float z) {
    const struct texture *texture = cpu_texture_in_kernel(object, false, CALL_SITE);
    float at[3] = {x, y, z};
    if (cpu_accesses_are_watched) check_use(texture, lookup, as_floats, CALL_SITE);
    if (lookup == CUDA_CPU_ON_CUBE) {
        int face = project(at);
        sample(four_words, texture, 2, at, face, CALL_SITE);
    } else if (lookup != CUDA_CPU_BY_INDEX) {
        sample(four_words, texture,
               lookup == CUDA_CPU_IN_1D   ? 1
               : lookup == CUDA_CPU_IN_2D ? 2
                                          : 3,
               at, index, CALL_SITE);
    } else if ((size_t)index < texture->elements.size[0]) {
        load(four_words, texture, (long[]){index, 0, 0}, true, CALL_SITE);
    } else {
        memset(four_words, 0, CHANNELS * sizeof(union channel));
    }
    cpu_publish_access(four_words, cpu_accesses_are_watched ? CHANNELS * sizeof(union channel) : 0, WRITE, AT_ONCE,
                       CALL_SITE);
}

void *cuda_cpu_surface_address(cudaSurfaceObject_t object, int x_bytes, int y, int z, size_t size,
                               enum cudaSurfaceBoundaryMode mode) {
    const struct cudaArray *array = &cpu_texture_in_kernel(object, true, CALL_SITE)->elements;
    if (x_bytes % (int)size) {
        cpu_fault(cudaErrorMisalignedAddress, CALL_SITE, "misaligned surface access",
                  "%s gives %d as x, for an element of %zu bytes.\nA surface's x counts bytes: multiply it by sizeof.",
                  cpu_thread_name(), x_bytes, size);
    }
    long x = x_bytes / (int)size,
         place[] = {clamp(x, array->pitch / size), clamp(y, array->size[1]), clamp(z, array->size[2])};
    if (mode == cudaBoundaryModeClamp || (place[0] == x && place[1] == y && place[2] == z))
        return row_of(array, place[1], place[2]) + place[0] * size;
    if (mode == cudaBoundaryModeZero) return NULL;
    cpu_fault(cudaErrorIllegalAddress, CALL_SITE, "out-of-bounds surface access",
              "%s uses byte %d of row %d, and the array has %zu rows of %zu bytes.\nGuard both coordinates.",
              cpu_thread_name(), x_bytes, y, array->size[1], array->pitch);
}
