// Finds races, by comparing each access with the history of the words that it touches.
#include "check.h"

// A block hands data to others by a fence and then an atomic or volatile write. A thread takes it over by an
// atomic or volatile read. The model does not tie a take-over to one flag, so it errs on the side of silence.
struct handover {
    uint32_t data_before, atomics_before;
};

struct past_block {
    uint32_t start;
    struct handover handed;
};

static struct past_block *blocks;  // of this launch
static size_t block_count, block_capacity;
static bool anything_handed;

static struct {
    uint32_t start, barrier, any_fence, device_fence, took_over;
    struct handover handed;  // to its own threads
} block;
static uint32_t took_over[MAX_THREADS];
static uint32_t whole_warp_met[MAX_WARPS];
static uint32_t lanes_met[MAX_THREADS][WARP];  // when each thread last heard from each lane of its warp

void cpu_races_begin_launch(void) {
    block_count = 0;
    anything_handed = false;
}

// Times left over from earlier blocks lie before this one's start, so they order nothing and need no clearing.
void cpu_races_begin_block(void) {
    if (block_count == block_capacity)
        blocks = cpu_resize(blocks, (block_capacity = 2 * block_capacity + 64) * sizeof *blocks);
    if (anything_handed) memset(took_over, 0, sizeof took_over);
    memset(&block, 0, sizeof block);
    block.start = block.barrier = cpu_tick();
    blocks[block_count++] = (struct past_block){.start = block.start};
}

void cpu_races_pass_barrier(void) {
    block.barrier = cpu_tick();
    for (unsigned thread = 0; anything_handed && thread < cpu_block.launch->threads; thread++) {
        block.took_over = larger(block.took_over, took_over[thread]);
    }
}

void cpu_races_pass_warp_call(unsigned warp, unsigned group, bool orders_memory) {
    unsigned first = warp * WARP;
    if (anything_handed) {
        uint32_t latest = 0;
        FOR_EACH_LANE(lane, group) latest = larger(latest, took_over[first + lane]);
        FOR_EACH_LANE(lane, group) took_over[first + lane] = latest;
    }
    if (!orders_memory) return;
    uint32_t now = cpu_tick();
    if (group == lanes_in_warp(warp)) {
        whole_warp_met[warp] = now;
        return;
    }
    uint32_t heard[WARP] = {0};
    FOR_EACH_LANE(lane, group) {
        for (unsigned other = 0; other < WARP; other++)
            heard[other] = larger(heard[other], lanes_met[first + lane][other]);
        heard[lane] = now;
    }
    FOR_EACH_LANE(lane, group) memcpy(lanes_met[first + lane], heard, sizeof heard);
}

void cpu_check_fence(bool whole_device) {
    if (!in_kernel()) return;
    block.any_fence = cpu_tick();
    if (whole_device) block.device_fence = block.any_fence;
}

static void hand_over(void) {
    uint32_t now = cpu_tick();
    block.handed = (struct handover){block.any_fence, now};
    if (block.device_fence) blocks[block_count - 1].handed = (struct handover){block.device_fence, now};
    anything_handed = true;
}

static size_t block_at(uint32_t time) { return last_started(&blocks->start, sizeof *blocks, block_count, time); }

static bool was_handed_over(struct access earlier) {
    if (earlier.time >= larger(took_over[cpu_block.current], block.took_over)) return false;
    struct handover handed = earlier.time >= block.start ? block.handed : blocks[block_at(earlier.time)].handed;
    return earlier.time < (is_plain(earlier.kind) ? handed.data_before : handed.atomics_before);
}

// Whether a GPU must finish `earlier` before what the current thread does now.
static inline bool is_ordered(struct access earlier, bool shared) {
    if (earlier.time < (shared ? block.barrier : cpu_settled_before)) return true;
    if (earlier.time < cpu_operation_start) return cpu_precedes_operation(earlier.time);
    unsigned self = cpu_block.current;
    if (earlier.time >= block.start) {
        if (earlier.thread == self || earlier.time < block.barrier) return true;
        bool same_warp = earlier.thread / WARP == self / WARP;
        if (same_warp && earlier.time < larger(whole_warp_met[self / WARP], lanes_met[self][earlier.thread % WARP]))
            return true;
    }
    return anything_handed && was_handed_over(earlier);
}

// Atomic and volatile accesses are how threads are meant to talk, with two exceptions: stores that overwrite
// each other, and the old habit of counting on a warp's lanes to run in step.
static bool may_overlap(struct access earlier, struct access later, bool shared) {
    if (is_plain(earlier.kind) || is_plain(later.kind)) {
        struct access plain = is_plain(earlier.kind) ? earlier : later;
        return plain.kind == READ && (earlier.kind == ATOMIC || later.kind == ATOMIC) &&
               cpu_sites[plain.site].feeds_atomic;
    }
    if (earlier.kind == ATOMIC || later.kind == ATOMIC) return true;
    if (earlier.kind == VOLATILE_WRITE && later.kind == VOLATILE_WRITE) return block.any_fence != 0;
    return !shared || earlier.thread / WARP != later.thread / WARP || block.any_fence;
}

static inline bool conflicts(struct access earlier, struct access later, bool shared) {
    return (earlier.bytes & later.bytes) && !is_ordered(earlier, shared) && !may_overlap(earlier, later, shared);
}

