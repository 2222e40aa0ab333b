// Signals and streams of bytes.
#include "../cases.h"

// A filter with 64 taps

constexpr int TAPS = 64, SAMPLES = 4 * M, FIR_THREADS = 256;
__constant__ float fir_taps[TAPS];

// The input has taps - 1 more samples than the output. The sum is kept in global memory.
__global__ void fir_in_memory(float *out, const float *in, const float *weights, int taps, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    out[i] = 0;
    for (int k = 0; k < taps; k++) out[i] += weights[k] * in[i + k];
}

__global__ void fir_shared(float *out, const float *in) {
    __shared__ float window[FIR_THREADS + TAPS - 1];
    int t = threadIdx.x, i = blockIdx.x * FIR_THREADS + t;
    window[t] = in[i];
    if (t < TAPS - 1) window[FIR_THREADS + t] = in[FIR_THREADS + i];
    __syncthreads();
    float sum = 0;
#pragma unroll
    for (int k = 0; k < TAPS; k++) sum += fir_taps[k] * window[t + k];
    out[i] = sum;
}

CASE("fir/in_memory") {
    float *in = uniform(SAMPLES + TAPS - 1, -1, 1), *weights = uniform(TAPS), *out = zeros(SAMPLES);
    measure([&] { fir_in_memory<<<SAMPLES / 256, 256>>>(out, in, weights, TAPS, SAMPLES); });
}
CASE("fir/shared") {
    float *in = uniform(SAMPLES + TAPS - 1, -1, 1), *out = zeros(SAMPLES), weights[TAPS];
    for (float &weight : weights) weight = (float)random_between(0, 1);
    check(cudaMemcpyToSymbol(fir_taps, weights, sizeof weights));
    measure([&] { fir_shared<<<SAMPLES / FIR_THREADS, FIR_THREADS>>>(out, in); });
}

// The Fourier transform of each frame of 64 complex samples

constexpr int FRAME_BITS = 6, FRAME = 1 << FRAME_BITS, FRAMES = 16 * K;
constexpr float TURN = 6.2831853f;

__global__ void fourier_direct(float2 *out, const float2 *in, int n) {
    const float2 *frame = in + blockIdx.x * n;
    float real = 0, imaginary = 0;
    for (int j = 0; j < n; j++) {
        float angle = -TURN * (j * threadIdx.x % n) / n;
        float cosine = cosf(angle), sine = sinf(angle);
        real += frame[j].x * cosine - frame[j].y * sine;
        imaginary += frame[j].x * sine + frame[j].y * cosine;
    }
    out[blockIdx.x * n + threadIdx.x] = make_float2(real, imaginary);
}

// Each thread does one butterfly a stage.
__global__ void fourier_fast(float2 *out, const float2 *in) {
    __shared__ float2 frame[FRAME];
    int t = threadIdx.x, first = blockIdx.x * FRAME;
    for (int i = t; i < FRAME; i += FRAME / 2) frame[__brev(i) >> (32 - FRAME_BITS)] = in[first + i];
    __syncthreads();
    for (int span = 1; span < FRAME; span *= 2) {
        int k = t & (span - 1), low = 2 * (t - k) + k;
        float angle = -TURN * k / (2 * span), cosine = __cosf(angle), sine = __sinf(angle);
        float2 a = frame[low], b = frame[low + span];
        float real = b.x * cosine - b.y * sine, imaginary = b.x * sine + b.y * cosine;
        frame[low] = make_float2(a.x + real, a.y + imaginary);
        frame[low + span] = make_float2(a.x - real, a.y - imaginary);
        __syncthreads();
    }
    for (int i = t; i < FRAME; i += FRAME / 2) out[first + i] = frame[i];
}

CASE("fourier/direct") {
    float2 *in = (float2 *)uniform(2 * FRAMES * FRAME, -1, 1), *out = zeros<float2>(FRAMES * FRAME);
    measure([&] { fourier_direct<<<FRAMES, FRAME>>>(out, in, FRAME); });
}
CASE("fourier/fast") {
    float2 *in = (float2 *)uniform(2 * FRAMES * FRAME, -1, 1), *out = zeros<float2>(FRAMES * FRAME);
    measure([&] { fourier_fast<<<FRAMES, FRAME / 2>>>(out, in); });
}

