// Chooses the blocks to trace. The first and the last stand for themselves, since they often do something special. The
// others are cut into equal stretches, and one block stands for each. The less block 0 did, the more there are.
#include <math.h>

#include "sample.h"

enum { MOST_STRETCHES = 256, FEWEST_STRETCHES = 8, BULK_WANTED = 100000 };

bool cpu_estimating;
__thread struct traced_block *cpu_traced_block;

static struct traced_block blocks[MOST_STRETCHES + 2];
static const struct launch *sampled;
static bool has_failed;
static struct map launches_by_kernel = {2 * sizeof(uint64_t)};
static uint64_t earlier_launches;  // of the running kernel

// A kernel that is launched again and again gets fewer each time, or a long program would take far longer.
static uint64_t count_stretches(const struct launch *launch) {
    size_t bulk = 1;
    for (unsigned warp = 0; warp * WARP < launch->threads; warp++) bulk += blocks[0].warps[warp].bulk;
    size_t affordable = BULK_WANTED / bulk / (1 + earlier_launches / 16);
    const cudaDeviceProp *gpu = cpu_properties();
    size_t at_once = smaller(gpu->maxThreadsPerMultiProcessor / larger(launch->threads, 1),
                             launch->blocks / gpu->multiProcessorCount + 1);
    size_t fewest = smaller(FEWEST_STRETCHES, at_once);
    return smaller(smaller(larger(affordable, fewest), MOST_STRETCHES), launch->blocks - 2);
}

// Within each stretch the choice moves on by the golden ratio, so as to follow no pattern of the grid's.
static struct traced_block *choose(const struct launch *launch, uint64_t index, double *weight) {
    *weight = 1;
    if (index == 0 || index == launch->blocks - 1) return &blocks[index ? MOST_STRETCHES + 1 : 0];
    uint64_t inner = launch->blocks - 2, stretches = count_stretches(launch), stretch = (index - 1) * stretches / inner;
    uint64_t first = (stretch * inner + stretches - 1) / stretches;
    uint64_t length = ((stretch + 1) * inner + stretches - 1) / stretches - first;
    uint64_t chosen = first + (uint64_t)(fmod(0.5 + 0.6180339887 * (double)stretch, 1) * (double)length);
    *weight = (double)length;
    return index - 1 == chosen ? &blocks[stretch + 1] : NULL;
}

static void decide(enum block_fate *fate) {
    double weight;
    cpu_traced_block = cpu_estimating ? choose(cpu_block.launch, cpu_block.index, &weight) : NULL;
    if (!cpu_traced_block) return;
    if (cpu_block.index == 0) {
        sampled = cpu_block.launch;
        cpu_read_code();
        earlier_launches = ((uint64_t *)cpu_map_find(&launches_by_kernel, (uintptr_t)cpu_block.launch->kernel))[1]++;
    }
    cpu_traced_block->weight = weight;
    *fate = BLOCK_IS_TRACED;
}

static void note_fault(void) { has_failed = true; }

struct sample cpu_take_sample(void) {
    const struct launch *launch = sampled;
    if (!launch) return (struct sample){0};
    sampled = NULL;
    struct sample sample = {launch, blocks, 0, round_up(launch->threads, WARP) / WARP, true};
    for (struct traced_block *block = blocks; block < blocks + COUNT_OF(blocks); block++) {
        if (!block->weight) continue;
        for (unsigned warp = 0; warp < sample.warps; warp++) {
            sample.is_whole &= block->weight == 1 && !block->warps[warp].tallies;
            cpu_finish_warp(&block->warps[warp]);
        }
        struct traced_block taken = *block;
        *block = (struct traced_block){0};
        blocks[sample.count++] = taken;
    }
    if (has_failed) cpu_free_sample(&sample);
    has_failed = false;
    return sample;
}

void cpu_free_sample(struct sample *sample) {
    for (; sample->count; sample->count--) {
        struct traced_block *block = &sample->blocks[sample->count - 1];
        for (struct traced_warp *warp = block->warps; warp < block->warps + sample->warps; warp++) {
            FOR_EACH(pattern, warp->patterns) free(*pattern);
            free(warp->patterns.items);
            free(warp->steps.items);
            free(warp->instructions.items);
        }
        *block = (struct traced_block){0};
    }
}

static struct listener sampler = {.fate_asked = decide, .fault_begins = note_fault};
CPU_LISTEN(sampler, 130)
