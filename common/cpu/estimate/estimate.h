// The estimate of a launch's time on an H100. docs/estimate.md explains the model. The files are its stages:
//
//   sample.c     chooses a few of the launch's blocks
//   trace.c      follows their threads, and joins each warp's lanes into *steps*
//   translate.c  turns the steps into the *instructions* that nvcc would have made; code.h's files read the code for it
//   issue.c, requests.c, caches.c, memory.c, atomics.c, latency.c   charge those to the GPU's *limits*
//   limits.c     makes one time of the limits
//   kernels.c, report.c, advice.c   add up the launches, and print `make profile`
//   rungs.c      answers the lessons' harness
#pragma once
#include <math.h>

#include "../profile/profile.h"
#include "code.h"
#include "h100.h"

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
struct sample cpu_take_sample(
    void);  // of the operation that has just ended. The count is 0 unless it was a whole launch
void cpu_free_sample(struct sample *sample);
void cpu_finish_warp(struct traced_warp *warp);

static inline uintptr_t lane_address(const struct step *step, unsigned lane) {
    return step->address + step->offsets[lane];
}

// translate.c

enum unit { NO_UNIT, FLOATS, INTEGERS, DOUBLES, SPECIAL, TENSOR_CORES, UNITS };

#define OPERATION_NAME(name, unit, slots, busy, wait) OP_##name,
enum gpu_operation {
    H100_OPERATIONS(OPERATION_NAME) OP_nothing,  // a value that costs nothing, and is ready when its inputs are
    OP_fetch,                                    // of threadIdx or an argument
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

enum { LOADS_AT_ONCE = 16 };  // words that a thread of 32 registers has room to wait for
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

void cpu_translate(struct sample *sample);

// The limits

enum limit { LAUNCHING, STARTING_BLOCKS, INSTRUCTIONS, L1_AND_SHARED, L2, MEMORY, ATOMICS, LATENCY, LIMITS };

// Why time is spent, as far as advice can tell the reasons apart.
enum cause {
    PLAIN_WORK,
    IDLE_LANES,
    DOUBLE_PRECISION,
    SLOW_FUNCTIONS,
    DIVISIONS,
    BOOKKEEPING,
    BANK_CONFLICTS,
    SCATTERED,
    LOCAL_MEMORY,
    COLLISIONS,
    CONSTANT_SPREAD,
    WAITING_FOR_LOADS,
    WAITING_AT_BARRIERS,
    CAUSES
};

// Counts for a whole launch.
struct facts {
    double bytes_read, bytes_written, l2_bytes;
    double flops[UNITS];
    double instructions, lanes;  // the second is summed over the first
    double local_requests;
};

// What is known as a launch is worked through. Its sums are over all the launch's blocks.
struct model {
    struct sample sample;
    bool fills_gpu;  // it is taken to be one of many such launches, which keep every SM full
    double growth;   // how many times larger its arrays are then taken to be
    double stretch;  // how many times longer its loops over the data are taken to be
    int registers;
    double resident, blocks_an_sm, sms;  // blocks that an SM holds at once, and gets in all; SMs that have any
    double ticks[LIMITS];                // for the limits that each SM has to itself
    double heaviest[LIMITS];             // the same, for the block that has most
    double us[LIMITS];
    double local_wait;
    struct facts facts;
    struct map *blame;  // may be null
};

// NOLINTBEGIN(bugprone-macro-parentheses): these declare their first arguments
#define FOR_EACH_BLOCK(block, model)                                                                                  \
    for (struct traced_block *block = (model)->sample.blocks; block < (model)->sample.blocks + (model)->sample.count; \
         block++)
#define FOR_EACH_WARP(warp, block, model) \
    for (struct traced_warp *warp = (block)->warps; warp < (block)->warps + (model)->sample.warps; warp++)
#define FOR_EACH_INSTRUCTION(instruction, block, model) \
    FOR_EACH_WARP(its_warp, block, model) FOR_EACH(instruction, its_warp->instructions)
// NOLINTEND(bugprone-macro-parentheses)

enum { TICKS_A_US = 1980, H100_SMS = 132 };
static inline bool plays_h100(void) {
    return cpu_properties()->major == 9 && cpu_properties()->multiProcessorCount == H100_SMS;
}

static inline bool is_global(const struct step *step) {
    return step->region->space != CUDA_CPU_SHARED && step->region->space != CUDA_CPU_CONSTANT;
}

struct cost {
    enum unit unit;
    float slots, busy, wait;
};
struct cost cpu_cost_of(enum gpu_operation operation);  // issue.c
void cpu_charge_issue(struct model *model);
void cpu_charge_requests(struct model *model);  // requests.c
void cpu_publish_requests(const struct sample *sample);
int cpu_atomic_turns(const struct instruction *access);  // atomics.c: that L2 takes over it
int cpu_most_on_one_address(const struct step *step, unsigned lanes);
void cpu_charge_caches(struct model *model);  // caches.c
double cpu_l1_bytes(const struct model *model);
double cpu_l2_ticks(const struct model *model, enum access_kind kind, double sectors, double lines);
void cpu_charge_local_memory(struct model *model);  // local.c
void cpu_charge_atomics(struct model *model);       // atomics.c
void cpu_charge_latency(struct model *model);       // latency.c

// memory.c: what the sample's L1 misses and stores add up to, in each allocation

enum { SECTOR = 32, LINE = 128 };
struct line_use {
    uintptr_t line;
    uint8_t sectors;  // a set
};
void cpu_begin_traffic(void);
int cpu_list_lines(const struct instruction *access, struct line_use *lines);
void cpu_note_request(const struct instruction *access, double weight, int sectors);
void cpu_note_sectors(const struct instruction *access, double weight, uintptr_t line, unsigned known, unsigned added,
                      bool is_again);
double cpu_reading_us(double bursts, double lines);
double cpu_writing_us(double sectors, double lines);
void cpu_charge_memory(struct model *model);
double cpu_share_from_memory(const struct step *step);  // of the reads that an SM makes for the first time

// limits.c

struct estimate {
    double us, limits[LIMITS];
    struct facts facts;
    int registers, resident_warps;
    bool is_guess;  // nvcc did not count the registers
    enum { BY_THREADS, BY_BLOCKS, BY_REGISTERS, BY_SHARED_MEMORY, BY_GRID } held_back;
};
struct filling {
    double growth;    // of the data
    bool loops_grow;  // in every kernel, and not only in grid-stride loops
};
// With no `filling`, the launch is taken as it is.
struct estimate cpu_estimate(const struct sample *sample, const struct filling *filling, struct map *blame);
bool cpu_stretch_loops(struct model *model,
                       const struct filling *filling);  // filling.c. True if the grid stays as it is
enum limit cpu_nearest_limit(const double *limits);
void cpu_blame(struct model *model, enum limit limit, enum cause cause, const struct op *op, double us);
void cpu_charge_sm(struct model *model, enum limit limit, const struct traced_block *block, double ticks);
double cpu_us_of(const struct model *model, double ticks);  // of work that is shared among the SMs

// map.c: from numbers other than 0 to records, which begin with their key and are zero at first

struct map {
    size_t record_size;
    char *records;
    size_t count, capacity;
};
void *cpu_map_find(struct map *map, uint64_t key);  // which may move the other records
void cpu_map_clear(struct map *map);
// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define FOR_EACH_RECORD(T, record, map)                                                             \
    for (T *record = (T *)(map)->records; record < (T *)(map)->records + (map)->capacity; record++) \
        if (record->key)
// NOLINTEND(bugprone-macro-parentheses)

// kernels.c, report.c, advice.c

struct blame {
    uint64_t key;
    const struct op *op;
    enum limit limit;
    enum cause cause;
    double us;
};

struct kernel_total {
    const struct cuda_cpu_kernel *kernel;
    size_t launches;
    double us, limits[LIMITS];
    struct facts facts;
    struct estimate longest;  // of its launches
    dim3 grid, block;         // of that one
    const char *launch_site;
    bool shapes_differ, is_sampled;
    struct map blame;
};
void cpu_print_profile(const struct kernel_total *totals, size_t count);
void cpu_print_advice(const struct kernel_total *total);
extern const char *const cpu_limit_names[LIMITS];

// rungs.c

void cpu_time_operation(const struct operation *operation, const struct sample *sample);
