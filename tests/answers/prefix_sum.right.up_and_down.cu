// A tree that sweeps up and then down, and one block that walks through the totals.
#include "../common/errors.h"

enum { BLOCK = 512, SPAN = 2 * BLOCK };

// Scans the SPAN elements from `first` on, adds `carry` to each, and returns the last.
__device__ int scan_span(int *out, const int *in, size_t first, size_t n, int carry) {
    __shared__ int sums[SPAN];
    __syncthreads();
    for (unsigned t = threadIdx.x; t < SPAN; t += BLOCK) sums[t] = first + t < n ? in[first + t] : 0;
    for (unsigned step = 1; step < SPAN; step *= 2) {
        __syncthreads();
        unsigned t = (threadIdx.x + 1) * 2 * step - 1;
        if (t < SPAN) sums[t] += sums[t - step];
    }
    for (unsigned step = SPAN / 4; step > 0; step /= 2) {
        __syncthreads();
        unsigned t = (threadIdx.x + 1) * 2 * step - 1;
        if (t + step < SPAN) sums[t + step] += sums[t];
    }
    __syncthreads();
    for (unsigned t = threadIdx.x; t < SPAN && first + t < n; t += BLOCK) out[first + t] = sums[t] + carry;
    return sums[SPAN - 1] + carry;
}

__global__ void scan_blocks(int *out, int *totals, const int *in, size_t n) {
    int total = scan_span(out, in, (size_t)blockIdx.x * SPAN, n, 0);
    if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

__global__ void scan_totals(int *totals, size_t n) {
    int carry = 0;
    for (size_t first = 0; first < n; first += SPAN) carry = scan_span(totals, totals, first, n, carry);
}

__global__ void add_earlier_blocks(int *out, const int *running_totals, size_t n) {
    size_t i = (size_t)blockIdx.x * BLOCK + threadIdx.x;
    if (i >= SPAN && i < n) out[i] += running_totals[i / SPAN - 1];
}

void prefix_sum(int *out, const int *in, size_t n) {
    size_t blocks = (n + SPAN - 1) / SPAN;
    int *totals;
    CHECK(cudaMalloc(&totals, blocks * sizeof(int)));
    scan_blocks<<<blocks, BLOCK>>>(out, totals, in, n);
    scan_totals<<<1, BLOCK>>>(totals, blocks);
    add_earlier_blocks<<<2 * blocks, BLOCK>>>(out, totals, n);
    CHECK(cudaGetLastError());
    CHECK(cudaFree(totals));
}
