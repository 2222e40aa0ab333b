// Stands in for NVIDIA's header when a CUDA program is compiled for the CPU. Like nvcc, compile.sh includes it in every
// CUDA file. A plain C or C++ file includes it by name, and gets only the host's side.
#pragma once
// NVIDIA's guards, which helper_cuda.h and others test.
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__
#define __VECTOR_TYPES_H__

#define __align__(bytes) __attribute__((aligned(bytes)))
#define CUDARTAPI

#if !defined(__cplusplus) && !defined(CUDA_CPU_PLAIN)
#define CUDA_CPU_PLAIN
#endif

#ifdef CUDA_CPU_PLAIN
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __forceinline__ inline
#define __launch_bounds__(...)
#else
// These come with NVIDIA's too. <stdio.h> and <stdint.h> do not.
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <new>

#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#ifndef __clang__
#define __builtin_assume(condition) ((void)sizeof(condition))
#endif

// These stay in the text, for ../frontend to read. They are macros because programs ask whether they are defined.
#define __host__ __host__
#define __device__ __device__
#define __global__ __global__
#define __shared__ __shared__
#define __constant__ __constant__
#define __forceinline__ __forceinline__
#endif

#include "cuda_cpu/marks.h"

#ifdef CUDA_CPU_OUTLINE
#define CUDA_CPU_INLINE inline
#define CUDA_CPU_INTRINSIC inline __attribute__((aligned(CUDA_CPU_MARK_DEVICE)))
#else
// Inlined even without optimisation, so that a finding or a count belongs to the line that made the call.
#define CUDA_CPU_INLINE inline __attribute__((always_inline, artificial))
// The same, for a function that only device code may call.
#define CUDA_CPU_INTRINSIC CUDA_CPU_INLINE
#endif
#ifdef CUDA_CPU_TRACED
// For a function that is a step or two on a GPU, however many it takes here. The estimate finds the tag in its
// name. gcc drops a template's, so those are in a namespace of that name.
#define CUDA_CPU_STEP inline __attribute__((noinline, flatten, const, abi_tag("gpu_step")))
#define CUDA_CPU_DEVICE_STEP CUDA_CPU_STEP
#define CUDA_CPU_NO_ACCESSES
#else
#define CUDA_CPU_STEP CUDA_CPU_INLINE
#define CUDA_CPU_DEVICE_STEP CUDA_CPU_INTRINSIC
// For a function that holds no access of the program's, so that the checker need not see it.
#define CUDA_CPU_NO_ACCESSES __attribute__((no_sanitize("thread")))
#endif
#define CUDA_CPU_UNWATCHED inline CUDA_CPU_NO_ACCESSES

#include "cuda_cpu/api.h"

#ifdef __cplusplus
#include <type_traits>
#include <utility>

#include "cuda_cpu/api_overloads.h"
#include "cuda_cpu/channels.h"
#include "cuda_cpu/vectors.h"
#endif

#ifndef CUDA_CPU_PLAIN
#include "cuda_cpu/atomics.h"
#include "cuda_cpu/bits.h"
#include "cuda_cpu/launch.h"
#include "cuda_cpu/maths.h"
#include "cuda_cpu/textures.h"
#include "cuda_cpu/threads.h"
#include "cuda_cpu/watch.h"
#endif
