// What the checker's files share. It knows the runtime only through events.h; listen.c says which file takes which.
//
// One thread runs at a time, so one clock, cpu_now, dates every access. It ticks at whatever can order two accesses:
// an operation, a block, a barrier, a fence. Two accesses race when they touch the same byte, one of them writes,
// and none of those lies between them in a way that a GPU would have to respect.
#pragma once
#include "cuda_cpu/events.h"

// Memory that nothing has written is filled with this where the checker cannot see every write. As a float, it is NaN.
#define UNTOUCHED 0x7fa5c3e1U

// The host's own buffers are not watched, so only their first word is marked. As a float, this is next to nothing.
#define UNTOUCHED_ON_HOST 0x006b3e1dU
static inline void *mark_host_buffer(void *buffer, size_t size) {
    if (buffer && size >= sizeof(uint32_t)) memcpy(buffer, &(uint32_t){UNTOUCHED_ON_HOST}, sizeof(uint32_t));
    return buffer;
}

static inline const char *verb_for(enum access_kind kind) {
    return kind == ATOMIC ? "updates" : is_write(kind) ? "writes" : "reads";
}

// The bytes of word `word` that lie in [start, end), one bit each.
static inline unsigned bytes_of_word(size_t word, size_t start, size_t end) {
    unsigned bytes = 0xf;
    if (start > word * 4) bytes &= 0xf << start % 4;
    if (end < word * 4 + 4) bytes &= (1U << end % 4) - 1;
    return bytes;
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

static inline unsigned current_use(void) {
    return cpu_block.threads[cpu_block.current].uses % (1 << CUDA_CPU_USE_BITS);
}

// sites.c: each instruction that has touched GPU memory

struct site {
    const char *address;
    uint32_t first_in_block;  // when it first ran in the latest block that ran it
    unsigned use;             // what the source does with its value
    enum cuda_cpu_atomic_function function;
    bool is_volatile, one_block;
    bool feeds_atomic;   // a read that only guesses what an atomic will find, as in a compare-and-swap loop
    bool feeds_shuffle;  // a read of an unset variable, which a shuffle may well not use
};
extern struct site cpu_sites[];
extern uint16_t *cpu_site_numbers;
unsigned cpu_add_site(const char *address);
static inline unsigned cpu_site_number(const char *address) {
    unsigned number = cpu_site_numbers && is_program_code(address) ? cpu_site_numbers[address - program_start] : 0;
    return number ? number : cpu_add_site(address);
}

// shadow.c: the checker's record of each region

struct shadow {
    size_t words;           // that it has room for. The dynamic shared array's size changes with each launch
    uint8_t *written;       // for each word, one bit a byte
    struct cell *cells;     // null until a trace is left
    uint32_t (*asides)[2];  // for each word, the start of each chain; null until one is needed
    LIST(struct spill *) spills;
    const char *garbage_from;  // the site of a copy from a host buffer that had not been set
    unsigned block_serial;     // shared memory starts unwritten in each block
};
static inline struct shadow *shadow_of(const struct region *region) { return region->note; }
static inline size_t words_in(const struct region *region) { return region->size / 4 + 1; }
static inline bool is_written(const struct region *region, size_t offset) {
    return shadow_of(region)->written[offset / 4] >> offset % 4 & 1;
}
void cpu_make_shadow(struct region *region);
void cpu_drop_shadow(struct region *region);
void cpu_mark_written(struct region *region, size_t offset, size_t size);
bool cpu_host_wrote(const struct region *region, size_t offset);
void cpu_check_row(const struct copy *copy, const char *to, const char *from);

// history.c: who has used each word

enum role {
    PLAIN_READ,
    PEEK,  // a read that expects atomics and flags to change under it
    POLL,  // one that waits for them to
    PLAIN_WRITE,
    SIGNAL,  // a volatile write
    UPDATE,  // an atomic
    SPILLED
};
static inline bool changes(enum role role) { return role >= PLAIN_WRITE; }

struct trace {
    uint32_t time;  // 0 if there is no trace here
    uint32_t site : 15, thread : 10, role : 3;
    uint32_t bytes : 4;  // one bit for each byte of the word
};

// The traces of one 4-byte word that a later access must not overtake. Few words need more than three.
enum { TRACES_IN_CELL = 3 };
struct cell {
    struct trace traces[TRACES_IN_CELL];
};
struct history {
    struct trace *items;
    size_t count;
};
// A cell that has spilled holds the spill's number, in place of its first trace's time.
struct spill {
    size_t count, capacity;
    struct trace traces[];
};
static inline bool has_spilled(const struct cell *cell) { return cell->traces[0].role == SPILLED; }
void cpu_make_cells(struct region *region);

static inline struct history history_of(const struct region *region, size_t word) {
    const struct shadow *shadow = shadow_of(region);
    if (!shadow->cells) return (struct history){NULL, 0};
    struct cell *cell = &shadow->cells[word];
    if (has_spilled(cell)) {
        struct spill *spill = shadow->spills.items[cell->traces[0].time];
        return (struct history){spill->traces, spill->count};
    }
    size_t count = 0;
    while (count < TRACES_IN_CELL && cell->traces[count].time) count++;
    return (struct history){cell->traces, count};
}

void cpu_rewrite_history(struct region *region, size_t word, size_t kept, struct trace added);

// Where threads meet in ways other than barriers, traces that would be redundant are set aside and not dropped.
enum chain { READS, UPDATES };
void cpu_set_aside(struct region *region, size_t word, struct trace trace);
struct aside {
    const void *owner;
    struct trace trace;
    uint32_t next;
};
const struct aside *cpu_first_aside(const struct region *region, size_t word, enum chain chain);
const struct aside *cpu_next_aside(const struct region *region, const struct aside *aside);
void cpu_drop_asides(struct region *region, size_t word, enum chain chain);
void cpu_forget_asides(bool across_blocks);

// order.c: streams and the host

struct past_operation {
    uint32_t start;
    unsigned slot;
    const char *name, *site;
    bool fenced;
};
extern uint32_t cpu_now;
extern uint32_t cpu_operation_start;
extern uint32_t cpu_settled_before;  // all that happened earlier than this precedes the running operation
extern bool cpu_host_is_behind;      // some operation has not been waited for
extern bool cpu_streams_in_use;
extern __thread bool cpu_in_operation;
uint32_t cpu_tick(void);
struct past_operation *cpu_operation_at(uint32_t time);
bool cpu_precedes_operation(uint32_t time);
bool cpu_precedes_host(uint32_t time);
void cpu_host_hears_from(uint32_t time);
void cpu_lock_checker(void);
void cpu_unlock_checker(void);
void cpu_begin_operation(const struct operation *operation);
void cpu_end_operation(const struct operation *operation);
void cpu_record_event(cudaEvent_t event);
void cpu_await_event(cudaEvent_t event);
void cpu_note_host_waited(cudaStream_t stream, cudaEvent_t event);
void cpu_check_timer(cudaEvent_t stop);

// meetings.c: what orders the threads of one launch

extern struct meetings {
    uint32_t block_start, barrier;
    uint32_t whole_warp[MAX_WARPS];
    uint32_t lanes[MAX_THREADS][WARP];  // when each thread last heard from each lane of its warp
} cpu_met;
void cpu_meetings_begin_launch(void);
void cpu_meetings_begin_block(void);
void cpu_pass_barrier(void);
void cpu_pass_warp_call(unsigned warp, unsigned group, bool orders_memory);
uint64_t cpu_block_at(uint32_t time);

// handover.c: data that is handed over by a fence and a flag

extern bool cpu_any_fence;  // in this launch
void cpu_handovers_begin_launch(void);
void cpu_handovers_begin_block(void);
void cpu_pass_fence(bool whole_device);
bool cpu_has_fenced(void);
void cpu_pool_knowledge(unsigned first_thread, unsigned count, unsigned lanes);
void cpu_release(const char *flag);
void cpu_acquire(const char *flag);
bool cpu_was_handed_over(struct trace earlier);

// Whether a GPU must finish `earlier` before what the current thread does now.
static inline bool is_ordered(struct trace earlier) {
    if (earlier.time < cpu_settled_before) return true;
    if (earlier.time < cpu_operation_start) return cpu_precedes_operation(earlier.time);
    unsigned self = cpu_block.current;
    if (earlier.time >= cpu_met.block_start) {
        if (earlier.thread == self || earlier.time < cpu_met.barrier) return true;
        if (earlier.thread / WARP == self / WARP &&
            earlier.time < larger(cpu_met.whole_warp[self / WARP], cpu_met.lanes[self][earlier.thread % WARP]))
            return true;
    }
    return cpu_any_fence && cpu_was_handed_over(earlier);
}

// races.c, looks.c, race_reports.c

struct race {
    const struct region *region;
    size_t offset;
    struct trace earlier, later;
};
void cpu_record_access(const struct access *access);
void cpu_record_atomic(const struct atomic *atomic);
void cpu_record_copy(struct region *region, size_t offset, size_t size, enum role role, const struct operation *copy);
void cpu_record_release(struct region *region);
extern uint32_t cpu_last_heeded;  // when a thread last acted on what an atomic or a flag told it
bool cpu_resets_total(struct trace store, struct trace add);
extern bool cpu_write_is_unsettled;
void cpu_settle_write(void);
void cpu_note_look(const struct access *access, unsigned site);
void cpu_check_look_then_store(const struct access *write, unsigned site);
void cpu_check_look_then_atomic(const struct atomic *atomic, unsigned site);
void cpu_report_open_lock(const struct race *race);
void cpu_report_race(const struct race *race);
void cpu_report_lost_update(const struct race *race);

// access.c, host.c, locals.c, heap.c, aliases.c

void cpu_check_access(const struct access *access);
void cpu_check_atomic(const struct atomic *atomic);
void cpu_check_host_access(const struct access *access);
void cpu_check_host_buffers(const struct copy *copy);
void cpu_report_host_copy(const char *site, const char *call, const struct cuda_cpu_variable *variable);
void cpu_check_stack_access(const struct access *access);
extern bool cpu_garbage_was_copied;
void cpu_check_for_garbage(const struct access *read);
void cpu_begin_local(const struct cuda_cpu_local *local);
void cpu_end_local(const char *address);
void cpu_locals_begin_block(void);
void cpu_locals_thread_stops(void);
const struct cuda_cpu_local *cpu_find_local(const char *address);
const char *cpu_find_heap_block(const char *address, size_t *size);
void cpu_note_dynamic_name(const char *element, const char *name);
void cpu_check_aliases(const struct access *access);

// libraries.c

void cpu_check_operand(const struct operation *call, const struct access *access);
void cpu_check_algorithm_access(const struct access *access);

// threads.c

void cpu_threads_begin_block(void);
void cpu_note_kernel_end(void);
void cpu_check_barrier(void);
void cpu_check_warp_call(unsigned warp, unsigned group);
void cpu_note_progress(void);  // something happened that a spinning thread could notice
void cpu_note_spin(const void *frame);
void cpu_check_spinners(void);

// undefined.c, formats.c

void cpu_check_undefined(const struct undefined *problem);
__attribute__((noreturn)) void cpu_report_misaligned(const char *address, size_t alignment, const char *site);
void cpu_settle_bad_index(bool explained);
extern bool cpu_bad_index_is_unsettled;
bool cpu_thread_has_bad_number(void);
void cpu_note_garbage_in(unsigned warp);
void cpu_check_format(const char *site, const char *format, const struct cuda_cpu_print_argument *arguments,
                      size_t count);

// calls.c

void cpu_note_refused_launch(const struct launch *launch, cudaError_t error, const char *rule);
void cpu_note_error_read(void);
void cpu_report_ignored_launch(void);
void cpu_report_misuse(const struct misuse *misuse);
void cpu_check_fill(double value, bool is_real, enum cuda_cpu_element element);

// findings.c

struct suspicion {
    const char *title, *site, *other_site;  // repeats have the same three
    enum severity severity;
    const void *cure;        // findings with the same one, in one launch, are shown as one
    const bool *excused;     // if this is true by the end of the launch, the finding is dropped
    bool explained_by_race;  // likewise, if its line turns out to race
};
static inline struct suspicion error_at(const char *site, const char *title) {
    return (struct suspicion){.title = title, .site = site, .severity = ERROR};
}
bool cpu_is_repeat(struct suspicion suspicion);  // counts it, if so
__attribute__((format(printf, 2, 3))) void cpu_add_finding(struct suspicion suspicion, const char *format, ...);
void cpu_publish_findings(void);
void cpu_sum_up(int *status);
const char *cpu_describe(const struct region *region);
