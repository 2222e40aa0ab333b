// The steps of a database query: scanning, selecting, grouping and sorting.
#include "../cases.h"

constexpr unsigned ALL_LANES = 0xffffffff;

// The running totals within each segment of 1024 values

constexpr int SEGMENT = 1024, SEGMENTS = 4096;

// Every value adds the one 1, 2, 4... places before it.
__global__ void scan_doubling(int *out, const int *in) {
    __shared__ int totals[SEGMENT];
    int t = threadIdx.x, i = blockIdx.x * SEGMENT + t;
    totals[t] = in[i];
    for (int distance = 1; distance < SEGMENT; distance *= 2) {
        __syncthreads();
        int earlier = t >= distance ? totals[t - distance] : 0;
        __syncthreads();
        totals[t] += earlier;
    }
    out[i] = totals[t];
}

// Up a tree and down again, with two values a thread. There are fewer additions, but their strides meet in few banks.
__global__ void scan_tree(int *out, const int *in) {
    __shared__ int totals[SEGMENT];
    int t = threadIdx.x, first = blockIdx.x * SEGMENT;
    for (int i = t; i < SEGMENT; i += SEGMENT / 2) totals[i] = in[first + i];
    for (int stride = 1; stride < SEGMENT; stride *= 2) {
        __syncthreads();
        int at = 2 * stride * (t + 1) - 1;
        if (at < SEGMENT) totals[at] += totals[at - stride];
    }
    for (int stride = SEGMENT / 4; stride > 0; stride /= 2) {
        __syncthreads();
        int at = 2 * stride * (t + 1) - 1;
        if (at + stride < SEGMENT) totals[at + stride] += totals[at];
    }
    __syncthreads();
    for (int i = t; i < SEGMENT; i += SEGMENT / 2) out[first + i] = totals[i];
}

// Four values a thread, and shuffles within each warp.
__global__ void scan_shuffles(int4 *out, const int4 *in) {
    __shared__ int warp_totals[SEGMENT / 128];
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    int4 v = in[i];
    v.y += v.x;
    v.z += v.y;
    v.w += v.z;
    int total = v.w;
    for (int distance = 1; distance < 32; distance *= 2) {
        int earlier = __shfl_up_sync(ALL_LANES, total, distance);
        if (lane >= distance) total += earlier;
    }
    if (lane == 31) warp_totals[warp] = total;
    __syncthreads();
    int before = total - v.w;
    for (int w = 0; w < warp; w++) before += warp_totals[w];
    out[i] = make_int4(v.x + before, v.y + before, v.z + before, v.w + before);
}

CASE("scan/doubling") {
    int *in = below(SEGMENTS * SEGMENT, 100), *out = zeros<int>(SEGMENTS * SEGMENT);
    measure([&] { scan_doubling<<<SEGMENTS, SEGMENT>>>(out, in); });
}
CASE("scan/tree") {
    int *in = below(SEGMENTS * SEGMENT, 100), *out = zeros<int>(SEGMENTS * SEGMENT);
    measure([&] { scan_tree<<<SEGMENTS, SEGMENT / 2>>>(out, in); });
}
CASE("scan/shuffles") {
    int *in = below(SEGMENTS * SEGMENT, 100), *out = zeros<int>(SEGMENTS * SEGMENT);
    measure([&] { scan_shuffles<<<SEGMENTS, SEGMENT / 4>>>((int4 *)out, (int4 *)in); });
}

// Listing the rows whose price is under a limit, in any order

constexpr int ROWS = 10000000;

__global__ void select_rows(int *chosen, int *count, const float *prices, float limit, int n) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < n && prices[row] < limit) chosen[atomicAdd(count, 1)] = row;
}

// The block counts its own rows first, and then claims room for them all at once.
__global__ void select_by_blocks(int *chosen, int *count, const float *prices, float limit, int n) {
    __shared__ int block_count, block_start;
    if (threadIdx.x == 0) block_count = 0;
    __syncthreads();
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    bool wanted = row < n && prices[row] < limit;
    int place = wanted ? atomicAdd(&block_count, 1) : 0;
    __syncthreads();
    if (threadIdx.x == 0) block_start = atomicAdd(count, block_count);
    __syncthreads();
    if (wanted) chosen[block_start + place] = row;
}

