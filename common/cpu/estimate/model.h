// The model: what each of a GPU's limits makes of a sample.
#pragma once
#include <math.h>

#include "sample.h"

enum { TICKS_A_US = 1980, H100_SMS = 132 };
enum { LOADS_AT_ONCE = 16 };  // words that a thread of 32 registers has room to wait for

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
    const struct sample *sample;
    bool fills_gpu;  // it is taken to be one of many such launches, which keep every SM full
    double growth;   // how many times larger its arrays are then taken to be
    double stretch;  // how many times longer its loops over the data are taken to be
    int registers;
    double resident, blocks_an_sm, sms;  // blocks that an SM holds at once, and gets in all; SMs that have any
    double ticks[LIMITS];                // for the limits that each SM has to itself
    double heaviest[LIMITS];             // the same, for the block that has most
    double us[LIMITS];
    double local_wait;  // in ticks, for a load from local memory
    struct facts facts;
    struct map *blame;  // may be null
};

// Each limit's file

void cpu_charge_issue(struct model *model);
void cpu_charge_requests(struct model *model);
void cpu_charge_caches(struct model *model);
void cpu_charge_memory(struct model *model);
void cpu_charge_local_memory(struct model *model);
void cpu_charge_atomics(struct model *model);
void cpu_charge_latency(struct model *model);

// limits.c

void cpu_charge_sm(struct model *model, enum limit limit, const struct traced_block *block, double ticks);
double cpu_us_of(const struct model *model, double ticks);  // of work that is shared among the SMs
struct blame {
    uint64_t key;
    const struct op *op;
    enum limit limit;
    enum cause cause;
    double us;
};
void cpu_blame(struct model *model, enum limit limit, enum cause cause, const struct op *op, double us);

// filling.c

struct filling {
    double growth;    // of the data
    bool loops_grow;  // in every kernel, and not only in grid-stride loops
};
bool cpu_stretch_loops(struct model *model, const struct filling *filling);  // true if the grid stays as it is

// requests.c

struct line_use {
    uintptr_t line;
    uint8_t sectors;  // a set
};
int cpu_list_lines(const struct instruction *access, struct line_use *lines);
int cpu_most_on_one_address(const struct step *step, unsigned lanes);

// caches.c

double cpu_l1_bytes(const struct model *model);
double cpu_l2_ticks(const struct model *model, enum access_kind kind, double sectors, double lines);

// memory.c, which caches.c tells of each request, and of the sectors that L2 may not have

void cpu_begin_traffic(void);
void cpu_note_request(const struct instruction *access, double weight, int sectors);
void cpu_note_sectors(const struct instruction *access, double weight, uintptr_t line, unsigned known, unsigned added,
                      bool is_again);
double cpu_reading_us(double bursts, double lines);
double cpu_writing_us(double sectors, double lines);
double cpu_share_from_memory(const struct step *step);  // of the reads that an SM makes for the first time

// atomics.c

int cpu_atomic_turns(const struct instruction *access);  // that L2 takes over it
