#include <stdio.h>

#include "shared.h"

void report(const int *gpu_numbers) {
    int4 got;
    cudaMemcpy(&got, gpu_numbers, sizeof got, cudaMemcpyDeviceToHost);
    printf("%d %d %d %d %d\n", got.y, got.x, got.z, got.w, cpu_answer());
}