CASE("select/global") {
    float *prices = uniform(ROWS);
    int *chosen = zeros<int>(ROWS), *count = zeros<int>(1);
    measure([&] { select_rows<<<blocks_for(ROWS, 256), 256>>>(chosen, count, prices, 0.3f, ROWS); });
}
CASE("select/blocks") {
    float *prices = uniform(ROWS);
    int *chosen = zeros<int>(ROWS), *count = zeros<int>(1);
    measure([&] { select_by_blocks<<<blocks_for(ROWS, 512), 512>>>(chosen, count, prices, 0.3f, ROWS); });
}

// The total price in each of a few groups

constexpr int GROUPS = 50, SALES = 4000000;

__global__ void total_global(float *totals, const int *groups, const float *prices, size_t n) {
    size_t row = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (row < n) atomicAdd(&totals[groups[row]], prices[row]);
}

__global__ void total_shared(float *totals, const int *groups, const float *prices, size_t n, int group_count) {
    extern __shared__ float block_totals[];
    for (int g = threadIdx.x; g < group_count; g += blockDim.x) block_totals[g] = 0;
    __syncthreads();
    for (size_t row = blockIdx.x * blockDim.x + threadIdx.x; row < n; row += gridDim.x * blockDim.x)
        atomicAdd(&block_totals[groups[row]], prices[row]);
    __syncthreads();
    for (int g = threadIdx.x; g < group_count; g += blockDim.x) atomicAdd(&totals[g], block_totals[g]);
}

CASE("group_by/global") {
    int *groups = below(SALES, GROUPS);
    float *prices = uniform(SALES), *totals = zeros(GROUPS);
    measure([&] { total_global<<<blocks_for(SALES, 256), 256>>>(totals, groups, prices, SALES); });
}
CASE("group_by/shared") {
    int *groups = below(SALES, GROUPS);
    float *prices = uniform(SALES), *totals = zeros(GROUPS);
    measure([&] { total_shared<<<512, 256, GROUPS * sizeof(float)>>>(totals, groups, prices, SALES, GROUPS); });
}

// Sorting each run of 512 keys in place

constexpr int RUN = 512, RUNS = 1024;

// Neighbours swap, odd and even pairs in turn.
__global__ void sort_odd_even(int *keys) {
    __shared__ int run[RUN];
    int t = threadIdx.x, first = blockIdx.x * RUN;
    for (int i = t; i < RUN; i += RUN / 2) run[i] = keys[first + i];
    __syncthreads();
    for (int turn = 0; turn < RUN; turn++) {
        int left = 2 * t + turn % 2;
        if (left + 1 < RUN && run[left] > run[left + 1]) {
            int larger = run[left];
            run[left] = run[left + 1];
            run[left + 1] = larger;
        }
        __syncthreads();
    }
    for (int i = t; i < RUN; i += RUN / 2) keys[first + i] = run[i];
}

__global__ void sort_bitonic(int *keys) {
    __shared__ int run[RUN];
    int t = threadIdx.x, i = blockIdx.x * RUN + t;
    run[t] = keys[i];
    __syncthreads();
    for (int size = 2; size <= RUN; size *= 2) {
        for (int distance = size / 2; distance > 0; distance /= 2) {
            int partner = t ^ distance;
            if (partner > t) {
                int mine = run[t], theirs = run[partner];
                bool rising = (t & size) == 0;
                if ((mine > theirs) == rising) {
                    run[t] = theirs;
                    run[partner] = mine;
                }
            }
            __syncthreads();
        }
    }
    keys[i] = run[t];
}

CASE("sort/odd_even") {
    int *keys = below(RUNS * RUN, 16 * M);
    measure([&] { sort_odd_even<<<RUNS, RUN / 2>>>(keys); });
}
CASE("sort/bitonic") {
    int *keys = below(RUNS * RUN, 16 * M);
    measure([&] { sort_bitonic<<<RUNS, RUN>>>(keys); });
}
