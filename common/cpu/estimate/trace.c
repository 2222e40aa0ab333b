// Follows the threads of a traced block. They run one at a time, so each lane's events are logged until its whole warp
// has stopped. Then the logs are joined into steps, as a GPU would have run them: the lanes that are furthest behind go
// first, and together.
#include "sample.h"

// A lane lets the others catch up after so many events. A warp's steps are all kept up to a point, and then only the
// first few at each site, with the rest counted.
enum { LONGEST_LOG = 1000, BULK_KEPT = 1 << 13, KEPT_LATER = 16 };

struct event {
    uintptr_t address;  // for a basic block, how deep the stack is
    uint32_t site;      // its op
    struct details {
        uint8_t size, kind, atomic_function;  // the size of a basic block is 0
        bool is_real : 1, adds_one : 1;
    } is;
};

struct lane {
    LIST(struct event) log;
};

struct thread_state {
    const struct site *block;  // the last that has become a step
    uintptr_t depth;
    uintptr_t polled;  // an address that it has looked at, with no other access since
    bool is_spinning;
};

struct tally {
    uint64_t kept, kept_later, dropped;
};

static __thread struct lane lanes[WARP];
static __thread const struct event *next_events[WARP];  // while the logs are being joined
static __thread struct thread_state *threads;

static void begin_block(void) {
    if (cpu_block.fate != BLOCK_IS_TRACED) return;
    if (!threads) threads = cpu_allocate(MAX_THREADS * sizeof *threads);
    memset(threads, 0, cpu_block.launch->threads * sizeof *threads);
    for (unsigned lane = 0; lane < WARP; lane++) lanes[lane].log.count = 0;
}

static inline void log_event(const char *at, uintptr_t address, struct details details) {
    uint32_t site = cpu_site_at(at);
    if (!site || threads[cpu_block.current].is_spinning) return;
    struct lane *lane = &lanes[cpu_block.current % WARP];
    APPEND(lane->log, (struct event){address, site, details});
    if (lane->log.count >= LONGEST_LOG) cpu_yield_to_warp();
}

static void log_block(const char *site, const char *frame) {
    log_event(site, cpu_block.stack_top - frame, (struct details){0});
}

// How long a thread waits for another depends on the CPU's cores, and says nothing about a GPU. So that is left out.
static void note_polling(uintptr_t address) {
    struct thread_state *thread = &threads[cpu_block.current];
    thread->is_spinning = address && address == thread->polled;
    thread->polled = address;
}

// A struct that is not aligned to its size moves in pieces.
static void log_access(const struct access *access) {
    size_t piece = cpu_piece_size(access);
    note_polling(access->kind == VOLATILE_READ ? (uintptr_t)access->address : 0);
    for (size_t done = 0; done < access->size; done += piece)
        log_event(access->site, (uintptr_t)access->address + done, (struct details){piece, access->kind});
}

static void log_atomic(const struct atomic *atomic) {
    const struct access *access = &atomic->access;
    bool may_be_waiting = atomic->after == atomic->before && atomic->function != CUDA_CPU_SETTLE && !atomic->is_real;
    note_polling(may_be_waiting ? (uintptr_t)access->address : 0);
    log_event(
        access->site, (uintptr_t)access->address,
        (struct details){access->size, ATOMIC, atomic->function, atomic->is_real, atomic->after == atomic->before + 1});
}

static const struct event *next_event(unsigned lane) { return next_events[lane]; }
static struct thread_state *thread_of(unsigned lane) { return &threads[cpu_block.current_warp * WARP + lane]; }

// The lowest goes first: an access, then the deepest call, then by rank. A lane that has gone round a loop waits at its
// end.
static uint64_t place_in_line(unsigned lane) {
    const struct event *event = next_event(lane);
    const struct thread_state *thread = thread_of(lane);
    if (event->is.size) return event->site;
    const struct site *site = cpu_ops[event->site].site;
    bool goes_round = thread->block && thread->depth == event->address && thread->block->rank >= site->rank;
    return (uint64_t)(INT32_MAX - event->address) << 32 | (goes_round ? thread->block->rank + 1 : site->rank);
}

static unsigned lanes_that_go_next(unsigned waiting) {
    const struct event *first = next_event(__builtin_ctz(waiting));
    unsigned same = 0;
    FOR_EACH_LANE(lane, waiting) same |= (unsigned)(next_event(lane)->site == first->site) << lane;
    if (same == waiting) return same;
    uint64_t lowest = UINT64_MAX;
    FOR_EACH_LANE(lane, waiting) {
        uint64_t place = place_in_line(lane);
        if (place < lowest) first = next_event(lane), lowest = place;
    }
    same = 0;
    FOR_EACH_LANE(lane, waiting) same |= (unsigned)(next_event(lane)->site == first->site) << lane;
    return same;
}

