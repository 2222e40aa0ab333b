#include "shared.h"

static __global__ void fill(int *p) { p[threadIdx.x] = cube(threadIdx.x + 2) + offset; }

int main() {
    int *p, minus_five = -5;
    cudaMalloc(&p, 4 * sizeof(int));
    cudaMemcpyToSymbol(offset, &minus_five, sizeof(int));
    fill<<<1, 4>>>(p);
    scale<2><<<1, 1>>>(p);
    double_first(p);
    launches = 2;
    count_launch<<<1, 1>>>(p + 2);
    report(p);
    return launches != 3;
}
