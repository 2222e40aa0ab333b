// Dense linear algebra: a matrix times a vector, the sums of a matrix, and a large product.
#include "../cases.h"

__device__ float warp_sum(float value) {
    for (int distance = 16; distance > 0; distance /= 2) value += __shfl_down_sync(0xffffffff, value, distance);
    return value;
}

// A square matrix times a vector

constexpr int SIDE = 4096;

__global__ void matvec_thread_rows(float *y, const float *a, const float *x, int n) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n) return;
    float sum = 0;
    for (int column = 0; column < n; column++) sum += a[row * n + column] * x[column];
    y[row] = sum;
}

// The matrix is stored transposed, so each thread walks down a column, beside its neighbours.
__global__ void matvec_thread_columns(float *y, const float *transposed, const float *x, int n) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column >= n) return;
    float sum = 0;
    for (int row = 0; row < n; row++) sum += transposed[row * n + column] * x[row];
    y[column] = sum;
}

__global__ void matvec_warp_rows(float *y, const float *a, const float *x, int n) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    if (row >= n) return;
    float sum = 0;
    for (int column = lane; column < n; column += 32) sum += a[row * n + column] * x[column];
    sum = warp_sum(sum);
    if (lane == 0) y[row] = sum;
}

CASE("matvec/thread_rows") {
    float *a = uniform(SIDE * SIDE), *x = uniform(SIDE), *y = zeros(SIDE);
    measure([&] { matvec_thread_rows<<<SIDE / 128, 128>>>(y, a, x, SIDE); });
}
CASE("matvec/thread_columns") {
    float *a = uniform(SIDE * SIDE), *x = uniform(SIDE), *y = zeros(SIDE);
    measure([&] { matvec_thread_columns<<<SIDE / 128, 128>>>(y, a, x, SIDE); });
}
CASE("matvec/warp_rows") {
    float *a = uniform(SIDE * SIDE), *x = uniform(SIDE), *y = zeros(SIDE);
    measure([&] { matvec_warp_rows<<<SIDE / 8, 256>>>(y, a, x, SIDE); });
}

// The sum of each column of a tall matrix

constexpr int ROWS = 20000, COLUMNS = 1500;

__global__ void column_sums_threads(float *sums, const float *a, int rows, int columns) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column >= columns) return;
    float sum = 0;
    for (int row = 0; row < rows; row++) sum += a[row * columns + column];
    sums[column] = sum;
}

// Each block takes a strip of rows, and adds its share to the answer.
__global__ void column_sums_strips(float *sums, const float *a, int rows, int columns, int strip) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, first = blockIdx.y * strip;
    if (column >= columns) return;
    float sum = 0;
    for (int row = first; row < min(first + strip, rows); row++) sum += a[row * columns + column];
    atomicAdd(&sums[column], sum);
}

CASE("column_sums/threads") {
    float *a = uniform(ROWS * COLUMNS), *sums = zeros(COLUMNS);
    measure([&] { column_sums_threads<<<blocks_for(COLUMNS, 256), 256>>>(sums, a, ROWS, COLUMNS); });
}
CASE("column_sums/strips") {
    float *a = uniform(ROWS * COLUMNS), *sums = zeros(COLUMNS);
    dim3 grid(blocks_for(COLUMNS, 256), blocks_for(ROWS, 64));
    measure([&] { column_sums_strips<<<grid, 256>>>(sums, a, ROWS, COLUMNS, 64); });
}

// The sum of each row of the same matrix

// The total is kept in global memory, which might overlap the matrix, so every step stores it.
__global__ void row_sums_in_memory(float *sums, const float *a, int rows, int columns) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows) return;
    sums[row] = 0;
    for (int column = 0; column < columns; column++) sums[row] += a[row * columns + column];
}

__global__ void row_sums_blocks(float *sums, const float *a, int columns) {
    __shared__ float warp_sums[32];
    float sum = 0;
    for (int column = threadIdx.x; column < columns; column += blockDim.x) sum += a[blockIdx.x * columns + column];
    sum = warp_sum(sum);
    if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = sum;
    __syncthreads();
    if (threadIdx.x >= 32) return;
    sum = warp_sum(threadIdx.x < blockDim.x / 32 ? warp_sums[threadIdx.x] : 0);
    if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

CASE("row_sums/in_memory") {
    float *a = uniform(ROWS * COLUMNS), *sums = zeros(ROWS);
    measure([&] { row_sums_in_memory<<<blocks_for(ROWS, 256), 256>>>(sums, a, ROWS, COLUMNS); });
}
CASE("row_sums/blocks") {
    float *a = uniform(ROWS * COLUMNS), *sums = zeros(ROWS);
    measure([&] { row_sums_blocks<<<ROWS, 128>>>(sums, a, COLUMNS); });
}

// A large product, in which each of a block's 16 x 16 threads keeps a square of the answer in registers

constexpr int OUTER = 2048, INNER = 512, DEPTH = 8;

template <int SQUARE>
__global__ void __launch_bounds__(256) gemm(float *c, const float *a, const float *b, int outer, int inner) {
    constexpr int TILE = 16 * SQUARE;
    __shared__ float a_tile[DEPTH][TILE], b_tile[DEPTH][TILE];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    int row = threadIdx.x / 16 * SQUARE, column = threadIdx.x % 16 * SQUARE;
    float sums[SQUARE][SQUARE] = {};
    for (int first = 0; first < inner; first += DEPTH) {
#pragma unroll
        for (int part = 0; part < TILE * DEPTH; part += 256) {
            int i = part + threadIdx.x;
            a_tile[i % DEPTH][i / DEPTH] = a[(top + i / DEPTH) * inner + first + i % DEPTH];
            b_tile[i / TILE][i % TILE] = b[(first + i / TILE) * outer + left + i % TILE];
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < DEPTH; k++) {
            float from_a[SQUARE], from_b[SQUARE];
            for (int i = 0; i < SQUARE; i++) from_a[i] = a_tile[k][row + i];
            for (int j = 0; j < SQUARE; j++) from_b[j] = b_tile[k][column + j];
            for (int i = 0; i < SQUARE; i++)
                for (int j = 0; j < SQUARE; j++) sums[i][j] += from_a[i] * from_b[j];
        }
        __syncthreads();
    }
    for (int i = 0; i < SQUARE; i++)
        for (int j = 0; j < SQUARE; j++) c[(top + row + i) * outer + left + column + j] = sums[i][j];
}

CASE("gemm/squares4") {
    float *a = uniform(OUTER * INNER), *b = uniform(INNER * OUTER), *c = zeros(OUTER * OUTER);
    measure([&] { gemm<4><<<dim3(OUTER / 64, OUTER / 64), 256>>>(c, a, b, OUTER, INNER); });
}
CASE("gemm/squares8") {
    float *a = uniform(OUTER * INNER), *b = uniform(INNER * OUTER), *c = zeros(OUTER * OUTER);
    measure([&] { gemm<8><<<dim3(OUTER / 128, OUTER / 128), 256>>>(c, a, b, OUTER, INNER); });
}