static __attribute__((cold, noinline)) void report(struct race race) {
    if (race.earlier.time < cpu_operation_start) {
        cpu_report_stream_race(&race);
    } else {
        cpu_report_thread_race(&race, block_at(race.earlier.time));
    }
}

// Threads may all store the same value, as in `found = true`. The checker is called before a store, so it
// keeps the old bytes and compares them once the store has happened.
bool cpu_write_is_unsettled;
static struct {
    struct race race;
    size_t size;
    char old_bytes[16];
} unsettled;

void cpu_settle_write(void) {
    cpu_write_is_unsettled = false;
    if (memcmp(unsettled.race.region->base + unsettled.race.offset, unsettled.old_bytes, unsettled.size) != 0)
        report(unsettled.race);
}

static void report_unless_same_value(struct race race, size_t size) {
    if (cpu_write_is_unsettled) return;  // an earlier word of this same store
    unsettled.race = race;
    unsettled.size = smaller(size, sizeof unsettled.old_bytes);
    memcpy(unsettled.old_bytes, race.region->base + race.offset, unsettled.size);
    cpu_write_is_unsettled = true;
}

// Keeps the latest read, and one that is not ordered before it: from another block, if there has been one.
static inline void keep_read(struct cell *cell, struct access read, bool shared) {
    struct access *spare = &cell->others[1];
    bool spare_matters = !shared && spare->time >= cpu_operation_start && spare->time < block.start;
    if (!spare_matters && !is_ordered(cell->others[0], shared)) *spare = cell->others[0];
    cell->others[0] = read;
}

static inline void record_write(struct region *region, size_t offset, size_t size, struct access write) {
    bool shared = region->space == CUDA_CPU_SHARED;
    struct cell *cell = &region->shadow->cells[offset / 4];
    struct access read = cell->others[0];
    if (write.kind == ATOMIC && read.kind == READ && read.thread == write.thread && read.time >= block.barrier) {
        cpu_sites[read.site].feeds_atomic = true;
    }
    if (!conflicts(cell->write, write, shared)) {
        for (int i = 0; i < 2; i++) {
            if (conflicts(cell->others[i], write, shared))
                report((struct race){region, offset, cell->others[i], write});
        }
    } else if (write.kind == ATOMIC || cell->write.kind == ATOMIC) {
        report((struct race){region, offset, cell->write, write});
    } else {
        report_unless_same_value((struct race){region, offset, cell->write, write}, size);
    }
    // Atomics do not race with each other, so the store that set their starting value must stay on record.
    if (write.kind == ATOMIC && cell->write.kind == WRITE) cell->others[1] = cell->write;
    cell->write = write;
}

static inline void record_read(struct region *region, size_t offset, struct access read) {
    bool shared = region->space == CUDA_CPU_SHARED;
    struct cell *cell = &region->shadow->cells[offset / 4];
    if (conflicts(cell->write, read, shared)) report((struct race){region, offset, cell->write, read});
    keep_read(cell, read, shared);
}

static void take_over(struct access last_write) {
    if (!is_plain(last_write.kind) && last_write.time >= cpu_operation_start) took_over[cpu_block.current] = cpu_tick();
}

void cpu_record_access(struct region *region, size_t offset, size_t size, enum access_kind kind, unsigned site) {
    if (anything_handed && (kind == ATOMIC || kind == VOLATILE_READ))
        take_over(region->shadow->cells[offset / 4].write);
    size_t end = offset + size;
    for (size_t start = offset; start < end; start = start / 4 * 4 + 4) {
        struct access access = {.time = cpu_now,
                                .site = site,
                                .thread = cpu_block.current,
                                .kind = kind,
                                .bytes = bytes_of_word(start / 4, offset, end)};
        if (is_write(kind)) {
            record_write(region, start, end - start, access);
        } else {
            record_read(region, start, access);
        }
    }
    if (block.any_fence && (kind == ATOMIC || kind == VOLATILE_WRITE)) hand_over();
}

static void check_against_stream(struct race race, struct access earlier) {
    race.earlier = earlier;
    if ((earlier.bytes & race.later.bytes) && earlier.time >= cpu_settled_before &&
        !cpu_precedes_operation(earlier.time)) {
        cpu_report_stream_race(&race);
    }
}

// Most copies follow all that came before, and can be overtaken by nothing. Those leave no record.
void cpu_record_copy(struct region *region, size_t offset, size_t size, enum access_kind kind,
                     const struct operation *copy) {
    bool can_be_overtaken = !copy->blocking && (cpu_streams_in_use || !on_device(region));
    if (!can_be_overtaken && cpu_settled_before == cpu_operation_start) return;
    unsigned site = cpu_site_number(copy->site);
    size_t end = offset + size;
    for (size_t word = offset / 4; word * 4 < end; word++) {
        struct cell *cell = &region->shadow->cells[word];
        struct race race = {
            .region = region,
            .offset = larger(offset, word * 4),
            .later = {.time = cpu_now, .site = site, .kind = kind, .bytes = bytes_of_word(word, offset, end)}};
        check_against_stream(race, cell->write);
        if (kind == WRITE) check_against_stream(race, cell->others[0]);
        if (kind == WRITE) check_against_stream(race, cell->others[1]);
        if (can_be_overtaken) *(kind == WRITE ? &cell->write : &cell->others[0]) = race.later;
    }
}
