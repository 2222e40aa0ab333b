// The limit of L1 and shared memory, which are one piece of hardware. It makes one pass a tick, and a pass serves one
// word from each of 32 banks. A request for global memory must also have its lines looked up, a few in each tick.
#include "estimate.h"

static void list_touches(const struct instruction *access, struct touch *lanes, bool alone) {
    memset(lanes, 0, WARP * sizeof *lanes);
    FOR_EACH_LANE(lane, access->step->lanes) {
        uintptr_t address = lane_address(access->step, lane);
        if (access->size > access->step->size) address -= address % access->size;
        lanes[lane] = (struct touch){address, access->size, alone};
    }
}

int cpu_list_lines(const struct instruction *access, struct line_use *lines) {
    int count = 0;
    FOR_EACH_LANE(lane, access->step->lanes) {
        uintptr_t address = lane_address(access->step, lane);
        int i = count - 1;
        while (i >= 0 && lines[i].line != address / LINE) i--;
        if (i < 0) lines[i = count++] = (struct line_use){address / LINE};
        lines[i].sectors |= 1 << address % LINE / SECTOR;
    }
    return count;
}

int cpu_most_on_one_address(const struct step *step, unsigned lanes) {
    int most = 0;
    while (lanes) {
        unsigned same = 0;
        FOR_EACH_LANE(lane, lanes)
        same |= (unsigned)(step->offsets[lane] == step->offsets[__builtin_ctz(lanes)]) << lane;
        most = (int)larger(most, __builtin_popcount(same));
        lanes &= ~same;
    }
    return most;
}

static enum cuda_cpu_space space_of(const struct step *step) {
    return is_global(step) ? CUDA_CPU_DEVICE : step->region->space;
}

static struct price price_of(const struct instruction *access, struct touch *lanes) {
    const struct step *step = access->step;
    list_touches(access, lanes, step->kind == ATOMIC && (is_global(step) || step->size != 4 || !step->adds_one));
    return cpu_price(lanes, space_of(step), step->kind);
}

// Sets *least to what as much data would take at best, and *cause to what the rest is due to.
static double passes_of(struct instruction *access, double *least, enum cause *cause) {
    const struct step *step = access->step;
    struct touch lanes[WARP];
    if (is_global(step)) {
        struct line_use lines[WARP];
        list_touches(access, lanes, false);
        struct price banks = cpu_price(lanes, CUDA_CPU_SHARED, WRITE);
        access->lines = cpu_list_lines(access, lines);
        *least = banks.ideal;
        *cause = SCATTERED;
        return fmax(banks.cost, access->lines * L1_LINE_TICKS);
    }
    struct price price = price_of(access, lanes);
    *least = price.ideal;
    *cause = step->region->space == CUDA_CPU_CONSTANT ? CONSTANT_SPREAD
             : step->kind == ATOMIC                   ? COLLISIONS
                                                      : BANK_CONFLICTS;
    if (*cause == CONSTANT_SPREAD) return access->is_operand ? *least = 0 : price.cost * CONSTANT_TICKS;
    if (step->kind != ATOMIC || (!step->is_real && step->size == 4)) return price.cost;
    return price.cost * SHARED_SWAP_TICKS + (cpu_most_on_one_address(step, step->lanes) - 1) * SHARED_RETRY_TICKS;
}

void cpu_charge_requests(struct model *model) {
    FOR_EACH_BLOCK(block, model->sample) {
        double ticks = 0;
        FOR_EACH_INSTRUCTION(instruction, block, model->sample) {
            double least = 0, times = instruction->times;
            enum cause cause = PLAIN_WORK;
            if (instruction->operation == OP_access) {
                instruction->passes = passes_of(instruction, &least, &cause);
            } else if (instruction->operation == OP_shuffle) {
                instruction->passes = 1;
            } else {
                continue;
            }
            ticks += times * instruction->passes;
            cpu_blame(model, L1_AND_SHARED, PLAIN_WORK, instruction->op,
                      cpu_us_of(model, block->weight * times * least));
            cpu_blame(model, L1_AND_SHARED, cause, instruction->op,
                      cpu_us_of(model, block->weight * times * (instruction->passes - least)));
        }
        cpu_charge_sm(model, L1_AND_SHARED, block, ticks);
    }
}

void cpu_publish_requests(const struct sample *sample) {
    FOR_EACH_BLOCK(block, sample) {
        FOR_EACH_INSTRUCTION(access, block, sample) {
            if (access->operation != OP_access) continue;
            struct touch lanes[WARP];
            struct price price = price_of(access, lanes);
            struct request request = {sample->launch->kernel,
                                      access->op->address,
                                      space_of(access->step),
                                      access->step->kind,
                                      .lanes = access->step->lanes,
                                      price.cost,
                                      price.ideal,
                                      (uintptr_t)access->op,
                                      price.waste,
                                      price.in_a_row,
                                      block->weight * access->times};
            PUBLISH(request, &request);
        }
    }
}
