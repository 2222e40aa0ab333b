// The kernels that every introduction to CUDA has, slow and fast. All sizes are multiples of the blocks' sizes.
#include "cases.h"

constexpr int N = 16 * M;

__device__ inline unsigned thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

// Copying every stride-th element

__global__ void copy(float *to, const float *from, int stride) {
    unsigned i = thread_index() * stride;
    to[i] = from[i];
}

static void copy_with_stride(int stride) {
    const int n = 4 * M;
    float *from = uniform(n * stride), *to = zeros(n * stride);
    measure([&] { copy<<<n / 256, 256>>>(to, from, stride); });
}

CASE("copy/stride1") { copy_with_stride(1); }
CASE("copy/stride2") { copy_with_stride(2); }
CASE("copy/stride8") { copy_with_stride(8); }

// Adding vectors

__global__ void add(float *c, const float *a, const float *b) {
    unsigned i = thread_index();
    c[i] = a[i] + b[i];
}

__global__ void add4(float4 *c, const float4 *a, const float4 *b) {
    unsigned i = thread_index();
    float4 x = a[i], y = b[i];
    c[i] = make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w);
}

// Each thread takes a run of neighbours, as it would on a CPU.
__global__ void add_runs(float *c, const float *a, const float *b, int run) {
    for (int i = thread_index() * run; (unsigned)i < (thread_index() + 1) * run; i++) c[i] = a[i] + b[i];
}

__global__ void add_loop(float *c, const float *a, const float *b, int n) {
    for (int i = thread_index(); i < n; i += gridDim.x * blockDim.x) c[i] = a[i] + b[i];
}

static void add_in_blocks(int n, int threads) {
    float *a = uniform(n), *c = zeros(n), *b = uniform(n);
    measure([&] { add<<<n / threads, threads>>>(c, a, b); });
}

static void add_in_runs(int run) {
    float *a = uniform(N), *c = zeros(N), *b = uniform(N);
    measure([&] { add_runs<<<N / run / 256, 256>>>(c, a, b, run); });
}

static void add_in_loop(int blocks) {
    float *a = uniform(N), *c = zeros(N), *b = uniform(N);
    measure([&] { add_loop<<<blocks, 256>>>(c, a, b, N); });
}

CASE("add/block32") { add_in_blocks(N, 32); }
CASE("add/block64") { add_in_blocks(N, 64); }
CASE("add/block256") { add_in_blocks(N, 256); }
CASE("add/float4") {
    float *a = uniform(N), *c = zeros(N), *b = uniform(N);
    measure([&] { add4<<<N / 1024, 256>>>((float4 *)c, (float4 *)a, (float4 *)b); });
}
CASE("add/runs4") { add_in_runs(4); }
CASE("add/runs32") { add_in_runs(32); }
CASE("add/loop1056") { add_in_loop(1056); }
CASE("add/loop132") { add_in_loop(132); }
CASE("add/loop8") { add_in_loop(8); }
CASE("tiny/one") { add_in_blocks(256, 256); }

// Gathering from random places

__global__ void gather(float *to, const float *from, const int *index) {
    unsigned i = thread_index();
    to[i] = from[index[i]];
}

static void gather_from_first(int count) {
    float *from = uniform(N), *to = zeros(N);
    int *index = below(N, count);
    measure([&] { gather<<<N / 256, 256>>>(to, from, index); });
}

CASE("gather/near") { gather_from_first(4096); }
CASE("gather/far") { gather_from_first(N); }

// Transposing a matrix

__global__ void transpose(float *to, const float *from, int n) {
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
    to[x * n + y] = from[y * n + x];
}

// A PITCH of 32 puts a whole column of the tile in one bank, and 33 spreads it over them all.
template <int PITCH>
__global__ void transpose_tiles(float *to, const float *from, int n) {
    __shared__ float tile[32][PITCH];
    int left = blockIdx.x * 32, top = blockIdx.y * 32, x = threadIdx.x;
    for (int j = 0; j < 32; j += 8) tile[threadIdx.y + j][x] = from[(top + threadIdx.y + j) * n + left + x];
    __syncthreads();
    for (int j = 0; j < 32; j += 8) to[(left + threadIdx.y + j) * n + top + x] = tile[x][threadIdx.y + j];
}