// Most accesses have the pattern of one just before them, and share its array.
static const int32_t *keep_pattern(struct traced_warp *warp, const int32_t *offsets) {
    for (size_t back = 1; back <= smaller(warp->patterns.count, 4); back++) {
        const int32_t *earlier = warp->patterns.items[warp->patterns.count - back];
        if (memcmp(earlier, offsets, WARP * sizeof *offsets) == 0) return earlier;
    }
    APPEND(warp->patterns, memcpy(cpu_allocate(WARP * sizeof *offsets), offsets, WARP * sizeof *offsets));
    return warp->patterns.items[warp->patterns.count - 1];
}

static bool is_kept(struct traced_warp *warp, const struct site *site) {
    if (warp->bulk < BULK_KEPT) return true;
    if (!warp->tallies) warp->tallies = cpu_allocate(cpu_site_count * sizeof *warp->tallies);
    struct tally *tally = &warp->tallies[site->number];
    if (tally->kept_later < KEPT_LATER) return ++tally->kept_later;
    if (!warp->unbroken) warp->unbroken = warp->steps.count;
    tally->dropped++;
    return false;
}

// What a kernel allocates may be gone before the launch has ended, so all of that counts as one array.
static const struct region *region_at(uintptr_t address) {
    static const struct region heap = {.size = 8 << 20, .space = CUDA_CPU_DEVICE};
    const struct region *region = cpu_find_region(program_start + (address - (uintptr_t)program_start));
    return region && region->origin == FROM_KERNEL ? &heap : region;
}

static void add_access(struct traced_warp *warp, struct step step, const struct event *first) {
    int32_t offsets[WARP] = {0};
    uintptr_t last_line = 0, lines = 0;
    step.adds_one = true;
    FOR_EACH_LANE(lane, step.lanes) {
        const struct event *event = next_event(lane);
        offsets[lane] = (int32_t)(event->address - first->address);
        step.adds_one &= event->is.adds_one;
        lines += event->address / LINE != last_line;
        last_line = event->address / LINE;
    }
    warp->bulk += lines / 4;
    step.region = region_at(first->address);
    if (!step.region || !is_kept(warp, step.site)) return;
    step.address = first->address;
    step.offsets = keep_pattern(warp, offsets);
    step.size = first->is.size;
    step.kind = first->is.kind == ATOMIC ? ATOMIC : is_write(first->is.kind) ? WRITE : READ;
    step.is_volatile = first->is.kind == VOLATILE_READ || first->is.kind == VOLATILE_WRITE;
    step.atomic_function = first->is.atomic_function;
    step.is_real = first->is.is_real;
    APPEND(warp->steps, step);
}

static void add_step(struct traced_warp *warp, unsigned group) {
    const struct event *first = next_event(__builtin_ctz(group));
    struct step step = {cpu_ops[first->site].site, thread_of(__builtin_ctz(group))->block, group, 1};
    warp->bulk++;
    if (first->is.size) return add_access(warp, step, first);
    FOR_EACH_LANE(lane, group) {
        thread_of(lane)->block = step.site;
        thread_of(lane)->depth = first->address;
    }
    if (is_kept(warp, step.site)) APPEND(warp->steps, step);
}

// A lane that has yielded has more to come, so the joining stops when the log of one runs out.
static void join_lanes(void) {
    if (cpu_block.fate != BLOCK_IS_TRACED) return;
    unsigned waiting = 0, yielding = cpu_block.warps[cpu_block.current_warp].yielding;
    const struct event *ends[WARP];
    for (unsigned lane = 0; lane < WARP; lane++) {
        next_events[lane] = lanes[lane].log.items;
        ends[lane] = next_events[lane] + lanes[lane].log.count;
        waiting |= (unsigned)(lanes[lane].log.count > 0) << lane;
    }
    while (waiting && !(yielding & ~waiting)) {
        unsigned group = lanes_that_go_next(waiting);
        add_step(&cpu_traced_block->warps[cpu_block.current_warp], group);
        FOR_EACH_LANE(lane, group) {
            if (++next_events[lane] == ends[lane]) waiting &= ~(1U << lane);
        }
    }
    for (unsigned lane = 0; lane < WARP; lane++) {
        lanes[lane].log.count = ends[lane] - next_events[lane];
        if (lanes[lane].log.count)
            memmove(lanes[lane].log.items, next_events[lane], lanes[lane].log.count * sizeof(struct event));
    }
}

void cpu_finish_warp(struct traced_warp *warp) {
    if (!warp->tallies) return;
    FOR_EACH(step, warp->steps) warp->tallies[step->site->number].kept++;
    FOR_EACH(step, warp->steps) {
        const struct tally *tally = &warp->tallies[step->site->number];
        step->times = 1 + (float)tally->dropped / (float)tally->kept;
    }
    free(warp->tallies);
    warp->tallies = NULL;
}

static struct listener tracer = {.block_begins = begin_block,
                                 .basic_block = log_block,
                                 .traced_access = log_access,
                                 .traced_atomic = log_atomic,
                                 .warp_stops = join_lanes};
CPU_LISTEN(tracer, 140)