// A recursive low-pass filter on many channels. Each output needs the last, so a thread takes a whole channel.

constexpr int CHANNELS = 8192, LENGTH = 1500;

__global__ void biquad(float *out, const float *in, int length, size_t channel_stride, size_t sample_stride) {
    size_t at = (blockIdx.x * blockDim.x + threadIdx.x) * channel_stride;
    float state1 = 0, state2 = 0;
    for (int i = 0; i < length; i++, at += sample_stride) {
        float x = in[at], y = 0.0675f * x + state1;
        state1 = 0.135f * x + 1.143f * y + state2;
        state2 = 0.0675f * x - 0.413f * y;
        out[at] = y;
    }
}

static void filter_channels(size_t channel_stride, size_t sample_stride) {
    float *in = uniform(CHANNELS * LENGTH, -1, 1), *out = zeros(CHANNELS * LENGTH);
    measure([&] { biquad<<<CHANNELS / 64, 64>>>(out, in, LENGTH, channel_stride, sample_stride); });
}

CASE("biquad/planar") { filter_channels(LENGTH, 1); }
CASE("biquad/interleaved") { filter_channels(1, CHANNELS); }

// The CRC-32 of each packet

constexpr int PACKETS = 128 * K, PACKET_BYTES = 128;
__constant__ unsigned crc_table[256];

__host__ __device__ inline unsigned shift_out_byte(unsigned crc) {
    for (int bit = 0; bit < 8; bit++) crc = crc & 1 ? crc >> 1 ^ 0xedb88320 : crc >> 1;
    return crc;
}

__global__ void crc_bits(unsigned *sums, const unsigned char *data, int bytes) {
    int packet = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned crc = ~0u;
    for (int i = 0; i < bytes; i++) crc = shift_out_byte(crc ^ data[packet * bytes + i]);
    sums[packet] = ~crc;
}

__global__ void crc_constant(unsigned *sums, const unsigned char *data, int bytes) {
    int packet = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned crc = ~0u;
    for (int i = 0; i < bytes; i++) crc = crc_table[(crc ^ data[packet * bytes + i]) & 255] ^ crc >> 8;
    sums[packet] = ~crc;
}

// A block has 256 threads.
__global__ void crc_shared(unsigned *sums, const uint4 *data, int quads) {
    __shared__ unsigned table[256];
    table[threadIdx.x] = shift_out_byte(threadIdx.x);
    __syncthreads();
    int packet = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned crc = ~0u;
    for (int i = 0; i < quads; i++) {
        uint4 quad = data[packet * quads + i];
        unsigned words[4] = {quad.x, quad.y, quad.z, quad.w};
        for (unsigned word : words) {
            crc ^= word;
            for (int byte = 0; byte < 4; byte++) crc = table[crc & 255] ^ crc >> 8;
        }
    }
    sums[packet] = ~crc;
}

CASE("crc/bits") {
    unsigned char *data = uniform<unsigned char>(PACKETS * PACKET_BYTES, 0, 256);
    unsigned *sums = zeros<unsigned>(PACKETS);
    measure([&] { crc_bits<<<PACKETS / 256, 256>>>(sums, data, PACKET_BYTES); });
}
CASE("crc/constant") {
    unsigned char *data = uniform<unsigned char>(PACKETS * PACKET_BYTES, 0, 256);
    unsigned *sums = zeros<unsigned>(PACKETS), table[256];
    for (unsigned i = 0; i < 256; i++) table[i] = shift_out_byte(i);
    check(cudaMemcpyToSymbol(crc_table, table, sizeof table));
    measure([&] { crc_constant<<<PACKETS / 256, 256>>>(sums, data, PACKET_BYTES); });
}
CASE("crc/shared") {
    uint4 *data = (uint4 *)uniform<unsigned char>(PACKETS * PACKET_BYTES, 0, 256);
    unsigned *sums = zeros<unsigned>(PACKETS);
    measure([&] { crc_shared<<<PACKETS / 256, 256>>>(sums, data, PACKET_BYTES / 16); });
}
