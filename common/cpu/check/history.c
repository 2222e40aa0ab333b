// Stores each word's traces: three in place, and any more in a spill.
//
// Of many threads that read a word, races.c keeps two, since a barrier that orders those two orders them all. A fence
// or a __syncwarp may order just some, so in a kernel that has one, the others are set aside in a log.
#include "check.h"

enum { MOST_ASIDES = 1 << 24 };

void cpu_make_cells(struct region *region) {
    size_t bytes = shadow_of(region)->words * sizeof(struct cell);
    cpu_use_huge_pages(shadow_of(region)->cells = cpu_reserve(bytes), bytes, true);
}

static struct spill *resize_spill(struct spill *spill, size_t capacity) {
    spill = cpu_resize(spill, sizeof *spill + capacity * sizeof *spill->traces);
    spill->capacity = capacity;
    return spill;
}

static __attribute__((noinline)) void add_to_spill(struct region *region, struct cell *cell, size_t kept,
                                                   struct trace added) {
    struct shadow *shadow = shadow_of(region);
    if (!has_spilled(cell)) {
        struct spill *spill = resize_spill(NULL, (size_t)3 * TRACES_IN_CELL);
        memcpy(spill->traces, cell->traces, sizeof cell->traces);
        cell->traces[0] = (struct trace){.time = shadow->spills.count, .role = SPILLED};
        APPEND(shadow->spills, spill);
    }
    struct spill **spill = &shadow->spills.items[cell->traces[0].time];
    if (kept == (*spill)->capacity) *spill = resize_spill(*spill, 2 * kept);
    (*spill)->traces[kept] = added;
    (*spill)->count = kept + 1;
}

// Keeps the first `kept` traces, and adds one.
void cpu_rewrite_history(struct region *region, size_t word, size_t kept, struct trace added) {
    struct cell *cell = &shadow_of(region)->cells[word];
    if (kept == TRACES_IN_CELL || has_spilled(cell)) {
        add_to_spill(region, cell, kept, added);
        return;
    }
    cell->traces[kept] = added;
    if (kept + 1 < TRACES_IN_CELL) cell->traces[kept + 1] = (struct trace){0};
}

// A barrier settles what one block has set aside for its own threads. What other blocks may need lasts the launch.
static LIST(struct aside) logs[2];

static __typeof__(&logs[0]) log_for(const struct region *region) {
    return &logs[region->space != CUDA_CPU_SHARED && cpu_block.launch->kernel->traits & CUDA_CPU_HAS_FENCE];
}

void cpu_forget_asides(bool across_blocks) { logs[across_blocks].count = 0; }

// A chain's start may be left over from before its log was emptied.
const struct aside *cpu_first_aside(const struct region *region, size_t word, enum chain chain) {
    if (!shadow_of(region)->asides) return NULL;
    const uint32_t *start = &shadow_of(region)->asides[word][chain];
    if (!*start || *start > log_for(region)->count) return NULL;
    const struct aside *aside = &log_for(region)->items[*start - 1];
    return aside->owner == start ? aside : NULL;
}

const struct aside *cpu_next_aside(const struct region *region, const struct aside *aside) {
    return aside->next ? &log_for(region)->items[aside->next - 1] : NULL;
}

void cpu_drop_asides(struct region *region, size_t word, enum chain chain) {
    if (cpu_first_aside(region, word, chain)) shadow_of(region)->asides[word][chain] = 0;
}

void cpu_set_aside(struct region *region, size_t word, struct trace trace) {
    struct shadow *shadow = shadow_of(region);
    if (log_for(region)->count == MOST_ASIDES) {
        struct suspicion too_long = {"launch too large to check in full", cpu_block.launch->operation.site,
                                     .severity = WARNING};
        cpu_add_finding(too_long,
                        "%s has a fence, and its threads share more reads than the checker can remember.\n"
                        "A race could go unseen. Check it at a smaller size.",
                        cpu_block.launch->kernel->name);
        return;
    }
    if (!shadow->asides) shadow->asides = cpu_reserve(shadow->words * sizeof *shadow->asides);
    enum chain chain = trace.role == UPDATE ? UPDATES : READS;
    uint32_t *start = &shadow->asides[word][chain];
    uint32_t next = cpu_first_aside(region, word, chain) ? *start : 0;
    APPEND(*log_for(region), (struct aside){start, trace, next});
    *start = log_for(region)->count;
}
