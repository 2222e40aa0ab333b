// A matrix product on the ordinary float32 cores that is accurate on any input: the path for what tensor cores cannot
// be trusted with, or do not pay for. It adds 32 terms at a time, and adds up those sums by Kahan's method, so its
// error does not grow with k.
#pragma once
#include "matrix.h"

enum { PLAIN_DEPTH = 32, PLAIN_HEADROOM = 1024 };

// Near the largest float, the order of a sum decides whether it overflows. False for NaN too.
__device__ static inline bool far_from_overflow(float sum) { return fabsf(sum) < FLT_MAX / PLAIN_HEADROOM; }

// So there, infinities and NaNs are left to the plainest order of all: one term after the other.
__device__ static __noinline__ float element_in_order(Matrices p, size_t row, size_t column) {
    float plain = 0;
    double accurate = 0;
    for (size_t i = 0; i < p.k; i++) {
        float a = p.a[row * p.k + i], b = p.b[i * p.n + column];
        plain = fmaf(a, b, plain);
        accurate += (double)a * b;
    }
    return isfinite(plain) && isfinite((float)accurate) ? (float)accurate : plain;
}

// Moves a sum into a total; what rounding would lose stays behind in the sum. The total is kept times PLAIN_HEADROOM,
// so one that comes near overflow on the way does overflow, and never looks finite again.
__device__ static inline void move_to_total(float *total, float *sum) {
    float rounded = fmaf(*sum, PLAIN_HEADROOM, *total);
    *sum = fmaf(*total - rounded, 1.0f / PLAIN_HEADROOM, *sum);
    *total = rounded;
}

// A block computes the ROWS x COLUMNS tile at `corner`, R x C elements a thread, from the terms first_k to end_k.
// If those are not all the terms, an element that came near overflow is marked with NaN.
template <int ROWS, int COLUMNS, int R, int C>
__device__ void plain_tile(Matrices p, float *out, Corner corner, size_t first_k, size_t end_k) {
    enum { DEPTH = PLAIN_DEPTH, DOWN = ROWS / R, ACROSS = COLUMNS / C, BLOCK = DOWN * ACROSS };
    enum { A_STEP = BLOCK / DEPTH, B_STEP = BLOCK / COLUMNS, A_HELD = ROWS / A_STEP, B_HELD = DEPTH / B_STEP };
    // A thread's rows lie DOWN apart, and its columns ACROSS apart. b keeps them together, to be read in one go.
    __shared__ __align__(16) float a[ROWS][DEPTH + 4];
    __shared__ __align__(16) float b[DEPTH][ACROSS][C];
    size_t top = corner.row, left = corner.column;
    int rows = (int)smaller(p.m - top, ROWS), columns = (int)smaller(p.n - left, COLUMNS);
    // Shared memory is faster when neighbouring lanes read the same floats, so they pair up on a column.
    int pair = threadIdx.x / 2, x = pair % ACROSS, y = pair / ACROSS * 2 + threadIdx.x % 2;
    int a_row = threadIdx.x / DEPTH, a_k = threadIdx.x % DEPTH;
    int b_k = threadIdx.x / COLUMNS, b_column = threadIdx.x % COLUMNS;
    float held_a[A_HELD], held_b[B_HELD], total[R * C] = {}, sum[R * C] = {};

    // Each turn fetches one slab into registers while it multiplies the one before.
    int depth = 0;
    for (size_t k = first_k; k < end_k + DEPTH; k += DEPTH) {
        int stored = depth;
        if (stored) {
            for (int i = 0; i < A_HELD; i++) a[a_row + i * A_STEP][a_k] = held_a[i];
            for (int i = 0; i < B_HELD; i++) b[b_k + i * B_STEP][b_column % ACROSS][b_column / ACROSS] = held_b[i];
        }
        depth = k < end_k ? (int)smaller(end_k - k, DEPTH) : 0;
        const float *from_a = p.a + (top + a_row) * p.k + k + a_k, *from_b = p.b + (k + b_k) * p.n + left + b_column;
        int a_inside = a_k < depth ? rows - a_row : 0, b_inside = b_column < columns ? depth - b_k : 0;
        for (int i = 0; i < A_HELD; i++, from_a += A_STEP * p.k) held_a[i] = i * A_STEP < a_inside ? *from_a : 0;
        for (int i = 0; i < B_HELD; i++, from_b += B_STEP * p.n) held_b[i] = i * B_STEP < b_inside ? *from_b : 0;
        if (!stored) continue;
        __syncthreads();

#pragma unroll 4
        for (int step = 0; step < stored; step += 4) {
#pragma unroll
            for (int i = 0; i < 4 * R * C; i++) {
                int term = step + i / (R * C), r = i / C % R, c = r % 2 ? C - 1 - i % C : i % C;  // to and fro
                sum[r * C + c] = fmaf(a[y + r * DOWN][term], b[term][x][c], sum[r * C + c]);
            }
        }
#pragma unroll
        for (int i = 0; i < R * C; i++) move_to_total(&total[i], &sum[i]);
        __syncthreads();
    }

    out += (top + y) * p.n + left + x;
    bool safe = true;
#pragma unroll
    for (int i = 0; i < R * C; i++) {
        int r = i / C * DOWN, c = i % C * ACROSS;
        float element = fmaf(total[i], 1.0f / PLAIN_HEADROOM, sum[i]);
        safe &= far_from_overflow(element);
        if (r < rows - y && c < columns - x) out[r * p.n + c] = element;
    }
    for (int r = 0; !safe && r < rows - y; r += DOWN) {
        for (int c = 0; c < columns - x; c += ACROSS) {
            out[r * p.n + c] = end_k - first_k == p.k ? element_in_order(p, top + y + r, left + x + c) : NAN;
        }
    }
}

