// The real Thrust runs on the CPU, and the few headers in this folder take the place of its own of the same names.
//
// Each of Thrust's headers begins with this one, which makes it see an ordinary C++ compiler. Its device is its OpenMP
// system: unlike the plain C++ one, that is a type apart from the host, so the two kinds of memory stay apart too.
#pragma once
#include <cuda_runtime.h>

#undef THRUST_DEVICE_SYSTEM
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_OMP
#define CCCL_DISABLE_FP16_SUPPORT  // or it would include NVIDIA's headers for such types
#define CCCL_DISABLE_BF16_SUPPORT

#pragma push_macro("__CUDACC__")
#pragma push_macro("__NVCC__")
#pragma push_macro("__CUDA_ARCH__")
#pragma push_macro("__CUDACC_VER_MAJOR__")
#undef __CUDACC__
#undef __NVCC__
#undef __CUDA_ARCH__
#undef __CUDACC_VER_MAJOR__
#include_next <thrust/detail/config.h>
#if __has_include(<nv/target>)
#include <nv/target>
#endif
#pragma pop_macro("__CUDACC__")
#pragma pop_macro("__NVCC__")
#pragma pop_macro("__CUDA_ARCH__")
#pragma pop_macro("__CUDACC_VER_MAJOR__")
