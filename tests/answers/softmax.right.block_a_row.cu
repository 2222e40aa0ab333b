// A block for each row, with a tree in shared memory.
#include "../common/errors.h"

enum { BLOCK = 256 };

__device__ float combine(float mine, bool is_sum) {
    __shared__ float partial[BLOCK];
    __syncthreads();
    partial[threadIdx.x] = mine;
    for (unsigned half = BLOCK / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x >= half) continue;
        float other = partial[threadIdx.x + half];
        partial[threadIdx.x] = mine = is_sum ? mine + other : fmaxf(mine, other);
    }
    __syncthreads();
    return partial[0];
}

__global__ void softmax_rows(float *out, const float *in, size_t rows, size_t columns) {
    for (size_t row = blockIdx.x; row < rows; row += gridDim.x) {
        const float *scores = in + row * columns;
        float largest = -INFINITY, sum = 0;
        for (size_t i = threadIdx.x; i < columns; i += BLOCK) largest = fmaxf(largest, scores[i]);
        largest = combine(largest, false);
        for (size_t i = threadIdx.x; i < columns; i += BLOCK) sum += expf(scores[i] - largest);
        sum = combine(sum, true);
        for (size_t i = threadIdx.x; i < columns; i += BLOCK) out[row * columns + i] = expf(scores[i] - largest) / sum;
    }
}

void softmax(float *out, const float *in, size_t rows, size_t columns) {
    softmax_rows<<<rows, BLOCK>>>(out, in, rows, columns);
    CHECK(cudaGetLastError());
}
