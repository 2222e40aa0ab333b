// Seeded bugs in how threads work together. See cases.cuh.
// Each marker must stay on its line.
// clang-format off
#include <assert.h>
#include <mma.h>

#include "cases.cuh"

const unsigned ALL = 0xffffffff;

__global__ void reverse(int *values) {
    __shared__ int tile[64];
    tile[threadIdx.x] = values[threadIdx.x];  // no_barrier: error: race in shared memory
    values[threadIdx.x] = tile[63 - threadIdx.x];
}
CASE(no_barrier) { reverse<<<1, 64>>>(counting<int>(64)); }

// All the data is the same, so the answer is right here, and only the order is wrong.
__global__ void reuse_tile(int *sums) {
    __shared__ int tile[64];
    for (int step = 0; step < 2; step++) {
        tile[threadIdx.x] = 1;
        __syncthreads();
        sums[threadIdx.x] += tile[63 - threadIdx.x];  // no_second_barrier: error: race in shared memory
    }
}
CASE(no_second_barrier) { reuse_tile<<<1, 64>>>(zeroed_on_device<int>(64)); }

__global__ void count_in_shared() {
    __shared__ int count;
    if (threadIdx.x == 0) count = 0;
    __syncthreads();
    count++;  // shared_not_atomic: error: race in shared memory
}
CASE(shared_not_atomic) { count_in_shared<<<1, 64>>>(); }

__global__ void count_before_zeroing() {
    __shared__ int count;
    if (threadIdx.x == 0) count = 0;
    atomicAdd(&count, 1);  // no_barrier_after_zeroing: error: race in shared memory
}
CASE(no_barrier_after_zeroing) { count_before_zeroing<<<1, 64>>>(); }

__global__ void read_bins_early(int *out) {
    __shared__ int bins[64];
    bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[63 - threadIdx.x], 1);  // no_barrier_after_atomics: error: race in shared memory
    out[threadIdx.x] = bins[threadIdx.x];
}
CASE(no_barrier_after_atomics) { read_bins_early<<<1, 64>>>(zeroed_on_device<int>(64)); }

__global__ void count_in_global(int *count) {
    if (threadIdx.x == 0) *count += 1;  // global_not_atomic: error: race in global memory
}
CASE(global_not_atomic) { count_in_global<<<2, 32>>>(zeroed_on_device<int>(1)); }

__global__ void last_one_wins(int *out) {
    *out = threadIdx.x;  // different_stores: error: race in global memory
}
CASE(different_stores) { last_one_wins<<<1, 2>>>(zeroed_on_device<int>(1)); }

__global__ void shift_in_place(int *values) {
    int i = blockIdx.x * 32 + threadIdx.x;
    int next = values[i + 1];
    __syncthreads();
    values[i] = next;  // barrier_is_not_global: error: race in global memory
}
CASE(barrier_is_not_global) { shift_in_place<<<2, 32>>>(counting<int>(65)); }

__global__ void last_block_sums(int *parts, unsigned *done) {
    parts[blockIdx.x] = 1;
    if (atomicAdd(done, 1) == gridDim.x - 1) parts[2] = parts[0];  // no_fence: error: race in global memory
}
CASE(no_fence) { last_block_sums<<<2, 1>>>(zeroed_on_device<int>(3), zeroed_on_device<unsigned>(1)); }

__global__ void fence_too_soon(int *parts, unsigned *done) {
    __threadfence();
    parts[blockIdx.x] = 1;
    if (atomicAdd(done, 1) == gridDim.x - 1) parts[2] = parts[0];  // fence_before_data: error: race in global memory
}
CASE(fence_before_data) { fence_too_soon<<<2, 1>>>(zeroed_on_device<int>(3), zeroed_on_device<unsigned>(1)); }

__global__ void in_step() {
    __shared__ volatile int sums[64];
    sums[threadIdx.x] = sums[threadIdx.x + 32] = 1;
    __syncthreads();
    sums[threadIdx.x] = sums[threadIdx.x] + sums[threadIdx.x + 16];  // lockstep: error: race in shared memory
}
CASE(lockstep) { in_step<<<1, 32>>>(); }

__global__ void across_warps(int *out) {
    __shared__ int tile[64];
    tile[threadIdx.x] = 1;
    __syncwarp();
    if (threadIdx.x >= 32) out[threadIdx.x] = tile[threadIdx.x - 32];  // syncwarp_across_warps: error: race in shared memory
}
CASE(syncwarp_across_warps) { across_warps<<<1, 64>>>(zeroed_on_device<int>(64)); }

__global__ void add_one(int *value) {
    *value += 1;  // two_streams, streams_far_apart: error: race between streams
}
CASE(two_streams) {
    int *value = zeroed_on_device<int>(1);
    for (int i = 0; i < 2; i++) {
        cudaStream_t stream;
        cudaStreamCreate(&stream);
        add_one<<<1, 1, 0, stream>>>(value);
    }
}

