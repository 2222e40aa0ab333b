// A thread for each point of a line or a plane: a stencil, a convolution, a fractal and a table of values.
#include "../cases.h"

// One Jacobi step for Laplace's equation, with a five-point stencil

constexpr int SIDE = 3072, TILE = 16;

__global__ void laplace_plain(float *out, const float *in, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, i = y * n + x;
    if (x > 0 && x < n - 1 && y > 0 && y < n - 1) out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

// The threads at the tile's edges fetch its halo. The side must be a multiple of the tile's.
__global__ void laplace_tiles(float *out, const float *in, int n) {
    __shared__ float tile[TILE + 2][TILE + 2];
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y, i = y * n + x;
    int column = threadIdx.x + 1, row = threadIdx.y + 1;
    tile[row][column] = in[i];
    if (column == 1 && x > 0) tile[row][0] = in[i - 1];
    if (column == TILE && x < n - 1) tile[row][TILE + 1] = in[i + 1];
    if (row == 1 && y > 0) tile[0][column] = in[i - n];
    if (row == TILE && y < n - 1) tile[TILE + 1][column] = in[i + n];
    __syncthreads();
    if (x > 0 && x < n - 1 && y > 0 && y < n - 1)
        out[i] =
            0.25f * (tile[row][column - 1] + tile[row][column + 1] + tile[row - 1][column] + tile[row + 1][column]);
}

CASE("laplace/plain") {
    float *in = uniform(SIDE * SIDE), *out = zeros(SIDE * SIDE);
    measure([&] { laplace_plain<<<dim3(SIDE / 32, SIDE / 8), dim3(32, 8)>>>(out, in, SIDE); });
}
CASE("laplace/tiles") {
    float *in = uniform(SIDE * SIDE), *out = zeros(SIDE * SIDE);
    measure([&] { laplace_tiles<<<dim3(SIDE / TILE, SIDE / TILE), dim3(TILE, TILE)>>>(out, in, SIDE); });
}

// A 1-D convolution, with zeros beyond the ends

constexpr int LENGTH = 4000000, RADIUS = 12, WIDTH = 2 * RADIUS + 1, BLOCK = 256;
__constant__ float constant_weights[WIDTH];

__global__ void convolve_global(float *out, const float *in, const float *weights, int width, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float sum = 0;
    for (int j = 0; j < width; j++) {
        int at = i - width / 2 + j;
        if (at >= 0 && at < n) sum += in[at] * weights[j];
    }
    out[i] = sum;
}

__global__ void convolve_constant(float *out, const float *in, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float sum = 0;
    for (int j = 0; j < WIDTH; j++) {
        int at = i - RADIUS + j;
        if (at >= 0 && at < n) sum += in[at] * constant_weights[j];
    }
    out[i] = sum;
}

// Both the weights and the block's stretch of the input are copied to shared memory.
__global__ void convolve_shared(float *out, const float *in, const float *weights, int n) {
    __shared__ float shared_weights[WIDTH], stretch[BLOCK + 2 * RADIUS];
    int t = threadIdx.x, first = blockIdx.x * BLOCK;
    if (t < WIDTH) shared_weights[t] = weights[t];
    for (int j = t; j < BLOCK + 2 * RADIUS; j += BLOCK) {
        int at = first - RADIUS + j;
        stretch[j] = at >= 0 && at < n ? in[at] : 0;
    }
    __syncthreads();
    float sum = 0;
    for (int j = 0; j < WIDTH; j++) sum += stretch[t + j] * shared_weights[j];
    if (first + t < n) out[first + t] = sum;
}

CASE("convolve/global") {
    float *in = uniform(LENGTH), *weights = uniform(WIDTH), *out = zeros(LENGTH);
    measure([&] { convolve_global<<<blocks_for(LENGTH, BLOCK), BLOCK>>>(out, in, weights, WIDTH, LENGTH); });
}
CASE("convolve/constant") {
    float *in = uniform(LENGTH), *out = zeros(LENGTH), weights[WIDTH];
    for (float &weight : weights) weight = random_between(0, 1);
    check(cudaMemcpyToSymbol(constant_weights, weights, sizeof weights));
    measure([&] { convolve_constant<<<blocks_for(LENGTH, BLOCK), BLOCK>>>(out, in, LENGTH); });
}
CASE("convolve/shared") {
    float *in = uniform(LENGTH), *weights = uniform(WIDTH), *out = zeros(LENGTH);
    measure([&] { convolve_shared<<<blocks_for(LENGTH, BLOCK), BLOCK>>>(out, in, weights, LENGTH); });
}

// The steps that each point takes to escape from a Julia set

constexpr int PIXELS = 1024, MAX_STEPS = 500;

__device__ int steps_to_escape(int column, int row, int side, int max_steps) {
    float x = 3.2f * column / side - 1.6f, y = 3.2f * row / side - 1.6f;
    int steps = 0;
    while (steps < max_steps && x * x + y * y < 4) {
        float next_x = x * x - y * y - 0.75f;
        y = 2 * x * y + 0.11f;
        x = next_x;
        steps++;
    }
    return steps;
}

__global__ void julia_blocks(int *steps, int max_steps) {
    steps[blockIdx.y * gridDim.x + blockIdx.x] = steps_to_escape(blockIdx.x, blockIdx.y, gridDim.x, max_steps);
}

__global__ void julia_threads(int *steps, int side, int max_steps) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column < side && row < side) steps[row * side + column] = steps_to_escape(column, row, side, max_steps);
}

CASE("julia/block_a_pixel") {
    int *steps = zeros<int>(PIXELS * PIXELS);
    measure([&] { julia_blocks<<<dim3(PIXELS, PIXELS), 1>>>(steps, MAX_STEPS); });
}
CASE("julia/thread_a_pixel") {
    int *steps = zeros<int>(PIXELS * PIXELS);
    measure([&] { julia_threads<<<dim3(PIXELS / 16, PIXELS / 16), dim3(16, 16)>>>(steps, PIXELS, MAX_STEPS); });
}

// Interpolating in a table of 128 KiB

constexpr int ENTRIES = 32 * K, QUERIES = 8 * M;

// The place must be below the last entry's.
__device__ float interpolate(const float *table, float place) {
    int entry = (int)place;
    return table[entry] + (place - entry) * (table[entry + 1] - table[entry]);
}

__global__ void interpolate_global(float *out, const float *places, const float *table, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = interpolate(table, places[i]);
}

// The copy of the table leaves room for only one block on an SM.
__global__ void interpolate_shared(float *out, const float *places, const float *table, int entries, int n) {
    extern __shared__ float copy[];
    for (int i = threadIdx.x; i < entries; i += blockDim.x) copy[i] = table[i];
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        out[i] = interpolate(copy, places[i]);
}

CASE("interpolate/global") {
    float *table = uniform(ENTRIES), *places = uniform(QUERIES, 0, ENTRIES - 2), *out = zeros(QUERIES);
    measure([&] { interpolate_global<<<QUERIES / 256, 256>>>(out, places, table, QUERIES); });
}
CASE("interpolate/large_shared") {
    constexpr int BYTES = ENTRIES * sizeof(float);
    float *table = uniform(ENTRIES), *places = uniform(QUERIES, 0, ENTRIES - 2), *out = zeros(QUERIES);
    check(cudaFuncSetAttribute(interpolate_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, BYTES));
    measure([&] { interpolate_shared<<<512, 256, BYTES>>>(out, places, table, ENTRIES, QUERIES); });
}
