// What is known of a launch once it has run: what the warps of a few of its blocks did.
#pragma once
#include "../profile/profile.h"
#include "code.h"
#include "h100.h"
#include "map.h"

enum { SECTOR = 32, LINE = 128 };

// sample.c, trace.c

// What the lanes of one warp do together: enter a basic block, or use memory.
struct step {
    struct site *site;
    const struct site *from;  // the basic block that they have come from
    uint32_t lanes;
    float times;  // how many steps of this warp's it stands for, since a long loop is cut short
    // The rest is for an access.
    const struct region *region;
    uintptr_t address;       // of the first lane
    const int32_t *offsets;  // of each lane, from that
    uint8_t size, kind, atomic_function;
    bool is_volatile, is_real, adds_one;
};

struct traced_warp {
    LIST(struct step) steps;
    LIST(int32_t *) patterns;  // which the steps' offsets point to
    size_t bulk;               // of all its steps, kept or not: a scattered access counts as several
    size_t unbroken;           // how many steps came before the first that was dropped, if any was
    struct tally *tallies;     // for each site, once steps have begun to be dropped
    LIST(struct instruction) instructions;
};

struct traced_block {
    double weight;  // how many of the launch's blocks it stands for; 0 if it did not run
    struct traced_warp warps[MAX_WARPS];
};

struct sample {
    const struct launch *launch;
    struct traced_block *blocks;
    size_t count;
    unsigned warps;              // in each
    int registers, local_bytes;  // that a thread needs: guesses
    bool is_whole;               // every step of every block is there
};

extern bool cpu_estimating;  // whether launches are to be traced
extern __thread struct traced_block *cpu_traced_block;
// Of the operation that has just ended. The count is 0 unless that was a launch, and ran to its end.
struct sample cpu_take_sample(void);
void cpu_free_sample(struct sample *sample);
void cpu_finish_warp(struct traced_warp *warp);

static inline uintptr_t lane_address(const struct step *step, unsigned lane) {
    return step->address + step->offsets[lane];
}

static inline bool is_global(const struct step *step) {
    return step->region->space != CUDA_CPU_SHARED && step->region->space != CUDA_CPU_CONSTANT;
}

// translate.c

enum unit { NO_UNIT, FLOATS, INTEGERS, DOUBLES, SPECIAL, TENSOR_CORES, UNITS };

#define OPERATION_NAME(name, unit, slots, busy, wait) OP_##name,
enum gpu_operation {
    H100_OPERATIONS(OPERATION_NAME)  // the arithmetic, which has been measured
    OP_nothing,                      // a value that costs nothing, and is ready when its inputs are
    OP_fetch,                        // of threadIdx or an argument
    OP_access,
    OP_local_load,
    OP_local_store,
    OP_stored,    // the value that the last store needs
    OP_unrolled,  // the end of a turn that nvcc has joined to the next
    OP_branch,
    OP_loop,
    OP_barrier,
    OP_fence,
};

// How far a load goes. What an SM asks for the first time may be in L2, if another has asked already.
enum level { IN_L1, IN_L2, FIRST_USE };

struct instruction {
    uint32_t in[3];  // the earlier instructions whose results it needs
    uint8_t operation, lanes;
    uint8_t can_fuse;  // with a next one of this action
    bool is_double;
    uint16_t flops;       // in each lane
    float times;          // in this warp
    const struct op *op;  // for its source line
    const struct site *block;
    // The rest is for an access.
    const struct step *step;
    uint8_t size;  // which is more than the step's if neighbouring ones were merged
    uint8_t level, lines;
    bool follows_load;  // its address was worked out from data
    bool is_operand;    // of another instruction, which constant memory at a known address can be
    float passes;       // through L1 or shared memory
};

// The instructions that it is, the ticks for which it keeps its unit busy, and the ticks until its result is ready.
struct cost {
    enum unit unit;
    float slots, busy, wait;
};
struct cost cpu_cost_of(enum gpu_operation operation);

void cpu_translate(struct sample *sample);

// NOLINTBEGIN(bugprone-macro-parentheses): these declare their first arguments
#define FOR_EACH_BLOCK(block, sample) \
    for (struct traced_block *block = (sample)->blocks; block < (sample)->blocks + (sample)->count; block++)
#define FOR_EACH_WARP(warp, block, sample) \
    for (struct traced_warp *warp = (block)->warps; warp < (block)->warps + (sample)->warps; warp++)
#define FOR_EACH_INSTRUCTION(instruction, block, sample) \
    FOR_EACH_WARP(its_warp, block, sample) FOR_EACH(instruction, its_warp->instructions)
// NOLINTEND(bugprone-macro-parentheses)