CASE(streams_far_apart) {
    int *value = zeroed_on_device<int>(1);
    cudaStream_t streams[64];
    for (cudaStream_t &stream : streams) cudaStreamCreate(&stream);
    add_one<<<1, 1, 0, streams[0]>>>(value);
    add_one<<<1, 1, 0, streams[63]>>>(value);
}

__global__ void half_wait() {
    if (threadIdx.x < 32) __syncthreads();  // barrier_in_branch: error: divergent barrier
}
CASE(barrier_in_branch) { half_wait<<<1, 64>>>(); }

__global__ void wait_apart() {
    if (threadIdx.x % 2 == 0) __syncthreads();  // two_barriers: error: divergent barrier
    else __syncthreads();
}
CASE(two_barriers) { wait_apart<<<1, 64>>>(); }

__global__ void leave_early() {
    if (threadIdx.x >= 40) return;
    __syncthreads();  // early_return: warning: barrier after an early return
}
CASE(early_return) { leave_early<<<1, 64>>>(); }

__global__ void shuffle_in_branch(int *out) {
    if (threadIdx.x < 16) out[threadIdx.x] = __shfl_down_sync(ALL, 1, 8);  // mask_too_wide: error: bad warp mask
}
CASE(mask_too_wide) { shuffle_in_branch<<<1, 32>>>(zeroed_on_device<int>(32)); }

__global__ void shuffle_after_return(int *out) {
    if (threadIdx.x >= 20) return;
    out[threadIdx.x] = __shfl_down_sync(ALL, 1, 16);  // source_returned: error: bad warp mask
}
CASE(source_returned) { shuffle_after_return<<<1, 32>>>(zeroed_on_device<int>(32)); }

__global__ void shuffle_with_short_mask(int *out) {
    out[threadIdx.x] = __shfl_down_sync(0xffff, 1, 1);  // mask_too_narrow: error: bad warp mask
}
CASE(mask_too_narrow) { shuffle_with_short_mask<<<1, 32>>>(zeroed_on_device<int>(32)); }

__global__ void shuffle_from_outside(int *out) {
    if (threadIdx.x < 16) out[threadIdx.x] = __shfl_sync(0xffff, 1, 20);  // source_outside_mask: error: bad warp mask
}
CASE(source_outside_mask) { shuffle_from_outside<<<1, 32>>>(zeroed_on_device<int>(32)); }

__global__ void shuffle_then_barrier() {
    if (threadIdx.x < 16) __shfl_sync(ALL, 1, 0);  // shuffle_deadlock: error: bad warp mask: the kernel can never finish
    __syncthreads();
}
CASE(shuffle_deadlock) { shuffle_then_barrier<<<1, 32>>>(); }

__global__ void keep_lock(int *lock) {
    while (atomicCAS(lock, 0, 1) != 0) {}  // lock_not_released: error: the kernel can never finish
}
CASE(lock_not_released) { keep_lock<<<1, 64>>>(zeroed_on_device<int>(1)); }

__global__ void wait_for_flag(volatile int *flag) {
    while (!*flag) {}  // flag_never_set: error: the kernel can never finish
}
CASE(flag_never_set) { wait_for_flag<<<2, 32>>>(zeroed_on_device<int>(1)); }

__global__ void count_down(unsigned *sum) {
    for (unsigned char i = 8; i < *sum + 256; i--) {}  // endless_loop: error: the kernel does not finish
}
CASE(endless_loop) { count_down<<<1, 1>>>(zeroed_on_device<unsigned>(1)); }

__global__ void insist(int n) {
    assert(threadIdx.x < (unsigned)n);  // assertion: error: assertion failed
}
CASE(assertion) { insist<<<1, 32>>>(20); }

__global__ void load_tile(const half *matrix, unsigned stride, unsigned per_lane) {
    nvcuda::wmma::fragment<nvcuda::wmma::matrix_a, 16, 16, 16, half, nvcuda::wmma::row_major> tile;
    load_matrix_sync(tile, matrix + per_lane * threadIdx.x, stride);  // tile_start, tile_stride: error: misaligned matrix
}
CASE(tile_start) { load_tile<<<1, 32>>>(zeroed_on_device<half>(512) + 8, 16, 0); }
CASE(tile_stride) { load_tile<<<1, 32>>>(zeroed_on_device<half>(512), 20, 0); }

__global__ void store_tile(float *matrix, unsigned per_lane) {
    nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float> tile;
    fill_fragment(tile, 0);
    store_matrix_sync(matrix + per_lane * threadIdx.x, tile, 16, nvcuda::wmma::mem_row_major);  // tile_by_lane, half_a_warp: error: divergent wmma call
}
CASE(tile_by_lane) { store_tile<<<1, 32>>>(zeroed_on_device<float>(1024), 8); }
CASE(half_a_warp) { store_tile<<<1, 16>>>(zeroed_on_device<float>(1024), 0); }

__global__ void load_sums(const float *matrix) {
    nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float> tile;
    load_matrix_sync(tile, matrix, 16, nvcuda::wmma::mem_row_major);  // tile_overhangs: error: out-of-bounds read in global memory
}
CASE(tile_overhangs) { load_sums<<<1, 32>>>(zeroed_on_device<float>(255)); }
