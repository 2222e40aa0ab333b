// Gathers the lanes' accesses into requests, and publishes each with its price. A request is one instruction, in one
// turn of its loops; if lanes run it several times in that turn, their nth times go together.
#include "profile.h"

struct entry {
    struct touch touch;
    uint32_t turn, position;
};

struct lane_log {
    struct entry *items;
    size_t count, capacity, next;
};

// What the running warp has done at one instruction.
struct log {
    struct source source;
    struct lane_log lanes[WARP];
    struct log *next_open;
    bool open;
};

static struct source *logs_by_site[SOURCE_BUCKETS];
static struct log *open_logs;

static void log_touch(const struct access *access, struct touch touch) {
    enum cuda_cpu_space space = access->region->space;
    struct source source = {cpu_block.launch->kernel, access->site,
                            space == CUDA_CPU_MANAGED || space == CUDA_CPU_PINNED ? CUDA_CPU_DEVICE : space,
                            access->kind == ATOMIC   ? ATOMIC
                            : is_write(access->kind) ? WRITE
                                                     : READ,
                            NULL};
    struct log *log = record_for(logs_by_site, source, sizeof *log);
    if (!log->open) {
        log->open = true;
        log->next_open = open_logs;
        open_logs = log;
    }
    struct lane_log *lane = &log->lanes[cpu_block.current % WARP];
    APPEND(*lane, (struct entry){touch, cpu_current_turn(), lane->count});
}

static void log_access(const struct access *access) {
    if (!access->region || access->kind == ATOMIC || access->shape == IN_MATRIX) return;
    size_t piece = cpu_piece_size(access);
    for (size_t done = 0; done < access->size; done += piece)
        log_touch(access, (struct touch){(uintptr_t)access->address + done, piece, false});
}

// Shared memory has one instruction that adds up the lanes which add 1 to the same word.
static void log_atomic(const struct atomic *atomic) {
    const struct access *access = &atomic->access;
    bool counts_together =
        access->region->space == CUDA_CPU_SHARED && access->size == 4 && atomic->after == atomic->before + 1;
    log_touch(access, (struct touch){(uintptr_t)access->address, access->size, !counts_together});
}

static bool lanes_in_step(const struct lane_log *logs) {
    const struct lane_log *longest = logs;
    for (unsigned lane = 1; lane < WARP; lane++) longest = logs[lane].count > longest->count ? &logs[lane] : longest;
    for (const struct lane_log *log = logs; log < logs + WARP; log++) {
        for (size_t i = 0; i < log->count; i++) {
            if (log->items[i].turn != longest->items[i].turn) return false;
        }
    }
    return true;
}

static int compare_entries(const void *first, const void *second) {
    const struct entry *x = first;
    const struct entry *y = second;
    if (x->turn != y->turn) return x->turn < y->turn ? -1 : 1;
    return x->position < y->position ? -1 : 1;
}

// Takes from the logs the touches of the lowest turn that any has next. False once they are empty.
static bool take_request(struct lane_log *logs, struct touch *lanes) {
    uint64_t turn = UINT64_MAX;
    for (const struct lane_log *log = logs; log < logs + WARP; log++) {
        if (log->next < log->count) turn = smaller(turn, log->items[log->next].turn);
    }
    for (unsigned lane = 0; lane < WARP; lane++) {
        struct lane_log *log = &logs[lane];
        bool takes_part = log->next < log->count && log->items[log->next].turn == turn;
        lanes[lane] = takes_part ? log->items[log->next++].touch : (struct touch){0};
    }
    return turn != UINT64_MAX;
}

static void publish_request(const struct source *source, const struct touch *lanes) {
    struct price price = cpu_price(lanes, source->space, source->kind);
    struct request request = {source->kernel,
                              source->site,
                              source->space,
                              source->kind,
                              cpu_block.index,
                              cpu_block.current_warp,
                              0,
                              price.cost,
                              price.ideal,
                              0,
                              price.waste,
                              price.in_a_row,
                              1};
    for (unsigned lane = 0; lane < WARP; lane++) {
        request.lanes |= (unsigned)(lanes[lane].size != 0) << lane;
        request.fingerprint = request.fingerprint * 31 + lanes[lane].address + lanes[lane].size;
    }
    PUBLISH(request, &request);
}

static void close_log(struct log *whole) {
    struct lane_log *logs = whole->lanes;
    bool in_step = lanes_in_step(logs);
    for (struct lane_log *log = logs; !in_step && log < logs + WARP; log++) {
        if (log->count) qsort(log->items, log->count, sizeof *log->items, compare_entries);
    }
    for (struct touch lanes[WARP]; take_request(logs, lanes);) publish_request(&whole->source, lanes);
    for (struct lane_log *log = logs; log < logs + WARP; log++) log->count = log->next = 0;
    whole->open = false;
}

static void close_logs(void) {
    for (; open_logs; open_logs = open_logs->next_open) close_log(open_logs);
}

static struct listener gatherer = {.block_begins = cpu_turns_begin_block,
                                   .loop_tested = cpu_note_turn,
                                   .access = log_access,
                                   .atomic = log_atomic,
                                   .warp_stops = close_logs,
                                   .fault_begins = close_logs};

// It comes last, when it is known whether anyone wants requests.
__attribute__((constructor(190))) static void start_if_wanted(void) {
    if (IS_HEARD(access) && IS_HEARD(request)) cpu_listen(&gatherer);
}
