// Machine learning: the layers of a transformer.
#include <cuda_fp16.h>
#include <mma.h>

#include "../cases.h"

constexpr unsigned ALL_LANES = 0xffffffff;

__device__ inline float warp_sum(float value) {
    for (int mask = 16; mask > 0; mask /= 2) value += __shfl_xor_sync(ALL_LANES, value, mask);
    return value;
}

__device__ inline float warp_max(float value) {
    for (int mask = 16; mask > 0; mask /= 2) value = fmaxf(value, __shfl_xor_sync(ALL_LANES, value, mask));
    return value;
}

// Converting is slow on the CPU, so the values are drawn from a table.
static half *random_halves(size_t n) {
    std::vector<half> table(4093);
    for (half &entry : table) entry = __float2half((float)random_between(-2, 2));
    return array_of<half>(n, [&](size_t) { return table[random_below(4093)]; });
}

// The softmax of each row

constexpr int SCORE_ROWS = 8192, SCORES = 1000;

__global__ void softmax_threads(float *out, const float *in, int rows, int columns) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows) return;
    const float *x = in + row * columns;
    float *y = out + row * columns;
    float largest = x[0], sum = 0;
    for (int i = 1; i < columns; i++) largest = fmaxf(largest, x[i]);
    for (int i = 0; i < columns; i++) {
        y[i] = expf(x[i] - largest);
        sum += y[i];
    }
    for (int i = 0; i < columns; i++) y[i] /= sum;
}

__global__ void softmax_blocks(float *out, const float *in, int columns) {
    extern __shared__ float partial[];
    const float *x = in + (size_t)blockIdx.x * columns;
    float *y = out + (size_t)blockIdx.x * columns;
    int t = threadIdx.x;

    float largest = -INFINITY;
    for (int i = t; i < columns; i += blockDim.x) largest = fmaxf(largest, x[i]);
    partial[t] = largest;
    __syncthreads();
    for (int active = blockDim.x / 2; active > 0; active /= 2) {
        if (t < active) partial[t] = fmaxf(partial[t], partial[t + active]);
        __syncthreads();
    }
    largest = partial[0];
    __syncthreads();

    float sum = 0;
    for (int i = t; i < columns; i += blockDim.x) sum += expf(x[i] - largest);
    partial[t] = sum;
    __syncthreads();
    for (int active = blockDim.x / 2; active > 0; active /= 2) {
        if (t < active) partial[t] += partial[t + active];
        __syncthreads();
    }
    for (int i = t; i < columns; i += blockDim.x) y[i] = expf(x[i] - largest) / partial[0];
}

// A warp holds a row of up to 1024 scores in its registers.
__global__ void softmax_warps(float *__restrict__ out, const float *__restrict__ in, int columns) {
    size_t row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    int lane = threadIdx.x % 32;
    float mine[32], largest = -INFINITY, sum = 0;
#pragma unroll
    for (int k = 0; k < 32; k++) {
        mine[k] = 32 * k + lane < columns ? in[row * columns + 32 * k + lane] : -INFINITY;
        largest = fmaxf(largest, mine[k]);
    }
    largest = warp_max(largest);
#pragma unroll
    for (int k = 0; k < 32; k++) {
        mine[k] = __expf(mine[k] - largest);
        sum += mine[k];
    }
    float scale = 1 / warp_sum(sum);
#pragma unroll
    for (int k = 0; k < 32; k++)
        if (32 * k + lane < columns) out[row * columns + 32 * k + lane] = mine[k] * scale;
}

CASE("softmax/threads") {
    float *in = uniform(SCORE_ROWS * SCORES, -4, 4), *out = zeros(SCORE_ROWS * SCORES);
    measure([&] { softmax_threads<<<SCORE_ROWS / 128, 128>>>(out, in, SCORE_ROWS, SCORES); });
}
CASE("softmax/blocks") {
    float *in = uniform(SCORE_ROWS * SCORES, -4, 4), *out = zeros(SCORE_ROWS * SCORES);
    measure([&] { softmax_blocks<<<SCORE_ROWS, 256, 256 * sizeof(float)>>>(out, in, SCORES); });
}
CASE("softmax/warps") {
    float *in = uniform(SCORE_ROWS * SCORES, -4, 4), *out = zeros(SCORE_ROWS * SCORES);
    measure([&] { softmax_warps<<<SCORE_ROWS / 4, 128>>>(out, in, SCORES); });
}

// Layer normalisation

constexpr int TOKENS = 16384, CHANNELS = 768;
constexpr float EPSILON = 1e-5f;

// Launched with one thread a block.
__global__ void normalise_alone(float *out, const float *in, const float *gain, const float *bias, int channels) {
    const float *x = in + blockIdx.x * channels;
    float mean = 0, variance = 0;
    for (int c = 0; c < channels; c++) mean += x[c];
    mean /= channels;
    for (int c = 0; c < channels; c++) variance += (x[c] - mean) * (x[c] - mean);
    float scale = 1 / sqrtf(variance / channels + EPSILON);
    for (int c = 0; c < channels; c++) out[blockIdx.x * channels + c] = (x[c] - mean) * scale * gain[c] + bias[c];
}

