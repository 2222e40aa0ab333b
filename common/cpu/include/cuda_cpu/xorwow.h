// cuRAND's default generator, which is Marsaglia's xorwow ("Xorshift RNGs", 2003), and how its bits become numbers.
// Kernels and the host's generator both use this, so it is C.
#pragma once
#include <math.h>

#include "../cuda_runtime.h"

struct cuda_cpu_xorwow {
    unsigned d, v[5];  // a counter, and 160 bits that are shifted
};

#ifdef __cplusplus
extern "C" {
#endif
// Each sequence is 2^67 numbers long.
void cuda_cpu_skip_numbers(struct cuda_cpu_xorwow *state, unsigned long long sequences, unsigned long long numbers);
#ifdef __cplusplus
}
#endif

enum { CUDA_CPU_XORWOW_COUNT = 362437 };

// The constants are those by which cuRAND mixes a seed into Marsaglia's first state.
static CUDA_CPU_INLINE struct cuda_cpu_xorwow cuda_cpu_seeded(unsigned long long seed) {
    unsigned low = ((unsigned)seed ^ 0xaad26b49U) * 1099087573U,
             high = ((unsigned)(seed >> 32) ^ 0xf7dcefddU) * 2591861531U;
    struct cuda_cpu_xorwow state = {
        6615241 + low + high, {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}};
    return state;
}

static CUDA_CPU_INLINE unsigned cuda_cpu_random(struct cuda_cpu_xorwow *state) {
    unsigned *v = state->v, oldest = v[0] ^ v[0] >> 2, newest = v[4];
    v[0] = v[1], v[1] = v[2], v[2] = v[3], v[3] = newest;
    v[4] = newest ^ newest << 4 ^ oldest ^ oldest << 1;
    return v[4] + (state->d += CUDA_CPU_XORWOW_COUNT);
}

// Above 0, and at most 1.
static CUDA_CPU_INLINE float cuda_cpu_uniform(struct cuda_cpu_xorwow *state) {
    return (float)cuda_cpu_random(state) * 0x1p-32F + 0x1p-33F;
}

static CUDA_CPU_INLINE double cuda_cpu_uniform_double(struct cuda_cpu_xorwow *state) {
    unsigned long long low = cuda_cpu_random(state), high = cuda_cpu_random(state);
    return (double)(low ^ high << 21) * 0x1p-53 + 0x1p-54;
}

// Box and Muller's method makes two normal numbers of two uniform ones. These return the first.
static CUDA_CPU_INLINE float cuda_cpu_normals(struct cuda_cpu_xorwow *state, float *second) {
    float radius = sqrtf(-2 * logf(cuda_cpu_uniform(state))), angle = cuda_cpu_uniform(state) * 6.2831855F;
    *second = radius * cosf(angle);
    return radius * sinf(angle);
}

static CUDA_CPU_INLINE double cuda_cpu_normals_double(struct cuda_cpu_xorwow *state, double *second) {
    double radius = sqrt(-2 * log(cuda_cpu_uniform_double(state))),
           angle = cuda_cpu_uniform_double(state) * 6.283185307179586;
    *second = radius * cos(angle);
    return radius * sin(angle);
}