// blockIdx.x picks a tile, and blockIdx.y a share of the terms, whose sums go to a matrix of their own.
// An SM has room for RESIDENT of these blocks.
template <int ROWS, int COLUMNS, int R, int C, int RESIDENT>
__global__ void __launch_bounds__(ROWS / R * (COLUMNS / C), RESIDENT)
    plain_tiles(Matrices p, float *out, size_t share) {
    size_t first_k = blockIdx.y * share, end_k = smaller(first_k + share, p.k);
    plain_tile<ROWS, COLUMNS, R, C>(p, out + blockIdx.y * p.m * p.n, tile_corner(p, ROWS, COLUMNS), first_k, end_k);
}

static __global__ void add_plain_shares(Matrices p, const float *partial, unsigned shares) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x, count = p.m * p.n;
    if (i >= count) return;
    double total = 0;
#pragma unroll 16
    for (unsigned s = 0; s < shares; s++) total += partial[s * count + i];
    p.c[i] = far_from_overflow((float)total) ? (float)total : element_in_order(p, i / p.n, i % p.n);
}

// Short shares are worth having until they fill the GPU: one wave of blocks. Long ones cost little, and three waves
// even out the load.
template <int ROWS, int COLUMNS, int R, int C, int RESIDENT>
static inline void launch_plain_tiles(Matrices p, float *scratch, size_t scratch_bytes, size_t sms) {
    enum { BLOCK = ROWS / R * (COLUMNS / C), SHORT = 64, LONG = 512, MOST_SHARES = 512, ADDERS = 128 };
    size_t tiles = count_tiles(p, ROWS, COLUMNS), room = scratch_bytes / sizeof(float) / (p.m * p.n);
    size_t one_wave = RESIDENT * sms / tiles, three_waves = 3 * RESIDENT * sms / tiles;
    size_t worthwhile = p.k / LONG >= three_waves ? three_waves : smaller(one_wave, p.k / SHORT);
    size_t most_shares = larger(1, smaller(worthwhile, smaller(room, MOST_SHARES)));
    size_t share = blocks_for(p.k, most_shares * PLAIN_DEPTH) * PLAIN_DEPTH, shares = blocks_for(p.k, share);
    plain_tiles<ROWS, COLUMNS, R, C, RESIDENT><<<dim3(tiles, shares), BLOCK>>>(p, shares > 1 ? scratch : p.c, share);
    CHECK(cudaGetLastError());
    if (shares == 1) return;
    add_plain_shares<<<blocks_for(p.m * p.n, ADDERS), ADDERS>>>(p, scratch, shares);
    CHECK(cudaGetLastError());
}

// Any amount of scratch memory will do; a small C with a long k is faster with more.
static inline void plain_product(Matrices p, float *scratch, size_t scratch_bytes, size_t sms) {
    if (p.n <= 8 && p.m >= 32) return launch_plain_tiles<64, 8, 2, 4, 8>(p, scratch, scratch_bytes, sms);
    if (p.m <= 8 && p.n >= 32) return launch_plain_tiles<8, 64, 2, 4, 8>(p, scratch, scratch_bytes, sms);
    if (p.m * p.n <= 1 << 10) return launch_plain_tiles<16, 16, 2, 2, 12>(p, scratch, scratch_bytes, sms);
    bool is_large = p.m > 32 && p.n > 32 && p.m * p.n * (p.k + 128) > 64 * MIB;
    if (!is_large) return launch_plain_tiles<32, 32, 4, 4, 8>(p, scratch, scratch_bytes, sms);
    launch_plain_tiles<64, 64, 8, 4, 3>(p, scratch, scratch_bytes, sms);
}