__global__ void normalise_warps(float4 *__restrict__ out, const float4 *__restrict__ in,
                                const float4 *__restrict__ gain, const float4 *__restrict__ bias, int quads) {
    size_t first = (size_t)(blockIdx.x * blockDim.y + threadIdx.y) * quads;
    float sum = 0, squares = 0;
    for (int i = threadIdx.x; i < quads; i += 32) {
        float4 x = in[first + i];
        sum += x.x + x.y + x.z + x.w;
        squares += x.x * x.x + x.y * x.y + x.z * x.z + x.w * x.w;
    }
    float mean = warp_sum(sum) / (4 * quads);
    float scale = rsqrtf(warp_sum(squares) / (4 * quads) - mean * mean + EPSILON);
    for (int i = threadIdx.x; i < quads; i += 32) {
        float4 x = in[first + i], g = gain[i], b = bias[i];
        out[first + i] = make_float4((x.x - mean) * scale * g.x + b.x, (x.y - mean) * scale * g.y + b.y,
                                     (x.z - mean) * scale * g.z + b.z, (x.w - mean) * scale * g.w + b.w);
    }
}

CASE("layer_norm/one_thread_blocks") {
    float *in = uniform(TOKENS * CHANNELS, -1, 1), *out = zeros(TOKENS * CHANNELS);
    float *gain = uniform(CHANNELS), *bias = uniform(CHANNELS);
    measure([&] { normalise_alone<<<TOKENS, 1>>>(out, in, gain, bias, CHANNELS); });
}
CASE("layer_norm/warps") {
    float4 *in = (float4 *)uniform(TOKENS * CHANNELS, -1, 1), *out = (float4 *)zeros(TOKENS * CHANNELS);
    float4 *gain = (float4 *)uniform(CHANNELS), *bias = (float4 *)uniform(CHANNELS);
    measure([&] { normalise_warps<<<TOKENS / 8, dim3(32, 8)>>>(out, in, gain, bias, CHANNELS / 4); });
}

// Adding a bias, and then the GELU activation

__device__ inline float gelu(float x) { return 0.5f * x * (1 + tanhf(0.7978846f * (x + 0.044715f * x * x * x))); }

__global__ void activate(float *x, const float *bias, size_t n, size_t channels) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) x[i] = gelu(x[i] + bias[i % channels]);
}

// A block takes a token, and a thread a pair of its channels.
__global__ void activate_pairs(half2 *x, const half2 *bias) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float2 pair = __half22float2(__hadd2(x[i], bias[threadIdx.x]));
    x[i] = __floats2half2_rn(gelu(pair.x), gelu(pair.y));
}

CASE("gelu/float") {
    const size_t n = TOKENS * CHANNELS;
    float *x = uniform(n, -2, 2), *bias = uniform(CHANNELS, -2, 2);
    measure([&] { activate<<<blocks_for(n, 256), 256>>>(x, bias, n, CHANNELS); });
}
CASE("gelu/half2") {
    half2 *x = (half2 *)random_halves(TOKENS * CHANNELS), *bias = (half2 *)random_halves(CHANNELS);
    measure([&] { activate_pairs<<<TOKENS, CHANNELS / 2>>>(x, bias); });
}

// A linear layer in half precision. Each output's weights are a row.

constexpr int BATCH = 256, INPUTS = 1024, OUTPUTS = 512;

__global__ void linear_plain(float *y, const half *x, const half *weights, int inputs, int outputs) {
    int output = blockIdx.x * blockDim.x + threadIdx.x, sample = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int i = 0; i < inputs; i++)
        sum += __half2float(x[sample * inputs + i]) * __half2float(weights[output * inputs + i]);
    y[sample * outputs + output] = sum;
}

// Each warp makes a 16 by 16 tile.
__global__ void linear_wmma(float *y, const half *x, const half *weights, int inputs, int outputs) {
    using namespace nvcuda;
    int output = blockIdx.x * 16, sample = (blockIdx.y * blockDim.y + threadIdx.y) * 16;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> x_tile;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> weight_tile;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
    wmma::fill_fragment(sums, 0.0f);
    for (int i = 0; i < inputs; i += 16) {
        wmma::load_matrix_sync(x_tile, x + sample * inputs + i, inputs);
        wmma::load_matrix_sync(weight_tile, weights + output * inputs + i, inputs);
        wmma::mma_sync(sums, x_tile, weight_tile, sums);
    }
    wmma::store_matrix_sync(y + sample * outputs + output, sums, outputs, wmma::mem_row_major);
}

CASE("linear/plain") {
    half *x = random_halves(BATCH * INPUTS), *weights = random_halves(OUTPUTS * INPUTS);
    float *y = zeros(BATCH * OUTPUTS);
    measure([&] { linear_plain<<<dim3(OUTPUTS / 16, BATCH / 16), dim3(16, 16)>>>(y, x, weights, INPUTS, OUTPUTS); });
}
CASE("linear/wmma") {
    half *x = random_halves(BATCH * INPUTS), *weights = random_halves(OUTPUTS * INPUTS);
    float *y = zeros(BATCH * OUTPUTS);
    measure([&] { linear_wmma<<<dim3(OUTPUTS / 16, BATCH / 64), dim3(32, 4)>>>(y, x, weights, INPUTS, OUTPUTS); });
}

// The gradient of an embedding table: each token adds its own to its word's row

__global__ void embedding_backward(float *table, const float *gradients, const int *words, int tokens, int channels) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= tokens * channels) return;
    int token = i / channels, channel = i % channels;
    atomicAdd(&table[words[token] * channels + channel], gradients[i]);
}

CASE("embedding/backward") {
    const int vocabulary = 32000, n = TOKENS * CHANNELS;
    // As in real text, a few words are very common.
    int *words = array_of<int>(TOKENS, [&](size_t) { return (int)pow(vocabulary, random_between(0, 1)) - 1; });
    float *gradients = uniform(n, -1, 1), *table = zeros(vocabulary * CHANNELS);
    measure([&] { embedding_backward<<<blocks_for(n, 512), 512>>>(table, gradients, words, TOKENS, CHANNELS); });
}
