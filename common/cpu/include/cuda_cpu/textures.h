// How kernels read textures, and read and write surfaces.
#pragma once
#include "channels.h"

namespace cuda_cpu {

// The hardware returns four words, whatever the texture holds.
template <class T>
CUDA_CPU_INTRINSIC T sample(cudaTextureObject_t texture, cuda_cpu_lookup lookup, int index, float x, float y = 0,
                            float z = 0) {
    typedef typename Channel<T>::type Number;
    static_assert(sizeof(Number) <= 4, "a texture holds no 64-bit numbers: read a double as an int2");
    std::conditional_t<std::is_floating_point_v<Number>, float, int> words[4];
    cuda_cpu_sample(words, texture, lookup, index, std::is_floating_point_v<Number>, x, y, z);
    if constexpr (sizeof(T) == sizeof(Number)) {  // NOLINT(misc-redundant-expression)
        return T{(Number)words[0]};
    } else if constexpr (sizeof(T) == 2 * sizeof(Number)) {
        return T{(Number)words[0], (Number)words[1]};
    } else {
        return T{(Number)words[0], (Number)words[1], (Number)words[2], (Number)words[3]};
    }
}

template <class T>
CUDA_CPU_INTRINSIC T read_surface(cudaSurfaceObject_t surface, int x, int y, int z, cudaSurfaceBoundaryMode mode) {
    const T *place = (const T *)cuda_cpu_surface_address(surface, x, y, z, sizeof(T), mode);
    return place ? *place : T{};
}

template <class T>
CUDA_CPU_INTRINSIC void write_surface(T value, cudaSurfaceObject_t surface, int x, int y, int z,
                                      cudaSurfaceBoundaryMode mode) {
    if (T *place = (T *)cuda_cpu_surface_address(surface, x, y, z, sizeof(T), mode)) *place = value;
}

}  // namespace cuda_cpu

#define CUDA_CPU_LIST(...) __VA_ARGS__

// Each read comes in two forms: one returns the value, and one stores it.
// NOLINTBEGIN(bugprone-macro-parentheses): these are lists
#define CUDA_CPU_READ(name, parameters, value)                          \
    template <class T>                                                  \
    CUDA_CPU_INTRINSIC T name parameters {                              \
        return value;                                                   \
    }                                                                   \
    template <class T>                                                  \
    CUDA_CPU_INTRINSIC void name(T *result, CUDA_CPU_LIST parameters) { \
        *result = value;                                                \
    }
#define CUDA_CPU_TEXTURE(name, parameters, ...)                                  \
    CUDA_CPU_READ(name, (cudaTextureObject_t texture, CUDA_CPU_LIST parameters), \
                  cuda_cpu::sample<T>(texture, __VA_ARGS__))
#define CUDA_CPU_SURFACE(name, parameters, ...)                                                                       \
    CUDA_CPU_READ(                                                                                                    \
        name##read,                                                                                                   \
        (cudaSurfaceObject_t surface, CUDA_CPU_LIST parameters, cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap), \
        cuda_cpu::read_surface<T>(surface, __VA_ARGS__, mode))                                                        \
    template <class T>                                                                                                \
    CUDA_CPU_INTRINSIC void name##write(T value, cudaSurfaceObject_t surface, CUDA_CPU_LIST parameters,               \
                                        cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {                        \
        cuda_cpu::write_surface(value, surface, __VA_ARGS__, mode);                                                   \
    }
// NOLINTEND(bugprone-macro-parentheses)

CUDA_CPU_TEXTURE(tex1Dfetch, (int index), CUDA_CPU_BY_INDEX, index, 0)
CUDA_CPU_TEXTURE(tex1D, (float x), CUDA_CPU_IN_1D, 0, x)
CUDA_CPU_TEXTURE(tex2D, (float x, float y), CUDA_CPU_IN_2D, 0, x, y)
CUDA_CPU_TEXTURE(tex3D, (float x, float y, float z), CUDA_CPU_IN_3D, 0, x, y, z)
CUDA_CPU_TEXTURE(tex1DLayered, (float x, int layer), CUDA_CPU_IN_1D, layer, x)
CUDA_CPU_TEXTURE(tex2DLayered, (float x, float y, int layer), CUDA_CPU_IN_2D, layer, x, y)
CUDA_CPU_TEXTURE(texCubemap, (float x, float y, float z), CUDA_CPU_ON_CUBE, 0, x, y, z)

// A surface's x counts bytes.
CUDA_CPU_SURFACE(surf1D, (int x), x, 0, 0)
CUDA_CPU_SURFACE(surf2D, (int x, int y), x, y, 0)
CUDA_CPU_SURFACE(surf3D, (int x, int y, int z), x, y, z)
CUDA_CPU_SURFACE(surf2DLayered, (int x, int y, int layer), x, y, layer)
