// The limit of instructions. Each quarter of an SM starts one a tick, for a whole warp, however few of its lanes take
// part. Some kinds also keep a unit busy for longer, and then the busiest unit may be the limit.
#include "model.h"

enum { QUARTERS = 4 };

struct cost cpu_cost_of(enum gpu_operation operation) {
#define OPERATION_COST(name, unit, slots, busy, wait) {unit, (slots) < 1 ? 1 : (slots), busy, wait},
    static const struct cost costs[OP_fence + 1] = {
        H100_OPERATIONS(OPERATION_COST)[OP_fetch] = {NO_UNIT, 1, 0, SHARED_WAIT},
        [OP_access] = {NO_UNIT, 1},
        [OP_local_load] = {NO_UNIT, 1},
        [OP_local_store] = {NO_UNIT, 1},
        [OP_branch] = {NO_UNIT, 1},
        [OP_loop] = {NO_UNIT, 1},
        [OP_barrier] = {NO_UNIT, 1},
        [OP_fence] = {NO_UNIT, 1},
    };
    return costs[operation];
}

static enum cause cause_of(const struct instruction *instruction, struct cost cost) {
    enum gpu_operation operation = instruction->operation;
    if (cost.unit == DOUBLES || instruction->is_double) return DOUBLE_PRECISION;
    if (operation == OP_divide || (operation >= OP_divide_signed && operation <= OP_divide_large)) return DIVISIONS;
    if (operation >= OP_sqrtf && operation <= OP_fmodf) return SLOW_FUNCTIONS;
    bool is_bookkeeping = operation == OP_integer || operation == OP_multiply || operation >= OP_branch;
    return is_bookkeeping ? BOOKKEEPING : PLAIN_WORK;
}

static void count_facts(struct facts *facts, const struct instruction *instruction, struct cost cost, double times) {
    facts->instructions += times * cost.slots;
    facts->lanes += times * cost.slots * instruction->lanes;
    enum unit unit = cost.unit == TENSOR_CORES ? TENSOR_CORES : instruction->is_double ? DOUBLES : FLOATS;
    facts->flops[unit] += times * instruction->flops * instruction->lanes;
}

void cpu_charge_issue(struct model *model) {
    FOR_EACH_BLOCK(block, model->sample) {
        double busy[UNITS] = {0}, slots = 0;
        FOR_EACH_INSTRUCTION(instruction, block, model->sample) {
            struct cost cost = instruction->is_operand ? (struct cost){0} : cpu_cost_of(instruction->operation);
            double times = instruction->times;
            count_facts(&model->facts, instruction, cost, block->weight * times);
            slots += times * cost.slots;
            busy[cost.unit] += times * cost.busy;
            if (!cost.slots) continue;
            double us =
                cpu_us_of(model, block->weight * times * (cost.unit == DOUBLES ? cost.busy : cost.slots) / QUARTERS);
            cpu_blame(model, INSTRUCTIONS, cause_of(instruction, cost), instruction->op,
                      us * instruction->lanes / WARP);
            cpu_blame(model, INSTRUCTIONS, IDLE_LANES, instruction->op, us * (WARP - instruction->lanes) / WARP);
        }
        for (enum unit unit = INTEGERS; unit < UNITS; unit++) slots = fmax(slots, busy[unit]);
        cpu_charge_sm(model, INSTRUCTIONS, block, slots / QUARTERS);
    }
}
