// Each thread takes several elements, and the warps scan with shuffles.
#include "../common/errors.h"

enum { BLOCK = 256, EACH = 4, WARP = 32, SPAN = BLOCK * EACH };

__device__ int warp_scan(int sum) {
    for (unsigned distance = 1; distance < WARP; distance *= 2) {
        int left = __shfl_up_sync(0xffffffff, sum, distance);
        if (threadIdx.x % WARP >= distance) sum += left;
    }
    return sum;
}

__global__ void scan_block(int *out, int *totals, const int *in, size_t n) {
    __shared__ int before_warp[BLOCK / WARP];
    size_t first = (size_t)blockIdx.x * SPAN + threadIdx.x * EACH;
    int own = 0;
    for (size_t i = first; i < first + EACH && i < n; i++) own += in[i];
    int sum = warp_scan(own);
    if (threadIdx.x % WARP == WARP - 1) before_warp[threadIdx.x / WARP] = sum;
    __syncthreads();
    if (threadIdx.x == 0) {
        int total = 0;
        for (int warp = 0; warp < BLOCK / WARP; warp++) {
            int of_warp = before_warp[warp];
            before_warp[warp] = total;
            total += of_warp;
        }
        if (totals) totals[blockIdx.x] = total;
    }
    __syncthreads();
    sum += before_warp[threadIdx.x / WARP] - own;
    for (size_t i = first; i < first + EACH && i < n; i++) out[i] = sum += in[i];
}

__global__ void add_earlier_blocks(int *out, const int *running_totals, size_t n) {
    size_t first = (size_t)(blockIdx.x + 1) * SPAN;
    for (size_t i = first + threadIdx.x; i < first + SPAN && i < n; i += BLOCK) out[i] += running_totals[blockIdx.x];
}

void prefix_sum(int *out, const int *in, size_t n) {
    size_t blocks = (n + SPAN - 1) / SPAN;
    int *totals;
    CHECK(cudaMalloc(&totals, blocks * sizeof(int)));
    scan_block<<<blocks, BLOCK>>>(out, totals, in, n);
    if (blocks > 1) {
        prefix_sum(totals, totals, blocks);
        add_earlier_blocks<<<blocks - 1, BLOCK>>>(out, totals, n);
    }
    CHECK(cudaGetLastError());
    CHECK(cudaFree(totals));
}