template <int PITCH>
void transpose_in_tiles(int n) {
    float *from = uniform(n * n), *to = zeros(n * n);
    measure([&] { transpose_tiles<PITCH><<<dim3(n / 32, n / 32), dim3(32, 8)>>>(to, from, n); });
}

CASE("transpose/naive") {
    const int n = 4096;
    float *from = uniform(n * n), *to = zeros(n * n);
    measure([&] { transpose<<<dim3(n / 32, n / 8), dim3(32, 8)>>>(to, from, n); });
}
CASE("transpose/tiles") { transpose_in_tiles<32>(4096); }
CASE("transpose/padded") { transpose_in_tiles<33>(4096); }

// Summing a vector

__global__ void sum_atomic(float *sum, const float *x) { atomicAdd(sum, x[thread_index()]); }

// Which threads add at each level: scattered ones, the first ones at a stride, or the first ones side by side.
enum Tree { MODULO, CONFLICTS, HALVES };

template <Tree TREE>
__global__ void sum_tree(float *sums, const float *x) {
    __shared__ float partial[256];
    unsigned t = threadIdx.x;
    partial[t] = x[thread_index()];
    __syncthreads();
    for (unsigned step = 1; step < blockDim.x; step *= 2) {
        unsigned at = 2 * step * t, half = blockDim.x / 2 >> (__ffs(step) - 1);
        if (TREE == MODULO && t % (2 * step) == 0) partial[t] += partial[t + step];
        if (TREE == CONFLICTS && at < blockDim.x) partial[at] += partial[at + step];
        if (TREE == HALVES && t < half) partial[t] += partial[t + half];
        __syncthreads();
    }
    if (t == 0) sums[blockIdx.x] = partial[0];
}

__global__ void sum_warps(float *sum, const float *x, int n) {
    float mine = 0;
    for (int i = thread_index(); i < n; i += gridDim.x * blockDim.x) mine += x[i];
    for (int distance = 16; distance; distance /= 2) mine += __shfl_down_sync(~0u, mine, distance);
    if (threadIdx.x % 32 == 0) atomicAdd(sum, mine);
}

template <Tree TREE>
void sum_in_tree() {
    float *x = uniform(N), *sums = zeros(N / 256);
    measure([&] { sum_tree<TREE><<<N / 256, 256>>>(sums, x); });
}

CASE("sum/atomic") {
    float *x = uniform(N), *sum = zeros(1);
    measure([&] { sum_atomic<<<N / 256, 256>>>(sum, x); });
}
CASE("sum/modulo") { sum_in_tree<MODULO>(); }
CASE("sum/conflicts") { sum_in_tree<CONFLICTS>(); }
CASE("sum/halves") { sum_in_tree<HALVES>(); }
CASE("sum/warps") {
    float *x = uniform(N), *sum = zeros(1);
    measure([&] { sum_warps<<<1056, 256>>>(sum, x, N); });
}

// Counting bytes

__global__ void count_global(unsigned *bins, const unsigned char *x) { atomicAdd(&bins[x[thread_index()]], 1); }

__global__ void count_shared(unsigned *bins, const unsigned char *x, int n) {
    __shared__ unsigned block_bins[256];
    block_bins[threadIdx.x] = 0;
    __syncthreads();
    for (int i = thread_index(); i < n; i += gridDim.x * blockDim.x) atomicAdd(&block_bins[x[i]], 1);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], block_bins[threadIdx.x]);
}

CASE("count/global") {
    unsigned char *x = below<unsigned char>(N, 256);
    unsigned *bins = zeros<unsigned>(256);
    measure([&] { count_global<<<N / 256, 256>>>(bins, x); });
}
CASE("count/shared") {
    unsigned char *x = below<unsigned char>(N, 256);
    unsigned *bins = zeros<unsigned>(256);
    measure([&] { count_shared<<<1056, 256>>>(bins, x, N); });
}

// Multiplying matrices

