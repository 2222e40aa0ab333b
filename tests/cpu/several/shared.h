// One program in several files, which share each kind of thing that they can.
#pragma once
#include <cuda_runtime.h>

extern "C" int cpu_answer(void);
void report(const int *gpu_numbers);
void double_first(int *gpu_numbers);

#ifdef __CUDACC__
extern __constant__ int offset;
extern __managed__ int launches;
__device__ int cube(int x);
__global__ void count_launch(int *p);

template <int factor>
__global__ void scale(int *p) {
    *p *= factor;
}
#endif
