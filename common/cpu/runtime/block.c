// Runs one block. A thread runs until it ends or has to wait, and then picks the next itself.
// A fiber whose thread has ended takes on the next new one, so a kernel that never waits needs just one.
#include "block.h"

enum { NOBODY = MAX_THREADS, POLLS_PER_TURN = 64 };

__thread struct block cpu_block;
__thread unsigned cpu_meetings;
__thread const char *cpu_own_variables;
__thread size_t cpu_own_variables_size;
static __thread unsigned votes, barrier_result, stacks_used;
static __thread void *worker_stack_pointer;

// Releases the paused lanes that are furthest behind, so that lanes which took different paths meet again.
static bool release_paused(struct warp *warp, struct thread *lanes) {
    if (!warp->paused) return false;
    const struct thread *last = &lanes[__builtin_ctz(warp->paused)];
    FOR_EACH_LANE(lane, warp->paused) {
        ptrdiff_t deeper = lanes[lane].depth - last->depth;
        if (deeper > 0 || (deeper == 0 && lanes[lane].site < last->site)) last = &lanes[lane];
    }
    FOR_EACH_LANE(lane, warp->paused) {
        if (lanes[lane].site == last->site) warp->ready |= 1U << lane;
    }
    FOR_EACH_LANE(lane, warp->ready) lanes[lane].call.result = warp->ready;
    warp->paused &= ~warp->ready;
    return true;
}

static bool release_spinners(void) {
    unsigned any = 0;
    for (unsigned i = 0; i < cpu_block.warp_count; i++) {
        struct warp *warp = &cpu_block.warps[i];
        any |= warp->ready = warp->spinning;
        warp->spinning = 0;
    }
    if (any) PUBLISH(spinners_released);
    if (any && cpu_device_failed()) cpu_abandon_block();  // what they wait for has stopped
    return any;
}

// With nothing else left to run, every live thread is at a barrier or stuck.
static bool release_barrier(void) {
    unsigned any = 0;
    for (unsigned i = 0; i < cpu_block.warp_count; i++) {
        struct warp *warp = &cpu_block.warps[i];
        if (warp->calling) cpu_report_stuck_warp(i);
        any |= warp->ready = warp->live;
    }
    if (any) PUBLISH(barrier);
    cpu_meetings++;
    barrier_result = votes;
    votes = 0;
    return any;
}

// Moves on to a warp with a ready lane, if there can be one. A warp runs for as long as it can.
static __attribute__((noinline)) bool find_ready_warp(void) {
    for (;;) {
        unsigned index = cpu_block.current_warp;
        struct warp *warp = &cpu_block.warps[index];
        if (warp->ready) return true;
        PUBLISH(warp_stops);
        warp->ready = warp->yielding;
        warp->yielding = 0;
        if (warp->ready) return true;
        if (warp->calling && cpu_complete_warp_calls(index)) return true;
        if (release_paused(warp, &cpu_block.threads[(size_t)index * WARP])) return true;
        if (++cpu_block.current_warp < cpu_block.warp_count) continue;
        cpu_block.current_warp = 0;
        if (!release_spinners() && !release_barrier()) return false;
    }
}

static inline unsigned choose_thread(void) {
    PUBLISH(thread_stops);
    if (!cpu_block.warps[cpu_block.current_warp].ready && !find_ready_warp()) return NOBODY;
    unsigned *ready = &cpu_block.warps[cpu_block.current_warp].ready;
    unsigned chosen = cpu_block.current_warp * WARP + __builtin_ctz(*ready);
    *ready &= *ready - 1;
    cpu_block.current = chosen;
    threadIdx = cpu_block.threads[chosen].index;
    return chosen;
}

void cpu_abandon_block(void) {
    void *unused;
    cpu_switch_fiber(&unused, worker_stack_pointer);
    __builtin_unreachable();
}

static void fiber_main(void) {
    cuda_cpu_thread *run_thread = cpu_block.launch->run_thread;
    const struct cuda_cpu_kernel *described = cpu_block.launch->kernel;
    const void *kernel =
        described->untraced_code && cpu_block.fate == BLOCK_RUNS ? described->untraced_code : described->code;
    void *arguments = cpu_block.launch->arguments;
    struct thread *threads = cpu_block.threads;
    unsigned thread = cpu_block.current;
    do {
        run_thread(kernel, arguments);
        threads[thread].stack_pointer = NULL;
        cpu_block.warps[thread / WARP].live &= ~lane_bit(thread);
        thread = choose_thread();
        if (thread == NOBODY) cpu_abandon_block();
    } while (!threads[thread].stack_pointer);

    void *unused;
    cpu_block.stack_top = threads[thread].stack_top;
    cpu_switch_fiber(&unused, threads[thread].stack_pointer);
}

