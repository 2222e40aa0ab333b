// Spreads a launch's blocks over the SMs, has each limit worked out, and makes one time of them.
#include "estimate.h"

enum { MOST_REGISTERS = 255, REGISTER_STEP = 8, SHARED_STEP = 128 };

void cpu_blame(struct model *model, enum limit limit, enum cause cause, const struct op *op, double us) {
    if (!model->blame || !op || us <= 0) return;
    struct blame *blame = cpu_map_find(model->blame, ((op - cpu_ops + 1) * LIMITS + limit) * CAUSES + cause);
    *blame = (struct blame){blame->key, op, limit, cause, blame->us + us};
}

void cpu_charge_sm(struct model *model, enum limit limit, const struct traced_block *block, double ticks) {
    model->ticks[limit] += block->weight * ticks;
    model->heaviest[limit] = fmax(model->heaviest[limit], ticks);
}

// The SM that gets the most blocks ends last.
double cpu_us_of(const struct model *model, double ticks) {
    return ticks / (double)model->sample->launch->blocks * model->blocks_an_sm / TICKS_A_US;
}

enum limit cpu_nearest_limit(const double *limits) {
    enum limit nearest = 0;
    for (enum limit limit = 0; limit < LIMITS; limit++) nearest = limits[limit] > limits[nearest] ? limit : nearest;
    return nearest;
}

static void hold_back(struct estimate *estimate, double *blocks, double most, int reason) {
    if (floor(most) >= *blocks) return;
    *blocks = fmax(1, floor(most));
    estimate->held_back = reason;
}

// How many blocks an SM has room for.
static double room_for(const struct sample *sample, struct estimate *estimate) {
    const cudaDeviceProp *gpu = cpu_properties();
    const struct cuda_cpu_kernel *kernel = sample->launch->kernel;
    size_t threads = (size_t)sample->warps * WARP;
    size_t most_registers = gpu->regsPerBlock / larger(threads, kernel->most_threads);
    estimate->is_guess = !kernel->registers;
    estimate->registers = kernel->registers ? kernel->registers
                                            : (int)smaller(smaller(sample->registers, most_registers), MOST_REGISTERS);
    size_t shared = kernel->shared_bytes + sample->launch->dynamic_shared + gpu->reservedSharedMemPerBlock;

    double blocks = floor((double)gpu->maxThreadsPerMultiProcessor / (double)threads);
    hold_back(estimate, &blocks, gpu->maxBlocksPerMultiProcessor, BY_BLOCKS);
    hold_back(estimate, &blocks,
              (double)gpu->regsPerMultiprocessor / (double)(round_up(estimate->registers, REGISTER_STEP) * threads),
              BY_REGISTERS);
    hold_back(estimate, &blocks, (double)gpu->sharedMemPerMultiprocessor / (double)round_up(shared, SHARED_STEP),
              BY_SHARED_MEMORY);
    return blocks;
}

// Two limits that are near each other cost more than either, since the hardware never overlaps them perfectly. With p =
// 1 they would add up, and with a large p the greater would hide the other.
static double overlapped(double x, double y, double p) { return pow(pow(x, p) + pow(y, p), 1 / p); }

static double combine(const struct model *model) {
    const double *us = model->us;
    double work = fmax(us[L2], us[MEMORY]);  // the memory's rates were measured through L2
    work = overlapped(overlapped(work, us[L1_AND_SHARED], WORK_OVERLAP), us[INSTRUCTIONS], WORK_OVERLAP);
    double running = overlapped(work, us[LATENCY], WAIT_OVERLAP);
    // In a single wave, all the blocks come to their atomics together, at the end.
    bool is_one_wave = model->blocks_an_sm <= model->resident && !model->fills_gpu;
    running = overlapped(running, us[ATOMICS], is_one_wave ? 1 : WORK_OVERLAP);
    return us[LAUNCHING] + fmax(running, us[STARTING_BLOCKS]);
}

static void settle_limits(struct model *model) {
    const struct sample *sample = model->sample;
    for (enum limit limit = INSTRUCTIONS; limit <= L2; limit++)
        model->us[limit] = cpu_us_of(model, model->ticks[limit]);
    double waves = model->blocks_an_sm / model->resident;
    model->us[LATENCY] =
        model->ticks[LATENCY] / (double)sample->launch->blocks * (model->fills_gpu ? waves : ceil(waves)) / TICKS_A_US;
    model->us[STARTING_BLOCKS] = model->blocks_an_sm * BLOCK_START_TICKS / TICKS_A_US / model->stretch;
    if (model->fills_gpu) return;
    // No launch is quicker than its slowest block. The time of an empty launch includes one change of blocks.
    for (enum limit limit = 0; limit < LIMITS; limit++)
        model->us[limit] = fmax(model->us[limit], model->heaviest[limit] / TICKS_A_US);
    model->us[LATENCY] -= (double)BLOCK_CHANGE_TICKS / TICKS_A_US;
    model->us[LAUNCHING] = LAUNCH_US;
}

struct estimate cpu_estimate(const struct sample *sample, const struct filling *filling, struct map *blame) {
    struct estimate estimate = {0};
    double sms = cpu_properties()->multiProcessorCount, blocks = (double)sample->launch->blocks;
    double room = room_for(sample, &estimate);
    struct model model = {.sample = sample,
                          .fills_gpu = filling != NULL,
                          .growth = filling ? filling->growth : 1,
                          .stretch = 1,
                          .registers = estimate.registers,
                          .resident = room,
                          .blocks_an_sm = ceil(blocks / sms),
                          .sms = fmin(blocks, sms),
                          .blame = blame};
    bool keeps_grid = !filling || cpu_stretch_loops(&model, filling);
    if (keeps_grid) {
        hold_back(&estimate, &model.resident, model.blocks_an_sm, BY_GRID);
    } else {
        model.sms = sms;
        model.blocks_an_sm = blocks / sms;
    }
    cpu_charge_issue(&model);
    cpu_charge_requests(&model);
    cpu_charge_caches(&model);
    cpu_charge_memory(&model);
    cpu_charge_local_memory(&model);
    cpu_charge_atomics(&model);
    cpu_charge_latency(&model);
    settle_limits(&model);

    estimate.us = combine(&model);
    memcpy(estimate.limits, model.us, sizeof model.us);
    estimate.facts = model.facts;
    estimate.resident_warps = (int)model.resident * (int)sample->warps;
    return estimate;
}
