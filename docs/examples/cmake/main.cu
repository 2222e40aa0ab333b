// The least that shows a build to work: a kernel runs, and its answer comes back. Put your own program in its place.
#include <stdio.h>

__global__ void square(int *x) { *x *= *x; }

int main(void) {
    int x = 7, *gpu_x = NULL;
    cudaError_t error = cudaMalloc(&gpu_x, sizeof x);
    if (error == cudaSuccess) error = cudaMemcpy(gpu_x, &x, sizeof x, cudaMemcpyHostToDevice);
    if (error == cudaSuccess) {
        square<<<1, 1>>>(gpu_x);
        error = cudaGetLastError();
    }
    if (error == cudaSuccess) error = cudaMemcpy(&x, gpu_x, sizeof x, cudaMemcpyDeviceToHost);
    if (error == cudaSuccess) error = cudaFree(gpu_x);
    if (error != cudaSuccess) {
        fprintf(stderr, "CUDA failed: %s\n", cudaGetErrorString(error));
        return 1;
    }
    printf("7 squared is %d\n", x);
    return x != 49;
}
