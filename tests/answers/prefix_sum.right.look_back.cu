// One launch, in which each block waits for the total of those before it.
#include "../common/errors.h"

enum { BLOCK = 256 };
typedef unsigned long long Box;

__global__ void scan(int *out, Box *boxes, unsigned *next, const int *in, size_t n) {
    __shared__ int sums[BLOCK], before;
    __shared__ unsigned ticket;
    if (threadIdx.x == 0) ticket = atomicAdd(next, 1);
    __syncthreads();
    size_t i = (size_t)ticket * BLOCK + threadIdx.x;
    int sum = i < n ? in[i] : 0;
    for (unsigned distance = 1; distance < BLOCK; distance *= 2) {
        sums[threadIdx.x] = sum;
        __syncthreads();
        if (threadIdx.x >= distance) sum += sums[threadIdx.x - distance];
        __syncthreads();
    }
    if (threadIdx.x == BLOCK - 1) {
        Box box = 0;
        while (ticket > 0 && box == 0) box = atomicExch(&boxes[ticket - 1], 0);
        before = (int)box;
        atomicExch(&boxes[ticket], 1ull << 32 | (unsigned)(before + sum));
    }
    __syncthreads();
    if (i < n) out[i] = before + sum;
}

void prefix_sum(int *out, const int *in, size_t n) {
    size_t blocks = (n + BLOCK - 1) / BLOCK;
    Box *boxes;
    CHECK(cudaMalloc(&boxes, (blocks + 1) * sizeof(Box)));
    CHECK(cudaMemset(boxes, 0, (blocks + 1) * sizeof(Box)));
    scan<<<blocks, BLOCK>>>(out, boxes, (unsigned *)&boxes[blocks], in, n);
    CHECK(cudaGetLastError());
    CHECK(cudaFree(boxes));
}
