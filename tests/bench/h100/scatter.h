// A kernel whose warps go to random places.
#pragma once
#include "measure.h"

enum { WARPS_AN_SM = FULL_GRID * BLOCK / WARP / SMS };
enum Access { READ, WRITE, ADD };

// Each `group` of neighbouring lanes takes neighbouring floats, somewhere among the first mask + 1.
template <Access ACCESS>
__global__ void scatter(float *x, int turns, unsigned mask, unsigned group) {
    unsigned number = thread_number() / group, member = threadIdx.x % group;
    float sum = 0;
#pragma unroll 8
    for (int turn = 0; turn < turns; turn++) {
        float *at = &x[(scramble(number + turn * 1000003U) * group & mask) + member];
        if (ACCESS == READ) sum += __ldcg(at);  // which goes past L1
        if (ACCESS == WRITE) *at = 1;
        if (ACCESS == ADD) atomicAdd(at, 1.0f);
    }
    if (sum == -1) *x = sum;
}

// What one warp's access costs its SM, when every SM is full.
template <Access ACCESS>
static double ticks_a_request(float *x, size_t bytes, unsigned group) {
    unsigned mask = (unsigned)(bytes / sizeof(float) - 1);
    return ticks_a_turn(64, [&](int turns) { scatter<ACCESS><<<FULL_GRID, BLOCK>>>(x, turns, mask, group); }) /
           WARPS_AN_SM;
}
