// Follows a launch's threads, and checks the places where they meet: barriers, warp functions and spin loops.
#include "check.h"

// A block is hung once this many rounds of spinning have changed neither memory nor any thread's variables.
enum { IDLE_ROUNDS = 4 };

static unsigned reached_end[MAX_WARPS];  // lanes that ran off the kernel's end, and did not `return`
static uint64_t state_when_spinning[MAX_THREADS];
static unsigned idle_rounds;

void cpu_note_kernel_end(void) { reached_end[cpu_block.current / WARP] |= lane_bit(cpu_block.current); }

void cpu_threads_begin_block(void) {
    memset(reached_end, 0, sizeof reached_end);
    idle_rounds = 0;
}

// Whether to go on and word a finding. If so, it is `thread` that cpu_thread_name names.
static bool is_news(struct suspicion finding, unsigned thread) {
    if (cpu_is_repeat(finding)) return false;
    cpu_block.current = thread;
    return true;
}

static void report_absent_thread(unsigned waiter, unsigned absent) {
    const char *site = cpu_block.threads[waiter].site;
    uint3 index = cpu_block.threads[absent].index;
    bool returned = !(reached_end[absent / WARP] & lane_bit(absent));
    struct suspicion finding = {returned ? "barrier after an early return" : "divergent barrier", site, NULL,
                                .severity = returned ? WARNING : ERROR};
    if (!is_news(finding, waiter)) return;
    cpu_add_finding(finding, "%s waits here, and thread (%u,%u,%u) %s.\n%s", cpu_thread_name(), index.x, index.y,
                    index.z, returned ? "has returned" : "ends without coming here",
                    returned
                        ? "Current GPUs allow that, but the thread does no share of the block's work. It is safer to "
                          "guard its accesses instead."
                        : "Move the barrier out of the branch or loop, so that every thread of the block reaches it.");
}

// Two threads are at the same barrier only if they came to it through the same calls.
static void compare_paths(unsigned waiter, unsigned other) {
    const struct thread *elsewhere = &cpu_block.threads[other];
    void *const *frame = cpu_block.threads[waiter].frame, *const *other_frame = elsewhere->frame;
    while (frame[1] == other_frame[1]) {
        if (!cpu_is_device_code(frame[1])) return;
        frame = frame[0];
        other_frame = other_frame[0];
    }
    const char *site = (char *)frame[1] - 1, *other_site = (char *)other_frame[1] - 1;
    struct suspicion finding = {"divergent barrier", site, other_site, .severity = ERROR};
    if (!is_news(finding, waiter)) return;
    cpu_add_finding(
        finding,
        "%s waits at a barrier from here, while thread (%u,%u,%u) waits at one from %s.\n"
        "Move the barrier out of the branch or loop, so that every thread of the block reaches the same one.",
        cpu_thread_name(), elsewhere->index.x, elsewhere->index.y, elsewhere->index.z, cpu_place(other_site));
}

void cpu_check_barrier(void) {
    unsigned first_warp = 0;
    while (!cpu_block.warps[first_warp].live) first_warp++;
    unsigned waiter = first_warp * WARP + __builtin_ctz(cpu_block.warps[first_warp].live);
    for (unsigned warp = 0; warp < cpu_block.warp_count; warp++) {
        unsigned live = cpu_block.warps[warp].live;
        unsigned gone = reached_end[warp] ? reached_end[warp] : lanes_in_warp(warp) & ~live;
        if (gone) report_absent_thread(waiter, warp * WARP + __builtin_ctz(gone));
        FOR_EACH_LANE(lane, live) compare_paths(waiter, warp * WARP + lane);
    }
}

static void report_mask(unsigned thread, enum severity severity, unsigned other_lane, const char *problem) {
    const struct thread *caller = &cpu_block.threads[thread];
    struct suspicion finding = {"bad warp mask", caller->site, NULL, .severity = severity};
    if (!is_news(finding, thread)) return;
    cpu_add_finding(finding,
                    "%s gives the mask 0x%08x, and lane %u %s.\n"
                    "Let the whole warp make the call, with a neutral value in idle lanes, or get the mask from "
                    "__ballot_sync before the branch.",
                    cpu_thread_name(), caller->call.mask, other_lane, problem);
}

// Shifting up or down past the edge of the mask is common, and harmless while the value goes unused.
static void check_sources(unsigned warp, unsigned group) {
    unsigned first = warp * WARP;
    unsigned served = 0;
    unsigned stray = WARP;
    FOR_EACH_LANE(lane, group) {
        const struct warp_call *call = &cpu_block.threads[first + lane].call;
        unsigned source = cpu_source_lane(call, lane);
        if (group >> source & 1) {
            served++;
        } else if ((call->mask & lanes_in_warp(warp)) >> source & 1) {
            report_mask(first + lane, ERROR, source, "has ended, so the shuffle reads an undefined value from it");
        } else if (call->function == CUDA_CPU_SHUFFLE || call->function == CUDA_CPU_SHUFFLE_XOR) {
            report_mask(first + lane, ERROR, source, "takes no part, so the shuffle reads an undefined value from it");
        } else if (stray == WARP) {
            stray = lane;
        }
    }
    if (served < (unsigned)__builtin_popcount(group)) cpu_note_garbage_in(warp);
    if (!served && stray != WARP && (group & (group - 1))) {
        report_mask(first + stray, ERROR, cpu_source_lane(&cpu_block.threads[first + stray].call, stray),
                    "takes no part, so the shuffle reads an undefined value from it");
    }
}

void cpu_check_warp_call(unsigned warp, unsigned group) {
    unsigned leader = warp * WARP + __builtin_ctz(group);
    const struct warp_call *call = &cpu_block.threads[leader].call;
    unsigned skipped = call->mask & reached_end[warp];
    if (skipped)
        report_mask(leader, is_shuffle(call) ? ERROR : WARNING, __builtin_ctz(skipped),
                    "is in it but never makes this call");
    if (!skipped && is_shuffle(call) && group != ~0U) check_sources(warp, group);
    cpu_pass_warp_call(warp, group, call->function >= CUDA_CPU_SYNCWARP);
}

void cpu_note_progress(void) { idle_rounds = 0; }

// Unoptimised code keeps every variable on the stack, so a thread whose stack repeats is going round in circles.
void cpu_note_spin(const void *frame) {
    uint64_t state = 0;
    for (const uint64_t *word = frame; word < (const uint64_t *)cpu_block.stack_top; word++) {
        state = ((state << 5 | state >> 59) ^ *word) * 0x9e3779b97f4a7c15U;
    }
    if (state != state_when_spinning[cpu_block.current]) idle_rounds = 0;
    state_when_spinning[cpu_block.current] = state;
}

void cpu_check_spinners(void) {
    if (++idle_rounds <= IDLE_ROUNDS) return;
    unsigned warp = 0;
    while (!cpu_block.warps[warp].ready) warp++;
    cpu_block.current = warp * WARP + __builtin_ctz(cpu_block.warps[warp].ready);
    cpu_fault(
        cudaErrorLaunchTimeout, cpu_block.threads[cpu_block.current].site, "the kernel can never finish",
        "%s waits for memory to change, and no running thread will change it.\n"
        "Release each lock on every path. Do not wait for a later block, which need not start before this one ends.",
        cpu_thread_name());
}
