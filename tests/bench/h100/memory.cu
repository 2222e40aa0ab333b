// How fast the GPU's memory and its link to the host are, and how well waiting overlaps with work.
#include <math.h>

#include "scatter.h"

template <int ROUNDS>
__global__ void copy(float4 *to, const float4 *from, float k) {
    float4 v = from[thread_number()];
#pragma unroll
    for (int i = 0; i < ROUNDS; i++) v = make_float4(v.x * v.y + k, v.y * v.z + k, v.z * v.w + k, v.w * v.x + k);
    to[thread_number()] = v;
}

// Each thread has one load on its way at a time. The memory holds zeros, but the compiler cannot know that.
template <bool STORES>
__global__ void take_turns(float *to, const float *from, int turns) {
    unsigned at = thread_number();
    for (int turn = 0; turn < turns; turn++) {
        float value = from[at];
        if (STORES || value == 1) to[at] = value;
        at += gridDim.x * blockDim.x + __float_as_uint(value);
    }
}

// The p for which both^p = x^p + y^p.
static double overlap(double x, double y, double both) {
    double p = 1;
    while (p < 16 && pow(x / both, p) + pow(y / both, p) > 1) p += 0.01;
    return p;
}

// A grid of 8 blocks shows the wait alone. With the SMs half full, the memory is about half busy.
template <bool STORES>
static double overlap_of_waits(float *to, const float *from, double us_a_byte) {
    auto turn = [&](int blocks) {
        return ticks_a_turn(256, [&](int turns) { take_turns<STORES><<<blocks, BLOCK>>>(to, from, turns); });
    };
    return overlap(turn(8), FULL_GRID / 2.0 * BLOCK * sizeof(float) * us_a_byte * TICKS_PER_US, turn(FULL_GRID / 2));
}

// This one depends on the host too, and on what else it is doing, so the best of several counts.
static void measure_link(float *device) {
    enum { BYTES = 64 * MIB };
    char *host;
    double best = INFINITY;
    for (int tries = 0; tries < 5; tries++) {
        CHECK(cudaMallocHost(&host, BYTES));
        best = fmin(best, microseconds([&] { CHECK(cudaMemcpyAsync(device, host, BYTES, cudaMemcpyDefault)); }));
        CHECK(cudaFreeHost(host));
    }
    print_constant("LINK_BYTES_A_US", BYTES / best);

    // A copy into the host's ordinary memory returns only when it is done, however little it moves.
    double answer;
    print_constant("ROUND_TRIP_US",
                   microseconds([&] { CHECK(cudaMemcpy(&answer, device, sizeof answer, cudaMemcpyDefault)); }));
}

int main(void) {
    enum { BYTES = 256 * MIB, BLOCKS = BYTES / sizeof(float4) / BLOCK, ROUNDS = 88 };
    float *x = zeros<float>(256 * MIB);
    float4 *from = (float4 *)x, *to = from + 2 * BYTES / sizeof(float4);

    auto copy_blocks = [&](int blocks) { copy<0><<<blocks, BLOCK>>>(to, from, 1); };
    double reading =
        ticks_a_turn(BLOCKS, [&](int blocks) { read_all<<<blocks, BLOCK>>>((int4 *)x); }) * BLOCKS / TICKS_PER_US;
    double copying = ticks_a_turn(BLOCKS, copy_blocks) * BLOCKS / TICKS_PER_US;
    print_constant("READ_BYTES_A_US", BYTES / reading);
    print_constant("WRITE_BYTES_A_US", BYTES / (copying - reading));

    // A copy ends sooner than those rates allow, since the last of what it wrote is still in L2.
    double launch = microseconds([&] { copy_blocks(1); }), whole = microseconds([&] { copy_blocks(BLOCKS); });
    print_constant("UNWRITTEN_MB", (copying + launch - whole) / (copying - reading) * BYTES / 1e6);

    double lines_a_request = WARP * SMS * TICKS_PER_US;
    print_constant("READ_LINES_A_US", lines_a_request / ticks_a_request<READ>(x, 1024 * MIB, 1));
    print_constant("WRITE_LINES_A_US", lines_a_request / 8 / ticks_a_request<WRITE>(x, 1024 * MIB, 8));

    // A kernel that would take as long for its arithmetic alone as for its memory alone.
    double computing = (microseconds([&] { copy<4 * ROUNDS><<<BLOCKS, BLOCK>>>(to, from, 1); }) - launch) / 4;
    double both = microseconds([&] { copy<ROUNDS><<<BLOCKS, BLOCK>>>(to, from, 1); }) - launch;
    print_constant("WORK_OVERLAP", overlap(computing, whole - launch, both));

    CHECK(cudaMemset(x, 0, 2 * BYTES));
    double only_loads = overlap_of_waits<false>((float *)to, x, reading / BYTES);
    print_constant("WAIT_OVERLAP", (only_loads + overlap_of_waits<true>((float *)to, x, copying / BYTES)) / 2);

    measure_link(x);
    return 0;
}
