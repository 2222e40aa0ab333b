// How long atomics on one address queue for each other.
#include "scatter.h"

template <class T>
__global__ void add_to_one(T *total, int turns) {
    for (int turn = 0; turn < turns && threadIdx.x % WARP == 0; turn++) atomicAdd(total, (T)turn);
}

__global__ void swap_until_done(unsigned *word) {
    unsigned guess, found = *word;
    do {
        guess = found;
        found = atomicCAS(word, guess, guess * 3 + 1);
    } while (found != guess);
}

// Shared memory has no instruction for these, so nvcc makes each a loop that tries until it succeeds.
__global__ void add_shared(float *out, int turns, unsigned bins) {
    __shared__ float sums[BLOCK];
    sums[threadIdx.x] = 0;
    __syncthreads();
    for (int turn = 0; turn < turns; turn++) atomicAdd(&sums[threadIdx.x % bins], (float)threadIdx.x);
    __syncthreads();
    out[threadIdx.x] = sums[threadIdx.x];
}

int main(void) {
    float *x = zeros<float>(BLOCK);
    unsigned *word = zeros<unsigned>(1);
    double warps = SMS * WARPS_AN_SM;
    print_constant("ATOMIC_TICKS",
                   ticks_a_turn(8, [&](int turns) { add_to_one<<<FULL_GRID, BLOCK>>>(word, turns); }) / warps);
    print_constant("REAL_ATOMIC_TICKS",
                   ticks_a_turn(8, [&](int turns) { add_to_one<<<FULL_GRID, BLOCK>>>(x, turns); }) / warps);
    print_constant("SWAP_TICKS", ticks_a_turn(SMS, [&](int blocks) { swap_until_done<<<blocks, 1>>>(word); }));

    auto shared = [&](unsigned bins) {
        return ticks_a_turn(8, [&](int turns) { add_shared<<<FULL_GRID, BLOCK>>>(x, turns, bins); }) / WARPS_AN_SM;
    };
    double apart = shared(BLOCK);
    print_constant("SHARED_SWAP_TICKS", apart);
    print_constant("SHARED_RETRY_TICKS", (shared(1) - WARP * apart) / (WARP - 1));
    return 0;
}
