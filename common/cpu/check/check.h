// What the checker's files share.
//
// The checker runs one thread at a time, so one clock, cpu_now, dates every access. It ticks at whatever can
// order two accesses: an operation, a block, a barrier, a fence. Two accesses race when they touch the same
// byte, one of them writes, and none of those lies between them in a way that a GPU would have to respect.
#pragma once
#include "../runtime/block.h"

struct access {
    uint32_t time;  // 0 if there has been none
    uint32_t site : 15, thread : 10, kind : 3;
    uint32_t bytes : 4;  // one bit for each byte of the word
};

// The history of one 4-byte word: its last write, and two other accesses that a later write must not overtake.
struct cell {
    struct access write, others[2];
};

struct shadow {
    struct cell *cells;
    uint8_t *written;       // for each word, one bit a byte
    size_t bytes;           // that those two take
    unsigned block_serial;  // shared memory starts unwritten in each block
};

static inline bool is_write(enum access_kind kind) { return kind >= WRITE; }
static inline bool is_plain(enum access_kind kind) { return kind == READ || kind == WRITE; }
static inline const char *verb_for(enum access_kind kind) {
    return kind == ATOMIC ? "updates" : is_write(kind) ? "writes" : "reads";
}

static inline bool is_written(const struct region *region, size_t offset) {
    return region->shadow->written[offset / 4] >> offset % 4 & 1;
}

// As cpu_find_region, for a kernel's thread, which also has shared memory.
static inline struct region *region_in_kernel(const void *address) {
    return cuda_cpu_is_shared(address) ? cpu_find_shared(address) : cpu_find_region(address);
}

// Of `count` records in order of their start times, which lie `stride` bytes apart, the last that had started by
// `time`.
static inline size_t last_started(const uint32_t *first_start, size_t stride, size_t count, uint32_t time) {
    size_t found = 0;
    for (size_t end = count; found + 1 < end;) {
        size_t middle = (found + end) / 2;
        if (*(const uint32_t *)((const char *)first_start + middle * stride) <= time) {
            found = middle;
        } else {
            end = middle;
        }
    }
    return found;
}

// The bytes of word `word` that lie in [start, end).
static inline unsigned bytes_of_word(size_t word, size_t start, size_t end) {
    unsigned bytes = 0xf;
    if (start > word * 4) bytes &= 0xf << start % 4;
    if (end < word * 4 + 4) bytes &= (1U << end % 4) - 1;
    return bytes;
}

// sites.c: each instruction that has touched GPU memory

struct site {
    const char *address;
    bool feeds_atomic;  // a read whose thread goes on to an atomic on the same word, as in a compare-and-swap loop
    struct counter *counters;
};
extern struct site cpu_sites[];
extern uint16_t *cpu_site_numbers;
unsigned cpu_add_site(const char *address);
static inline unsigned cpu_site_number(const char *address) {
    unsigned number = cpu_site_numbers && is_program_code(address) ? cpu_site_numbers[address - program_start] : 0;
    return number ? number : cpu_add_site(address);
}

// order.c

struct past_operation {
    uint32_t start;
    unsigned slot;
    const char *name, *site;
};
extern uint32_t cpu_now;
extern uint32_t cpu_operation_start;
extern uint32_t cpu_settled_before;  // all that happened earlier than this precedes the running operation
extern bool cpu_host_is_behind;      // some operation has not been waited for
extern bool cpu_streams_in_use;
extern __thread bool cpu_in_operation;
uint32_t cpu_tick(void);
const struct past_operation *cpu_operation_at(uint32_t time);
bool cpu_precedes_operation(uint32_t time);
bool cpu_precedes_host(uint32_t time);
void cpu_lock_checker(void);
void cpu_unlock_checker(void);

// races.c

void cpu_races_begin_launch(void);
void cpu_races_begin_block(void);
void cpu_races_pass_barrier(void);
void cpu_races_pass_warp_call(unsigned warp, unsigned group, bool orders_memory);
void cpu_record_access(struct region *region, size_t offset, size_t size, enum access_kind kind, unsigned site);
void cpu_record_copy(struct region *region, size_t offset, size_t size, enum access_kind kind,
                     const struct operation *copy);
void cpu_settle_write(void);
extern bool cpu_write_is_unsettled;

// race_reports.c

struct race {
    const struct region *region;
    size_t offset;
    struct access earlier, later;
};
void cpu_report_thread_race(const struct race *race, uint64_t earlier_block);
void cpu_report_stream_race(const struct race *race);
void cpu_check_host_access(struct region *region, const char *address, size_t size, enum access_kind kind,
                           const char *site);

// shadow.c

void cpu_mark_written(struct region *region, size_t offset, size_t size);
bool cpu_host_wrote(const struct region *region, size_t offset);

// access.c

void cpu_survey_harmless_memory(void);

// undefined.c

__attribute__((noreturn)) void cpu_report_misaligned(const char *address, size_t alignment, const char *site);
void cpu_settle_bad_index(bool explained);
extern bool cpu_bad_index_is_unsettled;

// calls.c

void cpu_check_arguments(const struct launch *launch);
void cpu_report_ignored_launch(void);

// findings.c

enum severity { WARNING, ERROR };
struct finding_key {
    const char *title, *site, *other_site;
};
struct finding {
    struct finding_key key;
    enum severity severity;
    const bool *excused;     // if this is true by the end of the launch, the finding is dropped
    bool explained_by_race;  // likewise, if its line turns out to race
};
bool cpu_is_repeat(struct finding_key key);  // counts it, if so
__attribute__((format(printf, 2, 3))) void cpu_add_finding(struct finding finding, const char *format, ...);
void cpu_print_findings(void);
const char *cpu_describe(const struct region *region);
const char *cpu_space_name(enum cuda_cpu_space space);

// loops.c

void cpu_loops_begin_thread(void);
uint32_t cpu_current_turn(void);

// prices.c

struct touch {
    uint64_t address : 56, size : 7;  // a size of 0 marks a lane that takes no part
    uint64_t alone : 1;               // an atomic, which cannot share its turn with another lane at the same address
};

struct price {
    unsigned cost, ideal;
};
struct price cpu_price(const struct touch *lanes, enum cuda_cpu_space space, enum access_kind kind);

// counts.c, profile.c

struct counter {
    const char *kernel, *site;  // addresses in the code
    enum cuda_cpu_space space;
    enum access_kind kind;
    uint64_t requests, cost, ideal;
    uint64_t fingerprint;  // of all the addresses, in order
    struct lane_log *lanes;
    struct counter *next_at_site, *next_open, *next;
    bool open;
};
extern bool cpu_counting;
extern struct counter *cpu_counters;
extern const char *cpu_kernel_site;
void cpu_count(unsigned site, enum cuda_cpu_space space, enum access_kind kind, const char *address, size_t size);
void cpu_count_atomic(unsigned site, const char *address, size_t size, bool adds_one);
void cpu_write_profile(void);