static void *start_fiber(void) {
    cpu_block.stack_top = cpu_fiber_stack(stacks_used++);
    return cpu_new_fiber(cpu_block.stack_top, fiber_main);
}

void cpu_wait_at(const char *site) {
    struct thread *self = &cpu_block.threads[cpu_block.current];
    self->site = site;
    self->stack_top = cpu_block.stack_top;
    self->stack_pointer = self;  // anything but null, until the switch sets it
    const struct thread *next = &cpu_block.threads[choose_thread()];
    if (next == self) return;
    cpu_block.stack_top = next->stack_top;
    cpu_switch_fiber(&self->stack_pointer, next->stack_pointer ? next->stack_pointer : start_fiber());
}

void cpu_enter_launch(const struct launch *launch) {
    if (!cpu_block.threads) {
        cpu_block.threads = cpu_allocate(MAX_THREADS * sizeof(struct thread));
        cpu_own_variables = cpu_thread_locals(&cpu_own_variables_size);
    }
    for (unsigned thread = 0; thread < launch->threads; thread++) {
        cpu_block.threads[thread] = (struct thread){.index = unflatten(thread, launch->block)};
    }
    gridDim = launch->grid;
    blockDim = launch->block;
    cpu_block.warp_count = round_up(launch->threads, WARP) / WARP;
    cpu_prepare_shared(launch->dynamic_shared);
    cpu_block.serial++;
    cpu_block.launch = launch;
    PUBLISH(launch_begins);
}

void cpu_leave_launch(void) {
    cpu_block.launch = NULL;
    cpu_block.fate = BLOCK_RUNS;
    blockDim.x = 0;
}

void cpu_run_block(uint64_t index) {
    cpu_block.index = index;
    cpu_block.fate = BLOCK_RUNS;
    PUBLISH(fate_asked, &cpu_block.fate);
    if (cpu_block.fate == BLOCK_IS_SKIPPED) return;
    cpu_block.serial++;
    blockIdx = unflatten(index, gridDim);
    for (unsigned i = 0; i < cpu_block.warp_count; i++) {
        cpu_block.warps[i] = (struct warp){.live = lanes_in_warp(i), .ready = lanes_in_warp(i)};
    }
    cpu_block.current_warp = stacks_used = votes = 0;
    PUBLISH(block_begins);
    choose_thread();
    cpu_switch_fiber(&worker_stack_pointer, start_fiber());
}

unsigned cpu_threads_ended(void) {
    unsigned live = 0;
    for (unsigned i = 0; i < cpu_block.warp_count; i++) live += __builtin_popcount(cpu_block.warps[i].live);
    return cpu_block.launch->threads - live;
}

void cpu_require_kernel(const char *site) {
    if (in_kernel()) return;
    cpu_report(site, "device function called on the host", "Only a kernel, or a function that it calls, may use this.");
    cpu_stop_program();
}

int cuda_cpu_barrier(int vote) {
    if (!in_kernel()) cpu_require_kernel(CALL_SITE);
    votes += vote;
    cpu_block.threads[cpu_block.current].frame = __builtin_frame_address(0);
    cpu_wait_at(CALL_SITE);
    return (int)barrier_result;
}

void cpu_pause_at(const char *site, const void *frame) {
    cpu_block.threads[cpu_block.current].depth = cpu_block.stack_top - (const char *)frame;
    cpu_block.warps[cpu_block.current_warp].paused |= lane_bit(cpu_block.current);
    cpu_wait_at(site);
}

void cpu_yield_to_warp(void) {
    cpu_block.warps[cpu_block.current_warp].yielding |= lane_bit(cpu_block.current);
    cpu_wait_at(cpu_block.threads[cpu_block.current].site);
}

unsigned cuda_cpu_active_mask(void) {
    cpu_require_kernel(CALL_SITE);
    cpu_pause_at(CALL_SITE, CALLER_FRAME);
    return cpu_block.threads[cpu_block.current].call.result;
}

void cpu_poll_at(const char *site, const void *frame) {
    if (!in_kernel() || ++cpu_block.threads[cpu_block.current].polls % POLLS_PER_TURN != 0) return;
    PUBLISH(thread_spins, frame);
    cpu_block.warps[cpu_block.current_warp].spinning |= lane_bit(cpu_block.current);
    cpu_wait_at(site);
}

void cuda_cpu_poll(void) { cpu_poll_at(CALL_SITE, CALLER_FRAME); }

void cuda_cpu_fence(bool whole_device) {
    if (whole_device) __atomic_thread_fence(__ATOMIC_SEQ_CST);
    PUBLISH(fence, whole_device);
}
