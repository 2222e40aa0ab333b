#include "shared.h"

__constant__ int offset;
__managed__ int launches;

__device__ int cube(int x) { return x * x * x; }
__global__ void count_launch(int *p) { *p = ++launches; }

// main.cu has another kernel of this name.
static __global__ void fill(int *p) {
    if (threadIdx.x < 2) p[1 + 2 * threadIdx.x] = threadIdx.x ? -offset : 207;
}

void double_first(int *p) {
    scale<2><<<1, 1>>>(p);
    fill<<<1, 9>>>(p);
    cudaDeviceSynchronize();
}
