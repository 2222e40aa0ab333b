// Shuffles, votes and the other warp functions. Each completes once every live lane in its mask has called it.
#include "block.h"

// What a lane reads from one that is not taking part. CUDA leaves that undefined and a GPU tends to give 0;
// a checking build gives a NaN or a huge number, so that a program which uses the value does not pass by luck.
static uint64_t undefined_value(void) { return cpu_accesses_are_watched ? 0x7ff8dead7fc0deadU : 0; }

unsigned cpu_source_lane(const struct warp_call *call, unsigned lane) {
    unsigned first = lane & -call->width;
    unsigned last = first + call->width - 1;
    unsigned operand = call->operand % WARP;
    switch (call->function) {
    case CUDA_CPU_SHUFFLE: return first + operand % call->width;
    case CUDA_CPU_SHUFFLE_UP: return lane >= first + operand ? lane - operand : lane;
    case CUDA_CPU_SHUFFLE_DOWN: return lane + operand <= last ? lane + operand : lane;
    default: return (lane ^ operand) <= last ? lane ^ operand : lane;
    }
}

static void shuffle(struct thread *lanes, unsigned group) {
    FOR_EACH_LANE(lane, group) {
        unsigned source = cpu_source_lane(&lanes[lane].call, lane);
        lanes[lane].call.result = group >> source & 1 ? lanes[source].call.value : undefined_value();
    }
}

static unsigned lanes_with(const struct thread *lanes, unsigned group, uint64_t value) {
    unsigned found = 0;
    FOR_EACH_LANE(lane, group) found |= (unsigned)(lanes[lane].call.value == value) << lane;
    return found;
}

static int64_t combine(enum cuda_cpu_warp_function function, int64_t x, int64_t y) {
    switch (function) {
    case CUDA_CPU_REDUCE_ADD: return x + y;
    case CUDA_CPU_REDUCE_MIN: return x < y ? x : y;
    case CUDA_CPU_REDUCE_MAX: return x > y ? x : y;
    case CUDA_CPU_REDUCE_AND: return x & y;
    case CUDA_CPU_REDUCE_OR: return x | y;
    default: return x ^ y;
    }
}

// The result of a function that gives every lane the same one.
static uint64_t common_result(const struct thread *lanes, unsigned group, const struct warp_call *first) {
    switch (first->function) {
    case CUDA_CPU_BALLOT: return lanes_with(lanes, group, 1);
    case CUDA_CPU_MATCH_ALL: return lanes_with(lanes, group, first->value) == group ? group : 0;
    default: {
        int64_t result = (int64_t)first->value;
        FOR_EACH_LANE(lane, group & (group - 1))
        result = combine(first->function, result, (int64_t)lanes[lane].call.value);
        return result;
    }
    }
}

static void complete(struct thread *lanes, unsigned group) {
    const struct warp_call *first = &lanes[__builtin_ctz(group)].call;
    if (is_shuffle(first)) {
        shuffle(lanes, group);
    } else if (first->function == CUDA_CPU_MATCH_ANY) {
        FOR_EACH_LANE(lane, group) lanes[lane].call.result = lanes_with(lanes, group, lanes[lane].call.value);
    } else if (first->function >= CUDA_CPU_MATRIX_ACCESS) {
        cpu_complete_matrix_call(lanes, group);
    } else if (first->function != CUDA_CPU_SYNCWARP) {
        uint64_t result = common_result(lanes, group, first);
        FOR_EACH_LANE(lane, group) lanes[lane].call.result = result;
    }
}

// The lanes that `leader` waits for and that have not made the same call.
static unsigned absentees(const struct warp *warp, const struct thread *lanes, unsigned leader) {
    const struct warp_call *call = &lanes[leader].call;
    unsigned absent = call->mask & warp->live & ~warp->calling;
    FOR_EACH_LANE(lane, call->mask & warp->calling) {
        if (lanes[lane].call.mask != call->mask || lanes[lane].call.function != call->function) absent |= 1U << lane;
    }
    return absent;
}

bool cpu_complete_warp_calls(unsigned index) {
    struct warp *warp = &cpu_block.warps[index];
    struct thread *lanes = &cpu_block.threads[(size_t)index * WARP];
    for (unsigned untried = warp->calling; untried; untried &= warp->calling) {
        unsigned leader = __builtin_ctz(untried);
        untried &= untried - 1;
        if (absentees(warp, lanes, leader)) continue;
        unsigned group = lanes[leader].call.mask & warp->live;
        PUBLISH(warp_call, index, group);
        cpu_meetings++;
        complete(lanes, group);
        warp->calling &= ~group;
        warp->ready |= group;
    }
    return warp->ready != 0;
}

void cpu_report_stuck_warp(unsigned index) {
    const struct warp *warp = &cpu_block.warps[index];
    const struct thread *lanes = &cpu_block.threads[(size_t)index * WARP];
    unsigned leader = __builtin_ctz(warp->calling);
    unsigned absent = __builtin_ctz(absentees(warp, lanes, leader));
    cpu_block.current = index * WARP + leader;
    cpu_fault(cudaErrorLaunchFailure, lanes[leader].site, "bad warp mask: the kernel can never finish",
              "%s waits for every lane in the mask 0x%08x, but lane %u waits at %s instead.\n"
              "Have all the lanes in the mask make the same call with the same mask, or get the mask from "
              "__ballot_sync before the branch.",
              cpu_thread_name(), lanes[leader].call.mask, absent, cpu_place(lanes[absent].site));
}

uint64_t cpu_warp_call_at(const char *site, struct warp_call call) {
    if (!in_kernel()) cpu_require_kernel(site);
    if (!(call.mask & lane_bit(cpu_block.current))) {
        cpu_fault(cudaErrorIllegalInstruction, site, "bad warp mask",
                  "%s is lane %u, which the mask 0x%08x leaves out.\n"
                  "The mask has one bit for each lane that makes the call: 0xffffffff for a whole warp.",
                  cpu_thread_name(), cpu_block.current % WARP, call.mask);
    }
    struct thread *self = &cpu_block.threads[cpu_block.current];
    self->call = call;
    cpu_block.warps[cpu_block.current_warp].calling |= lane_bit(cpu_block.current);
    cpu_wait_at(site);
    return self->call.result;
}

uint64_t cuda_cpu_warp(enum cuda_cpu_warp_function function, unsigned mask, uint64_t value, unsigned operand,
                       int width) {
    if (width < 1 || width > WARP || (width & (width - 1))) {
        cpu_require_kernel(CALL_SITE);
        cpu_fault(cudaErrorIllegalInstruction, CALL_SITE, "bad shuffle width",
                  "%s gives a width of %d.\nUse a power of two, up to 32.", cpu_thread_name(), width);
    }
    return cpu_warp_call_at(CALL_SITE, (struct warp_call){function, mask, operand, width, value, 0});
}

void cuda_cpu_syncwarp(unsigned mask) {
    cpu_warp_call_at(CALL_SITE, (struct warp_call){.function = CUDA_CPU_SYNCWARP, .mask = mask});
}
