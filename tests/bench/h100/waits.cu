// What it costs to start a launch and a block, and how long a warp waits for each kind of memory.
#include "measure.h"

__global__ void nothing(void) {}

__global__ void hold(int ticks) {
    long long start = clock64();
    while (clock64() - start < ticks) continue;
}

__global__ void meet(int turns) {
    for (int turn = 0; turn < turns; turn++) __syncthreads();
}

__global__ void go_round(unsigned *out, int turns) {
    unsigned x = threadIdx.x;
#pragma unroll 1
    for (int turn = 0; turn < turns; turn++) x ^= turn;
    *out = x;
}

// The memory holds zeros, but the compiler cannot know that, so each load must wait for the last.
__global__ void chase(unsigned *memory, int turns, unsigned mask, unsigned step) {
    unsigned at = 0;
    for (int turn = 0; turn < turns; turn++) at = (at + step + memory[at + threadIdx.x]) & mask;
    if (at == 1) *memory = 1;
}

// The same, with a batch of loads on their way together.
enum { BATCH = 16, FAR = 33 * BLOCK };
__global__ void chase_batches(unsigned *memory, int turns) {
    const unsigned *at = memory + threadIdx.x;
    for (int turn = 0; turn < turns; turn++) {
        unsigned sum = 0;
        for (int i = 0; i < BATCH; i++) sum += at[i * FAR];
        at += BATCH * FAR + sum;
    }
    if (*at == 1) *memory = 1;
}

__global__ void chase_shared(unsigned *out, int turns) {
    __shared__ unsigned next[WARP];
    unsigned at = next[threadIdx.x] = threadIdx.x;
    __syncthreads();
    for (int turn = 0; turn < turns; turn++) at = next[at];
    *out = at;
}

int main(void) {
    enum { WORDS = 64 * MIB, MOST_OF_SHARED = 200000, HELD = 1000 };
    enum { STEP_TICKS = 14 };  // the three instructions between one load of `chase` and the next
    unsigned *memory = zeros<unsigned>(WORDS), *out = zeros<unsigned>(1);

    print_constant("LAUNCH_US", microseconds([] { nothing<<<1, WARP>>>(); }));
    print_constant("BLOCK_START_TICKS", SMS * ticks_a_turn(65536, [](int blocks) { nothing<<<blocks, BLOCK>>>(); }));

    // With so much shared memory an SM holds one block, and the next can start only when that has ended.
    CHECK(cudaFuncSetAttribute(hold, cudaFuncAttributeMaxDynamicSharedMemorySize, MOST_OF_SHARED));
    double each = ticks_a_turn(100, [](int waves) { hold<<<SMS * waves, BLOCK, MOST_OF_SHARED>>>(HELD); });
    print_constant("BLOCK_CHANGE_TICKS", each - HELD);

    double one_warp = ticks_a_turn(4096, [](int turns) { meet<<<1, WARP>>>(turns); });
    double warps_32 = ticks_a_turn(4096, [](int turns) { meet<<<1, 32 * WARP>>>(turns); });
    print_constant("BARRIER_TICKS", one_warp);
    print_constant("BARRIER_TICKS_A_WARP", (warps_32 - one_warp) / 31);
    print_constant("LOOP_TICKS", ticks_a_turn(4096, [&](int turns) { go_round<<<1, WARP>>>(out, turns); }));

    auto wait = [&](int turns, unsigned words, unsigned step) {
        return ticks_a_turn(turns, [&](int n) { chase<<<1, BLOCK>>>(memory, n, words - 1, step); }) - STEP_TICKS;
    };
    print_constant("SHARED_WAIT", ticks_a_turn(4096, [&](int turns) { chase_shared<<<1, WARP>>>(out, turns); }));
    print_constant("L1_WAIT", wait(4096, 1024, BLOCK));
    print_constant("L2_WAIT", wait(4096, MIB / 4, BLOCK));
    double alone = wait(1024, WORDS, FAR);
    double batch = ticks_a_turn(200, [&](int turns) { chase_batches<<<1, BLOCK>>>(memory, turns); }) - STEP_TICKS;
    print_constant("MEMORY_WAIT", alone);
    print_constant("NEXT_LOAD_TICKS",
                   (batch - alone) / (BATCH - 1) - 2);  // less the load's own instruction, and the sum's
    return 0;
}
