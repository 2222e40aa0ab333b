// The limit of latency: how long a block would take if it had the GPU to itself, and so how long the launch takes if an
// SM can wait for only so many blocks at once.
//
// nvcc starts each instruction as soon as its inputs are ready, so loads that do not depend on each other wait
// together. But nothing moves up past the end of a loop's turn, a barrier or a test that it depends on, and no load
// past a store.
#include "model.h"

enum { MOST_REGISTERS = 256 };

// Where one warp has got to. The times are ticks since it began.
struct clock {
    double floor;                       // before which nothing starts
    double latest;                      // start so far
    const struct instruction *awaited;  // the load that this start waited for, if any
    double slots;                       // that its instructions have taken since the floor last rose
    bool has_missed;                    // L1, since then
    double tested;                      // when it was known which way the last branch goes
    double stored[2],
        stored_locally;             // when the last store had its data. The first is for shared memory, and for global
    bool stores_globally;           // the last store does
    double loaded[MOST_REGISTERS];  // when each of the registers that loads take in turn is filled
    size_t words_loaded;
    double elapsed;  // since the last barrier, with each stretch counted as many times as it stands for
};

struct timing {
    double ready;
    const struct instruction *load;  // that it came from
};

static LIST(double) phases;  // from barrier to barrier, in the block's slowest warp

// A load waits for the slowest of its lines. The first wave of blocks finds nothing in L2.
static double wait_for(const struct model *model, const struct instruction *access) {
    if (!is_global(access->step)) return access->is_operand ? 0 : SHARED_WAIT + access->passes - 1;
    if (access->level == IN_L1) return L1_WAIT + access->passes - 1;
    double share = access->level == IN_L2 ? 0 : fmin(1, cpu_share_from_memory(access->step));
    if (access->level == FIRST_USE && !model->fills_gpu) share = fmax(share, model->resident / model->blocks_an_sm);
    return L2_WAIT + (1 - pow(1 - share, access->lines)) * (MEMORY_WAIT - L2_WAIT) + access->passes + access->lines - 2;
}

