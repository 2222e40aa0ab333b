// The limit of atomics on global memory. L2 carries them out, and each stretch of 512 bytes belongs to one of its
// slices, which takes one sector at a time. Lanes on one address take turns. The longest queue sets the limit.
#include "model.h"

enum { STRETCH = 512, SURELY_SHARED = 3 };

struct queue {
    uint64_t key;
    double seen, all;  // ticks in the sample, and if the blocks that it stands for do the same
    double swaps;
    int blocks;
    const struct traced_block *last_block;
    const struct op *op;
};

static struct map queues = {sizeof(struct queue)};

static struct queue *join(uint64_t key, const struct traced_block *block, const struct instruction *access,
                          double ticks) {
    struct queue *queue = cpu_map_find(&queues, key);
    queue->seen += ticks * access->times;
    queue->all += ticks * access->times * block->weight;
    queue->blocks += queue->last_block != block;
    queue->last_block = block;
    queue->op = access->op;
    return queue;
}

// nvcc adds up a warp's integers itself, if it can tell that they all go to one address.
static int turns_in(const struct instruction *access, unsigned lanes) {
    const struct step *step = access->step;
    int turns = cpu_most_on_one_address(step, lanes);
    bool is_gathered = turns == access->lanes && !access->follows_load && !step->is_real && step->size == 4 &&
                       step->atomic_function <= CUDA_CPU_SETTLE;
    return is_gathered ? 1 : turns;
}

// Takes the lanes of one sector out of *left.
static unsigned take_sector(const struct step *step, unsigned *left) {
    uintptr_t sector = lane_address(step, __builtin_ctz(*left)) / SECTOR;
    unsigned lanes = 0;
    FOR_EACH_LANE(lane, *left) lanes |= (unsigned)(lane_address(step, lane) / SECTOR == sector) << lane;
    *left &= ~lanes;
    return lanes;
}

int cpu_atomic_turns(const struct instruction *access) {
    int turns = 0;
    for (unsigned left = access->step->lanes; left;) turns += turns_in(access, take_sector(access->step, &left));
    return turns;
}

// A sector's own queue is for what takes longer than a slice's turn: a real sum, or a swap that others make fail.
static void add_request(const struct traced_block *block, const struct instruction *access) {
    const struct step *step = access->step;
    for (unsigned left = step->lanes; left;) {
        uintptr_t sector = lane_address(step, __builtin_ctz(left)) / SECTOR;
        int turns = turns_in(access, take_sector(step, &left));
        join(2 * (sector * SECTOR / STRETCH), block, access, turns * ATOMIC_TICKS);
        if (step->is_real) join(2 * sector + 1, block, access, turns * REAL_ATOMIC_TICKS);
        if (step->atomic_function == CUDA_CPU_COMPARE_AND_SWAP)
            join(2 * sector + 1, block, access, turns * SWAP_TICKS)->swaps += (double)turns * block->weight;
    }
}

// Each swap that succeeds sends the others round again, and with enough of them that takes longer than one's own trip.
static double length_of(const struct model *model, const struct queue *queue) {
    if (queue->blocks < SURELY_SHARED) return queue->seen;
    double rivals = queue->swaps * fmin(1, model->resident / model->blocks_an_sm) / 2;
    return queue->all * fmax(1, rivals * ATOMIC_TICKS / SWAP_TICKS);
}

void cpu_charge_atomics(struct model *model) {
    FOR_EACH_BLOCK(block, model->sample) {
        FOR_EACH_INSTRUCTION(access, block, model->sample) {
            if (access->step && access->step->kind == ATOMIC && is_global(access->step)) add_request(block, access);
        }
    }
    const struct op *op = NULL;
    FOR_EACH_RECORD(struct queue, queue, &queues) {
        double us = length_of(model, queue) / TICKS_A_US;
        if (us > model->us[ATOMICS]) model->us[ATOMICS] = us, op = queue->op;
    }
    cpu_blame(model, ATOMICS, COLLISIONS, op, model->us[ATOMICS]);
    cpu_map_clear(&queues);
}