// With SWAP, a warp's lanes go down a column instead of along a row.
template <bool SWAP>
__global__ void product(float *c, const float *a, const float *b, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int row = SWAP ? x : y, column = SWAP ? y : x;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

// A block has T by T threads, and each keeps R by R sums in registers.
template <int T, int R>
__global__ void product_tiles(float *c, const float *a, const float *b, int n) {
    __shared__ float a_tile[T * R][T], b_tile[T][T * R];
    int x = threadIdx.x, y = threadIdx.y, top = blockIdx.y * T * R, left = blockIdx.x * T * R;
    float sums[R][R] = {};
    for (int k0 = 0; k0 < n; k0 += T) {
        for (int r = 0; r < R; r++) {
            a_tile[y + r * T][x] = a[(top + y + r * T) * n + k0 + x];
            b_tile[y][x + r * T] = b[(k0 + y) * n + left + x + r * T];
        }
        __syncthreads();
        for (int k = 0; k < T; k++)
            for (int i = 0; i < R; i++)
                for (int j = 0; j < R; j++) sums[i][j] += a_tile[y + i * T][k] * b_tile[k][x + j * T];
        __syncthreads();
    }
    for (int i = 0; i < R; i++)
        for (int j = 0; j < R; j++) c[(top + y + i * T) * n + left + x + j * T] = sums[i][j];
}

template <bool SWAP>
void multiply(int n) {
    float *a = uniform(n * n), *c = zeros(n * n), *b = uniform(n * n);
    measure([&] { product<SWAP><<<dim3(n / 32, n / 8), dim3(32, 8)>>>(c, a, b, n); });
}

template <int T, int R>
void multiply_in_tiles(int n) {
    float *a = uniform(n * n), *c = zeros(n * n), *b = uniform(n * n);
    int tiles = n / (T * R);
    measure([&] { product_tiles<T, R><<<dim3(tiles, tiles), dim3(T, T)>>>(c, a, b, n); });
}

CASE("product/swapped") { multiply<true>(1024); }
CASE("product/naive") { multiply<false>(1024); }
CASE("product/tiles16") { multiply_in_tiles<16, 1>(1024); }
CASE("product/tiles32") { multiply_in_tiles<32, 1>(1024); }
CASE("product/registers") { multiply_in_tiles<16, 4>(1024); }

// Arithmetic alone

template <class T>
__global__ void iterate(T *x, int turns) {
    T v = x[thread_index()];
    for (int i = 0; i < turns; i++) v = v * v * T(0.25) + T(0.5);
    x[thread_index()] = v;
}

template <class T>
void iterate_in() {
    T *x = uniform<T>(M);
    measure([&] { iterate<<<M / 256, 256>>>(x, 500); });
}

CASE("iterate/float") { iterate_in<float>(); }
CASE("iterate/double") { iterate_in<double>(); }

// One bit of the thread's index chooses its way. Bits 0 to 4 split a warp.
__global__ void two_ways(float *x, int bit, int turns) {
    float v = x[thread_index()];
    if (threadIdx.x >> bit & 1) {
        for (int i = 0; i < turns; i++) v = v * v * 0.25f + 0.5f;
    } else {
        for (int i = 0; i < turns; i++) v = (v - 0.125f) * v + 0.25f;
    }
    x[thread_index()] = v;
}

static void branch_on_bit(int bit) {
    float *x = uniform(M);
    measure([&] { two_ways<<<M / 256, 256>>>(x, bit, 500); });
}

CASE("branch/by_warp") { branch_on_bit(5); }
CASE("branch/by_lane") { branch_on_bit(0); }

enum Operation { SIN, EXP, SQRT, DIVIDE };

template <Operation OPERATION>
__global__ void apply(float *x, int turns) {
    float v = x[thread_index()];
    for (int i = 0; i < turns; i++) {
        if (OPERATION == SIN) v = sinf(v + 1);
        if (OPERATION == EXP) v = expf(-v);
        if (OPERATION == SQRT) v = sqrtf(v + 1);
        if (OPERATION == DIVIDE) v = 3 / (v + 1);
    }
    x[thread_index()] = v;
}

template <Operation OPERATION>
void apply_repeatedly() {
    float *x = uniform(M);
    measure([&] { apply<OPERATION><<<M / 256, 256>>>(x, 100); });
}

CASE("sin/float") { apply_repeatedly<SIN>(); }
CASE("exp/float") { apply_repeatedly<EXP>(); }
CASE("sqrt/float") { apply_repeatedly<SQRT>(); }
CASE("divide/float") { apply_repeatedly<DIVIDE>(); }
