// What one warp's operation costs a quarter of an SM, which starts one instruction a tick. Each gets three numbers:
//
//   slots   how many instructions it is: what it adds to a loop that is mostly multiply-adds
//   busy    the ticks that it takes when every warp does nothing else, so that its own unit is the limit
//   wait    the ticks until its result can be used, in a lone warp
#include <cuda_fp16.h>
#include <mma.h>

#include "measure.h"

enum { UNROLLED = 8, CHAINS = 4, WARPS_A_QUARTER = FULL_GRID * BLOCK / WARP / SMS / 4 };

// Each operation is followed by one of these, which keeps its result in range, and which the compiler cannot see
// through.
__device__ float stir(float x, float one) { return fmaf(x, 0x1p-10f, one); }
__device__ double stir(double x, double one) { return fma(x, 0x1p-10, one); }
__device__ unsigned stir(unsigned x, unsigned one) {
    return __float_as_uint(stir(__uint_as_float(x), __uint_as_float(one)));
}
__device__ unsigned long long stir(unsigned long long x, unsigned long long one) { return x * x + one; }

template <int CHAINS_USED, int FILLING, class T, class Operation>
__global__ void repeat(T *out, T one, int turns, Operation operation) {
    T x[CHAINS_USED];
    float filler[CHAINS] = {1, 2, 3, 4}, step = (float)turns;
    for (int c = 0; c < CHAINS_USED; c++) x[c] = one + (T)(threadIdx.x + c) / (T)1024;
    for (int turn = 0; turn < turns; turn++) {
#pragma unroll
        for (int i = 0; i < UNROLLED; i++) {
            x[i % CHAINS_USED] = stir(operation(x[i % CHAINS_USED], one), one);
            for (int f = 0; f < FILLING; f++) filler[f % CHAINS] = stir(filler[f % CHAINS], step);
        }
    }
    for (int c = 0; c < CHAINS_USED; c++) out[thread_number()] += x[c];
    if (filler[0] + filler[1] + filler[2] + filler[3] == 0) *out = 0;
}

struct Cost {
    double slots, busy, wait;
};

template <class T, class Operation>
static Cost time_loop(T one, Operation operation) {
    static T *out = zeros<T>(FULL_GRID * BLOCK);
    double full = UNROLLED * WARPS_A_QUARTER;
    return {
        ticks_a_turn(128, [&](int turns) { repeat<CHAINS, 32><<<FULL_GRID, BLOCK>>>(out, one, turns, operation); }) /
            full,
        ticks_a_turn(128, [&](int turns) { repeat<CHAINS, 0><<<FULL_GRID, BLOCK>>>(out, one, turns, operation); }) /
            full,
        ticks_a_turn(256, [&](int turns) { repeat<1, 0><<<1, WARP>>>(out, one, turns, operation); }) / UNROLLED};
}

template <class T, class Operation>
void measure(const char *name, const char *unit, T one, Operation operation) {
    Cost all = time_loop(one, operation), stirring = time_loop(one, [] __device__(T x, T) { return x; });
    // The stirring of a double or a long needs the same unit as the operation, and that of the others does not.
    double busy = all.busy - (sizeof(T) == 8 ? stirring.busy : 0);
    printf("    X(%s, %s, %.1f, %.1f, %.0f) \\\n", name, unit, all.slots - stirring.slots, busy,
           all.wait - stirring.wait);
}

