// How fast L1, the constant cache and L2 serve a full SM, in ticks, and how much L2 holds.
#include "scatter.h"

enum { BATCH = 8, PITCH = 33 };

// Every lane has a line and a bank to itself, so only the looking up of lines takes time.
__global__ void read_lines(const float *x, float *out, int turns, int nought) {
    float sum = 0;
    x += threadIdx.x % WARP * PITCH;
    for (int turn = 0; turn < turns; turn++, x += nought) {
        for (int i = 0; i < BATCH; i++) sum += x[i * WARP * PITCH];
    }
    if (sum == 1) *out = sum;
}

__constant__ float table[BLOCK];

__global__ void read_table(float *out, int turns) {
    float sum = 0;
    for (int turn = 0; turn < turns; turn++) sum += table[(threadIdx.x + turn) % BLOCK];
    if (sum == 1) *out = sum;
}

int main(void) {
    float *x = zeros<float>(256 * MIB);
    double lines = ticks_a_turn(64, [&](int turns) { read_lines<<<FULL_GRID, BLOCK>>>(x, x, turns, 0); });
    print_constant("L1_LINE_TICKS", lines / (WARPS_AN_SM * BATCH * WARP));
    double addresses = ticks_a_turn(256, [&](int turns) { read_table<<<FULL_GRID, BLOCK>>>(x, turns); });
    print_constant("CONSTANT_TICKS", addresses / (WARPS_AN_SM * WARP));

    print_constant("L2_READ_SECTOR_TICKS", ticks_a_request<READ>(x, 4 * MIB, WARP) / 4);
    print_constant("L2_READ_LINE_TICKS", ticks_a_request<READ>(x, 4 * MIB, 1) / WARP);
    print_constant("L2_WRITE_SECTOR_TICKS", ticks_a_request<WRITE>(x, 4 * MIB, WARP) / 4);
    print_constant("L2_WRITE_LINE_TICKS", ticks_a_request<WRITE>(x, 4 * MIB, 1) / WARP);
    print_constant("L2_ATOMIC_TICKS", ticks_a_request<ADD>(x, 4 * MIB, 1) / WARP);

    // A few SMs cannot use all of L2's speed, only as much as their own links carry.
    double few = ticks_a_turn(128, [&](int turns) { scatter<READ><<<16, 32 * WARP>>>(x, turns, MIB - 1, 1); }) / 32;
    print_constant("L2_ALONE", few / ticks_a_request<READ>(x, 4 * MIB, 1));

    // Nearly every read in 1 GiB misses. In 128 MiB, the share that does not is the share that L2 holds.
    double missing = ticks_a_request<READ>(x, 128 * MIB, 1) / ticks_a_request<READ>(x, 1024 * MIB, 1);
    print_constant("L2_HOLDS_MB", (1 - missing) / (1 / 128.0 - missing / 1024) * MIB / 1e6);
    return 0;
}
