// What the profile's files share. It knows the runtime only through events.h.
//
// In a checking build, requests.c gathers the lanes' accesses into requests, prices them and publishes them. In a
// profiling build ../estimate does. counts.c adds them up by line, and table.c prints that.
#pragma once
#include "cuda_cpu/events.h"

// turns.c

void cpu_turns_begin_block(void);
void cpu_note_turn(const char *site, bool goes_on);
uint32_t cpu_current_turn(void);

// prices.c

struct touch {
    uint64_t address : 56, size : 7;  // a size of 0 marks a lane that takes no part
    uint64_t alone : 1;               // an atomic, which cannot share its turn with another lane at the same address
};

struct price {
    unsigned cost, ideal;
    unsigned waste;  // the cost beyond what as many lanes would take if each had the next element
    bool in_a_row;
};
struct price cpu_price(const struct touch *lanes, enum cuda_cpu_space space, enum access_kind kind);

// A struct that is not aligned to its size moves in pieces. The pieces are guessed to be words, where they can be.
static inline size_t cpu_piece_size(const struct access *access) {
    return access->shape == AT_ONCE ? access->size : access->size % 4 == 0 ? 4 : access->size % 2 == 0 ? 2 : 1;
}

// counts.c, table.c

struct row {
    const struct cuda_cpu_kernel *kernel;
    const char *file;
    int line;
    enum cuda_cpu_space space;
    enum access_kind kind;
    double requests, cost, ideal;
    double waste, waste_in_rows;  // the second is the part that is due only to where a row starts
    size_t kernel_order;
    uint64_t fingerprint;  // of all the addresses, in order
};
size_t cpu_count_by_line(const struct row **rows);  // once the program has ended
static inline const char *access_name(enum access_kind kind) {
    return kind == ATOMIC ? "atomic" : kind == WRITE ? "write" : "read";
}
void cpu_print_lines(const struct cuda_cpu_kernel *kernel);
const char *cpu_short_place(struct source_line where);  // "main.cu:30", until the next call

// One instruction of one kernel, in one kind of memory. It begins whatever is kept for each.
struct source {
    const struct cuda_cpu_kernel *kernel;
    const char *site;
    enum cuda_cpu_space space;
    enum access_kind kind;
    struct source *next;
};
enum { SOURCE_BUCKETS = 4096 };

// Finds it in a hash table, or adds a zeroed record of `size` bytes for it.
static inline void *record_for(struct source **table, struct source wanted, size_t size) {
    struct source **link = &table[(uintptr_t)wanted.site % SOURCE_BUCKETS];
    for (; *link; link = &(*link)->next) {
        const struct source *known = *link;
        if (known->site == wanted.site && known->kernel == wanted.kernel && known->space == wanted.space &&
            known->kind == wanted.kind)
            return *link;
    }
    return *link = memcpy(cpu_allocate(size), &wanted, sizeof wanted);
}