#define FLOAT(name, unit, result) measure(#name, #unit, 1.25f, [] __device__(float x, float y) { return result; })
#define DOUBLE(name, result) measure(#name, "DOUBLES", 1.25, [] __device__(double x, double y) { return result; })
#define INTEGER(name, unit, result) \
    measure(#name, #unit, 0x3fa00007U, [] __device__(unsigned x, unsigned y) -> unsigned { return result; })
#define LONG(name, result) \
    measure(#name, "INTEGERS", 1000003ULL, [] __device__(unsigned long long x, unsigned long long y) { return result; })

__device__ unsigned add_halves(unsigned x) {
    __half2 pair;
    memcpy(&pair, &x, sizeof pair);
    pair = __hfma2(pair, pair, pair);
    memcpy(&x, &pair, sizeof x);
    return x;
}

__global__ void multiply_tiles(float *out, int turns, int chains) {
    using namespace nvcuda::wmma;
    fragment<matrix_a, 16, 16, 16, __half, row_major> a;
    fragment<matrix_b, 16, 16, 16, __half, col_major> b;
    fragment<accumulator, 16, 16, 16, float> sums;
    fill_fragment(a, __float2half(1.0f / chains));
    fill_fragment(b, __float2half(1.0f / turns));
    fill_fragment(sums, 0);
    for (int turn = 0; turn < turns; turn++) mma_sync(sums, a, b, sums);
    store_matrix_sync(out, sums, 16, mem_row_major);
}

int main(void) {
    puts("#define H100_OPERATIONS(X) \\");
    FLOAT(float, FLOATS, fmaf(x, x, y));
    FLOAT(compare, INTEGERS, fmaxf(x, y));
    FLOAT(convert, INTEGERS, (float)__float_as_int(x));
    FLOAT(round, SPECIAL, floorf(x));
    FLOAT(divide, SPECIAL, y / x);
    FLOAT(sqrtf, SPECIAL, sqrtf(x));
    FLOAT(rsqrtf, SPECIAL, rsqrtf(x));
    FLOAT(expf, SPECIAL, expf(x));
    FLOAT(exp2f, SPECIAL, exp2f(x));
    FLOAT(logf, SPECIAL, logf(x));
    FLOAT(powf, SPECIAL, powf(x, x));
    FLOAT(sinf, SPECIAL, sinf(x));
    FLOAT(sinpif, SPECIAL, sinpif(x));
    FLOAT(tanhf, SPECIAL, tanhf(x));
    FLOAT(atan2f, SPECIAL, atan2f(x, y));
    FLOAT(erff, SPECIAL, erff(x));
    FLOAT(erfcf, SPECIAL, erfcf(x));
    FLOAT(normcdff, SPECIAL, normcdff(x));
    FLOAT(fmodf, SPECIAL, fmodf(x, y));
    FLOAT(fast_function, SPECIAL, __expf(x));
    FLOAT(fast_sine, SPECIAL, __sinf(x));
    FLOAT(fast_power, SPECIAL, __powf(x, x));
    DOUBLE(double, fma(x, x, y));
    DOUBLE(divide_doubles, y / x);
    DOUBLE(sqrt, sqrt(x));
    DOUBLE(rsqrt, rsqrt(x));
    DOUBLE(exp, exp(x));
    DOUBLE(log, log(x));
    DOUBLE(pow, pow(x, x));
    DOUBLE(sin, sin(x));
    DOUBLE(erfc, erfc(x));
    INTEGER(half, FLOATS, add_halves(x));
    INTEGER(integer, INTEGERS, x ^ y);
    INTEGER(multiply, FLOATS, x * x + y);
    INTEGER(count_bits, SPECIAL, __popc(x));
    // "Again" is by a divisor that does not change. The longs fit in 32 bits, and the large ones do not.
    INTEGER(divide_signed, SPECIAL, (int)y / (int)x);
    INTEGER(divide_signed_again, INTEGERS, (int)x / (int)y);
    INTEGER(divide_unsigned, SPECIAL, y / x);
    INTEGER(divide_unsigned_again, INTEGERS, x / y);
    LONG(divide_longs, (x & 0xffffffff) / y);
    LONG(divide_large, x % y + x);
    INTEGER(shuffle, NO_UNIT, __shfl_xor_sync(0xffffffff, x, 1));
    LONG(multiply_longs, x * y);

    float *out = zeros<float>(16 * 16);
    double busy = ticks_a_turn(512, [&](int turns) { multiply_tiles<<<FULL_GRID, BLOCK>>>(out, turns, 3); });
    double wait = ticks_a_turn(4096, [&](int turns) { multiply_tiles<<<1, WARP>>>(out, turns, 3); });
    printf("    X(mma_sync, TENSOR_CORES, 2.0, %.1f, %.0f)\n", busy / WARPS_A_QUARTER, wait);
    return 0;
}
