// What the profile's files share. It knows the runtime only through events.h.
//
// requests.c gathers the lanes' accesses into requests, prices them and publishes them. table.c adds them up.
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
    bool in_a_row;
};
struct price cpu_price(const struct touch *lanes, enum cuda_cpu_space space, enum access_kind kind);

// A struct that is not aligned to its size moves in pieces. The pieces are guessed to be words, where they can be.
static inline size_t cpu_piece_size(const struct access *access) {
    return access->shape == AT_ONCE ? access->size : access->size % 4 == 0 ? 4 : access->size % 2 == 0 ? 2 : 1;
}

// table.c

void cpu_write_field(FILE *out, const char *text);  // of a CSV row, with its comma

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
