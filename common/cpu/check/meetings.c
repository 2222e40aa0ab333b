// Dates the blocks of a launch, and the barriers and warp functions at which their threads meet.
#include "check.h"

struct meetings cpu_met;
static LIST(uint32_t) block_starts;

void cpu_meetings_begin_launch(void) { block_starts.count = 0; }

// Times left over from earlier blocks lie before this one's start, so they order nothing and need no clearing.
void cpu_meetings_begin_block(void) {
    cpu_met.block_start = cpu_met.barrier = cpu_tick();
    APPEND(block_starts, cpu_met.block_start);
}

uint64_t cpu_block_at(uint32_t time) {
    return last_started(block_starts.items, sizeof *block_starts.items, block_starts.count, time);
}

void cpu_pass_barrier(void) {
    cpu_met.barrier = cpu_tick();
    cpu_pool_knowledge(0, cpu_block.launch->threads, ~0U);
}

void cpu_pass_warp_call(unsigned warp, unsigned group, bool orders_memory) {
    unsigned first = warp * WARP;
    cpu_pool_knowledge(first, WARP, group);
    if (!orders_memory) return;
    uint32_t now = cpu_tick();
    if (group == lanes_in_warp(warp)) {
        cpu_met.whole_warp[warp] = now;
        return;
    }
    uint32_t heard[WARP] = {0};
    FOR_EACH_LANE(lane, group) {
        for (unsigned other = 0; other < WARP; other++)
            heard[other] = larger(heard[other], cpu_met.lanes[first + lane][other]);
        heard[lane] = now;
    }
    FOR_EACH_LANE(lane, group) memcpy(cpu_met.lanes[first + lane], heard, sizeof heard);
}
