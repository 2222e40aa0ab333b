// The limit of latency: how long a block would take if it had the GPU to itself, and so how long the launch takes if an SM
// can wait for only so many blocks at once.
//
// nvcc starts each instruction as soon as its inputs are ready, so loads that do not depend on each other wait together.
// But nothing moves up past the end of a loop's turn, a barrier or a test that it depends on, and no load past a store.
#include "estimate.h"

enum { LOADS_AT_ONCE = 16 };  // that a thread has registers for

struct clock {
    double floor;         // before which nothing starts
    double latest;        // start so far
    double slots;         // since the floor last rose
    double stored;        // when the last store to global memory had its data
    double loads[LOADS_AT_ONCE];
    size_t load_count;
    double elapsed;       // since the last barrier, with each stretch counted as many times as it stands for
    const struct instruction *awaited;  // the load that the latest start waited for, if any
};

struct timing {
    double ready;
    const struct instruction *load;  // that it came from
};

static LIST(double) phases;  // from barrier to barrier, in the block's slowest warp

// The first wave of blocks finds nothing in L2.
static double wait_for(const struct model *model, const struct instruction *access) {
    if (!is_global(access->step)) return access->is_operand ? 0 : SHARED_WAIT + access->passes - 1;
    if (access->level == IN_L1) return L1_WAIT + access->passes - 1;
    double share = access->level == IN_L2 ? 0 : fmin(1, cpu_share_from_memory(access->step));
    if (access->level == FIRST_USE && !model->fills_gpu) share = fmax(share, model->resident / model->blocks_an_sm);
    return L2_WAIT + (1 - pow(1 - share, access->lines)) * (MEMORY_WAIT - L2_WAIT) + access->passes + access->lines - 2;
}

static void catch_up(struct model *model, double weight, struct clock *clock, const struct instruction *at, double extra) {
    double waited = fmax(clock->latest - clock->floor, 0), advance = waited + clock->slots + extra;
    double times = (clock->awaited ? clock->awaited : at)->times;
    clock->elapsed += times * waited + at->times * (clock->slots + extra);
    if (clock->awaited) cpu_blame(model, LATENCY, WAITING_FOR_LOADS, clock->awaited->op, weight * times * waited);
    cpu_blame(model, LATENCY, PLAIN_WORK, at->op, weight * at->times * (advance - (clock->awaited ? waited : 0)));
    clock->floor += advance;
    clock->slots = 0;
    clock->awaited = NULL;
}

static void end_phase(struct clock *clock, size_t phase) {
    if (phase == phases.count) APPEND(phases, 0);
    phases.items[phase] = fmax(phases.items[phase], clock->elapsed);
    clock->elapsed = 0;
}

static struct timing start_of(const struct instruction *instruction, const struct timing *timings, double floor) {
    struct timing start = {floor};
    for (size_t i = 0; i < COUNT_OF(instruction->in); i++) {
        if (timings[instruction->in[i]].ready > start.ready) start = timings[instruction->in[i]];
    }
    return start;
}

static struct timing time_access(const struct model *model, struct clock *clock, const struct instruction *access, struct timing *start) {
    const struct step *step = access->step;
    if (!is_global(step) || step->kind == WRITE) return (struct timing){start->ready + wait_for(model, access), start->load};
    double *oldest = &clock->loads[clock->load_count++ % LOADS_AT_ONCE];
    bool passes_stores = model->sample.launch->kernel->traits & CUDA_CPU_HAS_RESTRICT && step->kind == READ;
    if (step->kind == READ) start->ready = fmax(start->ready, fmax(*oldest, passes_stores ? 0 : clock->stored));
    *oldest = step->kind == READ ? start->ready + wait_for(model, access) : 0;
    return (struct timing){start->ready + wait_for(model, access), access};
}

static void time_warp(struct model *model, double weight, const struct traced_warp *warp) {
    struct timing *timings = cpu_allocate(warp->instructions.count * sizeof *timings);
    struct clock clock = {0};
    size_t phase = 0;
    double test_ready = 0;
    FOR_EACH(instruction, warp->instructions) {
        enum gpu_operation operation = instruction->operation;
        struct cost cost = cpu_cost_of(operation);
        struct timing start = start_of(instruction, timings, fmax(clock.floor, test_ready));
        struct timing *end = &timings[instruction - warp->instructions.items];
        *end = operation == OP_access ? time_access(model, &clock, instruction, &start)
                                      : (struct timing){start.ready + fmax(0, cost.wait - cost.slots), start.load};
        if (operation == OP_nothing) continue;
        if (start.ready > clock.latest) clock.latest = start.ready, clock.awaited = start.load ? start.load : clock.awaited;
        clock.slots += fmax(cost.slots, instruction->passes);
        if (operation == OP_stored || (instruction->step && instruction->step->kind == ATOMIC)) clock.stored = start.ready;
        if (operation == OP_branch) test_ready = start.ready + LOOP_TICKS / 2.0;
        if (operation == OP_loop) catch_up(model, weight, &clock, instruction, LOOP_TICKS / 2.0);
        if (operation == OP_fence) catch_up(model, weight, &clock, instruction, L2_WAIT);
        if (operation != OP_barrier) continue;
        catch_up(model, weight, &clock, instruction, BARRIER_TICKS + BARRIER_TICKS_A_WARP * (model->sample.warps - 1));
        end_phase(&clock, phase++);
    }
    if (warp->instructions.count) catch_up(model, weight, &clock, &warp->instructions.items[warp->instructions.count - 1], 0);
    end_phase(&clock, phase);
    free(timings);
}

void cpu_charge_latency(struct model *model) {
    FOR_EACH_BLOCK(block, model) {
        phases.count = 0;
        double weight = cpu_us_of(model, block->weight) / model->resident / model->sample.warps;
        FOR_EACH_WARP(warp, block, model) time_warp(model, weight, warp);
        double ticks = BLOCK_CHANGE_TICKS / model->stretch;
        FOR_EACH(phase, phases) ticks += *phase;
        cpu_charge_sm(model, LATENCY, block, ticks);
    }
}
