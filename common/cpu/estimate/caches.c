// The caches. The sample's blocks are put on one SM, as many at a time as it holds, and their warps take turns to make
// a batch of requests each. A line stays in L1 until as many others have come as L1 holds, and likewise in this SM's
// share of L2. What gets past L1 is charged to the limit of L2, and what L2 may not have is told to memory.c.
#include "model.h"

enum { L1_AND_SHARED_BYTES = 256 << 10 };

struct cache {
    double capacity;  // in lines
    uint32_t arrivals;
};

struct stay {
    uint32_t since;
    uint8_t sectors;
};

struct line {
    uint64_t key;
    struct stay in_l1, in_l2[2];  // the second is for what has been written
    uint32_t round, batch;        // in which it was last waited for
    uint8_t awaited;              // from which level
    uint8_t ever[2];              // the sectors that have been read, and written
};

static struct cache l1, l2;
static struct map lines = {sizeof(struct line)};
static uint32_t round_now, batch_now;

// Returns the sectors that were not there.
static unsigned bring(struct cache *cache, struct stay *stay, unsigned sectors) {
    if (!stay->sectors || cache->arrivals - stay->since >= cache->capacity) *stay = (struct stay){cache->arrivals++, 0};
    unsigned missing = sectors & ~stay->sectors;
    stay->sectors |= sectors;
    return missing;
}

// Returns how far the wait for these sectors goes.
static enum level reach_l2(const struct instruction *access, double weight, struct line *line, unsigned sectors) {
    bool writes = access->step->kind != READ;
    bool was_written = !writes && line->in_l2[true].sectors && l2.arrivals - line->in_l2[true].since < l2.capacity;
    unsigned missing = bring(&l2, &line->in_l2[writes], sectors & ~(was_written ? line->in_l2[true].sectors : 0));
    unsigned again = missing & line->ever[writes], first = missing & ~again;
    if (first) cpu_note_sectors(access, weight, line->key, line->ever[writes], first, false);
    if (again) cpu_note_sectors(access, weight, line->key, line->in_l2[writes].sectors & ~again, again, true);
    line->ever[writes] |= missing;
    // The memory sends sectors in pairs.
    unsigned had = line->in_l2[writes].sectors & ~missing, partners = (had & 5) << 1 | (had & 10) >> 1;
    return missing & ~partners ? FIRST_USE : IN_L2;
}

// With few SMs at work, each is held back only by its own link to L2.
double cpu_l2_ticks(const struct model *model, enum access_kind kind, double sectors, double lines_asked) {
    double ticks = kind == ATOMIC  ? sectors * L2_ATOMIC_TICKS
                   : kind == WRITE ? fmax(sectors * L2_WRITE_SECTOR_TICKS, lines_asked * L2_WRITE_LINE_TICKS)
                                   : fmax(sectors * L2_READ_SECTOR_TICKS, lines_asked * L2_READ_LINE_TICKS);
    return ticks * fmax(L2_ALONE, model->sms / H100_SMS);
}

// Stores, atomics and volatile loads go straight to L2. Returns the ticks of L2's that the request takes.
static double serve(struct model *model, struct instruction *access, double block_weight) {
    const struct step *step = access->step;
    struct line_use uses[WARP];
    int count = cpu_list_lines(access, uses), sectors = 0, lines_asked = 0;
    double weight = block_weight * access->times;
    access->level = IN_L1;
    for (const struct line_use *use = uses; use < uses + count; use++) {
        struct line *line = cpu_map_find(&lines, use->line);
        unsigned wanted =
            step->kind == READ && !step->is_volatile ? bring(&l1, &line->in_l1, use->sectors) : use->sectors;
        // What another warp has only just asked for is still on its way.
        bool is_coming = line->round == round_now && line->batch != batch_now;
        enum level level = wanted ? reach_l2(access, weight, line, wanted) : is_coming ? line->awaited : IN_L1;
        access->level = larger(access->level, level);
        if (level != IN_L1) line->round = round_now, line->batch = batch_now, line->awaited = level;
        sectors += __builtin_popcount(wanted);
        lines_asked += wanted != 0;
    }
    cpu_note_request(access, weight, sectors);
    model->facts.l2_bytes += weight * sectors * SECTOR;
    double ticks =
        cpu_l2_ticks(model, step->kind, step->kind == ATOMIC ? cpu_atomic_turns(access) : sectors, lines_asked);
    double useful = step->kind == ATOMIC ? 1 : fmin(1, access->lanes * access->size / fmax(1, sectors * SECTOR));
    cpu_blame(model, L2, step->kind == ATOMIC ? COLLISIONS : PLAIN_WORK, access->op,
              cpu_us_of(model, weight * ticks * useful));
    cpu_blame(model, L2, SCATTERED, access->op, cpu_us_of(model, weight * ticks * (1 - useful)));
    return ticks * access->times;
}

// A batch ends where the warp must wait for it.
static double serve_batch(struct model *model, const struct traced_block *block, const struct traced_warp *warp,
                          size_t *next) {
    double ticks = 0;
    batch_now++;
    for (int requests = 0; *next < warp->instructions.count && requests < 2 * LOADS_AT_ONCE;) {
        struct instruction *instruction = &warp->instructions.items[(*next)++];
        bool is_request = instruction->operation == OP_access && is_global(instruction->step);
        if (is_request) ticks += serve(model, instruction, block->weight), requests++;
        bool waits = instruction->operation >= OP_loop || (is_request && instruction->step->kind != READ);
        if (waits && requests) break;
    }
    return ticks;
}

static void run_wave(struct model *model, struct traced_block *blocks, size_t count) {
    unsigned warps = model->sample->warps;
    size_t *next = cpu_allocate(count * warps * sizeof *next);
    double *ticks = cpu_allocate(count * sizeof *ticks);
    for (bool any = true; any; round_now++) {
        any = false;
        for (size_t i = 0; i < count * warps; i++) {
            const struct traced_warp *warp = &blocks[i / warps].warps[i % warps];
            ticks[i / warps] += serve_batch(model, &blocks[i / warps], warp, &next[i]);
            any |= next[i] < warp->instructions.count;
        }
    }
    for (size_t i = 0; i < count; i++) cpu_charge_sm(model, L2, &blocks[i], ticks[i]);
    free(next);
    free(ticks);
}

// L1 has what shared memory leaves.
double cpu_l1_bytes(const struct model *model) {
    const struct launch *launch = model->sample->launch;
    return L1_AND_SHARED_BYTES - model->resident * (double)(launch->kernel->shared_bytes + launch->dynamic_shared);
}

void cpu_charge_caches(struct model *model) {
    const struct sample *sample = model->sample;
    double share = fmin(1, (double)sample->count / model->resident);  // of an SM's blocks, that the sample has
    l1 = (struct cache){cpu_l1_bytes(model) / LINE * share};
    l2 = (struct cache){L2_HOLDS_MB * 1e6 / LINE / model->sms * share};
    round_now = 1;
    cpu_begin_traffic();
    size_t at_once = (size_t)model->resident;
    for (size_t first = 0, on_this_sm = 0; first < sample->count; first += at_once) {
        run_wave(model, sample->blocks + first, smaller(at_once, sample->count - first));
        on_this_sm += at_once;
        if (model->fills_gpu || (double)on_this_sm < model->blocks_an_sm) continue;
        l1.arrivals += (uint32_t)l1.capacity + 1;  // the next blocks are on another SM
        on_this_sm = 0;
    }
    cpu_map_clear(&lines);
}
