// Random numbers in a kernel, from cuRAND's default generator.
#pragma once
#include "cuda_cpu/xorwow.h"
#include "curand.h"

// A normal number's twin waits here for the next call.
typedef struct curandStateXORWOW : cuda_cpu_xorwow {
    int has_float, has_double;
    float next_float;
    double next_double;
} curandStateXORWOW_t, curandState_t, curandState;

namespace cuda_cpu {
// The runtime works on a copy, so that the checker sees the state being read and written.
CUDA_CPU_INLINE cuda_cpu_xorwow skipped(cuda_cpu_xorwow state, unsigned long long sequences,
                                        unsigned long long numbers) {
    cuda_cpu_skip_numbers(&state, sequences, numbers);
    return state;
}
}  // namespace cuda_cpu

CUDA_CPU_INTRINSIC void curand_init(unsigned long long seed, unsigned long long sequence, unsigned long long offset,
                                    curandState *state) {
    *state = {cuda_cpu::skipped(cuda_cpu_seeded(seed), sequence, offset), 0, 0, 0, 0};
}
CUDA_CPU_INTRINSIC void skipahead(unsigned long long numbers, curandState *state) {
    *(cuda_cpu_xorwow *)state = cuda_cpu::skipped(*state, 0, numbers);
}
CUDA_CPU_INTRINSIC void skipahead_sequence(unsigned long long sequences, curandState *state) {
    *(cuda_cpu_xorwow *)state = cuda_cpu::skipped(*state, sequences, 0);
}

CUDA_CPU_INTRINSIC unsigned curand(curandState *state) { return cuda_cpu_random(state); }
CUDA_CPU_INTRINSIC float curand_uniform(curandState *state) { return cuda_cpu_uniform(state); }
CUDA_CPU_INTRINSIC double curand_uniform_double(curandState *state) { return cuda_cpu_uniform_double(state); }

CUDA_CPU_INTRINSIC float curand_normal(curandState *state) {
    return (state->has_float ^= 1) ? cuda_cpu_normals(state, &state->next_float) : state->next_float;
}
CUDA_CPU_INTRINSIC double curand_normal_double(curandState *state) {
    return (state->has_double ^= 1) ? cuda_cpu_normals_double(state, &state->next_double) : state->next_double;
}
CUDA_CPU_INTRINSIC float2 curand_normal2(curandState *state) {
    float second, first = cuda_cpu_normals(state, &second);
    return {first, second};
}
CUDA_CPU_INTRINSIC double2 curand_normal2_double(curandState *state) {
    double second, first = cuda_cpu_normals_double(state, &second);
    return {first, second};
}
CUDA_CPU_INTRINSIC float curand_log_normal(curandState *state, float mean, float deviation) {
    return expf(mean + deviation * curand_normal(state));
}
