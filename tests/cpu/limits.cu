// Kernels that each have one thing wrong with them, or nothing. See cases.cuh.
//
// A comment of the form `// NAME: LIMIT: WORDS` marks the line that case NAME's advice must point at, and says what
// must limit it and what the advice must hold. Each marker must stay on its line.
// clang-format off
#include "cases.cuh"

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)
enum { M = 1 << 20 };

__global__ void add(float4 *c, const float4 *a) {
    float4 x = a[INDEX];  // good: memory: only what it needs
    c[INDEX] = make_float4(x.x + 1, x.y + 1, x.z + 1, x.w + 1);
}
CASE(good) { add<<<M / 128, 256>>>(on_device<float4>(2 * M), zeroed_on_device<float4>(2 * M)); }
CASE(tiny) { add<<<1, 256>>>(on_device<float4>(256), zeroed_on_device<float4>(256)); }  // tiny: launching: more to do
CASE(lonely) { add<<<M / 16, 1>>>(on_device<float4>(M), zeroed_on_device<float4>(M)); }  // lonely: starting blocks: block this small

__global__ void two_ways(float *x, int shift) {
    float v = x[INDEX];
    if (threadIdx.x >> shift & 1) for (int i = 0; i < 300; i++) v = v * v + 0.1f;  // divergent: instructions: lanes sit idle
    else for (int i = 0; i < 200; i++) v = v * 0.5f + 0.2f;
    x[INDEX] = v;
}
CASE(divergent) { two_ways<<<M / 1024, 256>>>(zeroed_on_device<float>(M), 0); }
CASE(convergent) { two_ways<<<M / 1024, 256>>>(zeroed_on_device<float>(M), 5); }

__global__ void halve(float *x) {
    float v = x[INDEX];
    for (int i = 0; i < 100; i++) v = v * 0.5 + 0.2;  // doubles: instructions: use floats
    x[INDEX] = v;
}
CASE(doubles) { halve<<<M / 1024, 256>>>(zeroed_on_device<float>(M)); }

__global__ void swing(float *x) {
    float v = x[INDEX];
    for (int i = 0; i < 20; i++) v = sinf(v + 1);  // functions: instructions: __sinf
    x[INDEX] = v;
}
CASE(functions) { swing<<<M / 1024, 256>>>(zeroed_on_device<float>(M)); }

__global__ void spread(float *to, int stride) {
    to[INDEX * stride] = 1;  // scattered: memory: neighbouring elements
}
CASE(scattered) { spread<<<M / 256, 256>>>(on_device<float>(16 * M), 16); }

__global__ void down_a_column(float *x, int turns) {
    __shared__ float tile[32][32];
    tile[threadIdx.y][threadIdx.x] = x[threadIdx.x];
    __syncthreads();
    float sum = 0;
    for (int i = 0; i < turns; i++) sum += tile[threadIdx.x][i % 32];  // conflicts: L1 and shared memory: same bank
    x[1024 + blockIdx.x * 1024 + threadIdx.y * 32 + threadIdx.x] = sum;
}
CASE(conflicts) { down_a_column<<<264, dim3(32, 32)>>>(zeroed_on_device<float>(M), 16); }

__global__ void sum_up(float *total) {
    atomicAdd(total, threadIdx.x);  // colliding: atomics: one atomic a block
}
CASE(colliding) { sum_up<<<1024, 256>>>(zeroed_on_device<float>(1)); }

__global__ void stride_over(float *c, const float *a, int n) {
    for (int i = INDEX; i < n; i += gridDim.x * blockDim.x) c[i] = a[i];
}
CASE(few_blocks) { stride_over<<<8, 256>>>(on_device<float>(M), zeroed_on_device<float>(M), M); }  // few_blocks: latency: fewer blocks

__global__ void tally(unsigned *out) {
    unsigned counts[64] = {}, state = INDEX;
    for (int i = 0; i < 100; i++) counts[(state = state * 1664525 + 1013904223) >> 26]++;  // local_array: L2: indexed at run time
    out[INDEX] = counts[state % 64];
}
CASE(local_array) { tally<<<264, 128>>>(on_device<unsigned>(M)); }

// The inner loops' counts are fixed, so nvcc unrolls them and keeps the ring in registers.
__global__ void turn_ring(float *x, int turns) {
    float ring[16];
    for (int i = 0; i < 16; i++) ring[i] = x[i * M / 16 + INDEX];
    for (int turn = 0; turn < turns; turn++) {
        for (int i = 0; i < 16; i++) ring[i] += ring[(i + 1) % 16];
    }
    for (int i = 0; i < 16; i++) x[i * M / 16 + INDEX] = ring[i];
}
CASE(register_array) { turn_ring<<<256, 256>>>(zeroed_on_device<float>(M), 20); }

__global__ void read_three_ways(float *out, const float *in) {
    float shifted = in[threadIdx.x + 1];
    float apart = in[threadIdx.x * 4];
    float two_only = in[threadIdx.x / 16 * 64];
    out[threadIdx.x] = shifted + apart + two_only;
}
CASE(three_ways) { read_three_ways<<<1, 32>>>(on_device<float>(32), zeroed_on_device<float>(128)); }

__global__ void long_loop(float *x, int turns) {
    for (int i = threadIdx.x; i < turns; i += 32) x[i % 1024] += 1;
}
CASE(small_job) { long_loop<<<1000, 32>>>(zeroed_on_device<float>(1024), 64), long_loop<<<1, 32>>>(zeroed_on_device<float>(1024), M / 4); }
CASE(large_job) { long_loop<<<300000, 32>>>(zeroed_on_device<float>(1024), 64), long_loop<<<1, 32>>>(zeroed_on_device<float>(1024), 8 * M); }

CASE(fault) { spread<<<4, 32>>>(NULL, 1); }