// Raises the floor past all that has started, and by `extra` ticks more.
static void catch_up(struct model *model, double weight, struct clock *clock, const struct instruction *at,
                     double extra) {
    double waited = fmax(clock->latest - clock->floor, 0), advance = waited + clock->slots + extra;
    double times = (clock->awaited ? clock->awaited : at)->times;
    clock->elapsed += times * waited + at->times * (clock->slots + extra);
    if (clock->awaited)
        cpu_blame(model, LATENCY, clock->awaited->step ? WAITING_FOR_LOADS : LOCAL_MEMORY, clock->awaited->op,
                  weight * times * waited);
    cpu_blame(model, LATENCY, at->operation == OP_barrier ? WAITING_AT_BARRIERS : PLAIN_WORK, at->op,
              weight * at->times * (advance - (clock->awaited ? waited : 0)));
    clock->floor += advance;
    clock->slots = 0;
    clock->has_missed = false;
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

// May put off *start. A load waits for an earlier store, and for a free register.
static struct timing time_access(const struct model *model, struct clock *clock, const struct instruction *access,
                                 struct timing *start) {
    const struct step *step = access->step;
    bool global = is_global(step),
         passes_stores = global && model->sample->launch->kernel->traits & CUDA_CPU_HAS_RESTRICT;
    if (step->kind != READ) clock->stores_globally = global;
    if (step->kind == READ && !passes_stores) start->ready = fmax(start->ready, clock->stored[global]);
    if (step->kind == ATOMIC) clock->stored[global] = start->ready;
    if (!global || step->kind != READ)
        return (struct timing){start->ready + wait_for(model, access), global ? access : start->load};

    size_t room = larger(LOADS_AT_ONCE, model->registers / 2), words = round_up(access->size, 4) / 4;
    start->ready = fmax(start->ready, clock->loaded[(clock->words_loaded + words - 1) % room]);
    double ready = start->ready + wait_for(model, access);
    if (access->level != IN_L1 && clock->has_missed) clock->slots += NEXT_LOAD_TICKS;
    clock->has_missed |= access->level != IN_L1;
    while (words--) clock->loaded[clock->words_loaded++ % room] = ready;
    return (struct timing){ready, access};
}

// These have a branch inside, for rare arguments.
static bool is_subroutine(enum gpu_operation operation) {
    return operation == OP_divide || operation == OP_sqrtf || operation == OP_powf || operation == OP_sinf ||
           operation == OP_fmodf || (operation >= OP_divide_doubles && operation <= OP_erfc) ||
           operation == OP_divide_longs || operation == OP_divide_large;
}

// The ticks that follow an instruction which nothing can move past, or a negative number for any other.
static double pause_after(const struct model *model, enum gpu_operation operation) {
    if (operation == OP_loop) return LOOP_TICKS / 2.0;
    if (operation == OP_fence) return L2_WAIT;
    if (operation == OP_barrier) return BARRIER_TICKS + BARRIER_TICKS_A_WARP * (model->sample->warps - 1);
    return is_subroutine(operation) ? cpu_cost_of(operation).wait - cpu_cost_of(operation).slots : -1;
}

// Returns when the instruction's result is ready, and moves the clock on.
static struct timing time_instruction(const struct model *model, struct clock *clock,
                                      const struct instruction *instruction, struct timing start) {
    struct cost cost = cpu_cost_of(instruction->operation);
    struct timing end = {start.ready + fmaxf(0, cost.wait - cost.slots), start.load};
    switch (instruction->operation) {
    case OP_nothing: return end;
    case OP_access: end = time_access(model, clock, instruction, &start); break;
    case OP_stored: clock->stored[clock->stores_globally] = start.ready; break;
    case OP_local_load:
        end = (struct timing){fmax(start.ready, clock->stored_locally) + model->local_wait, instruction};
        break;
    case OP_local_store: clock->stored_locally = start.ready; break;
    case OP_branch: clock->tested = start.ready; break;
    case OP_unrolled:
        clock->tested = 0;
        break;  // a short `if` is no branch to nvcc, and the next turn does not wait for it
    default: break;
    }
    if (start.ready > clock->latest && start.load) clock->awaited = start.load;
    clock->latest = fmax(clock->latest, start.ready);
    clock->slots += fmaxf(cost.slots, instruction->passes);
    return end;
}

static void time_warp(struct model *model, double weight, const struct traced_warp *warp) {
    struct timing *timings = cpu_allocate(warp->instructions.count * sizeof *timings), *next = timings;
    struct clock clock = {0};
    size_t phase = 0;
    FOR_EACH(instruction, warp->instructions) {
        struct timing start = start_of(instruction, timings, fmax(clock.floor, clock.tested));
        *next++ = time_instruction(model, &clock, instruction, start);
        double pause = pause_after(model, instruction->operation);
        if (pause >= 0) catch_up(model, weight, &clock, instruction, pause);
        if (instruction->operation == OP_barrier) end_phase(&clock, phase++);
    }
    if (warp->instructions.count)
        catch_up(model, weight, &clock, &warp->instructions.items[warp->instructions.count - 1], 0);
    end_phase(&clock, phase);
    free(timings);
}

void cpu_charge_latency(struct model *model) {
    FOR_EACH_BLOCK(block, model->sample) {
        phases.count = 0;
        double weight = cpu_us_of(model, block->weight) / model->resident / model->sample->warps;
        FOR_EACH_WARP(warp, block, model->sample) time_warp(model, weight, warp);
        double ticks = BLOCK_CHANGE_TICKS / model->stretch;
        FOR_EACH(phase, phases) ticks += *phase;
        cpu_charge_sm(model, LATENCY, block, ticks);
    }
}
