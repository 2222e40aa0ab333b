// Follows which turn of which loops each thread is in. A warp's lanes make a request together only in the same
// turn: without this, a lane that skipped a branch would be paired with its neighbours' next turn.
#include "profile.h"

enum { MAX_DEPTH = 12 };

struct loop {
    const char *site;
    uint32_t outer_turn, count;
};

static struct nest {
    struct loop loops[MAX_DEPTH];
    unsigned depth;
    uint32_t turn;  // a hash of the sites and counts in `loops`
} threads[MAX_THREADS];

void cpu_turns_begin_block(void) {
    for (unsigned i = 0; i < cpu_block.launch->threads; i++) threads[i].depth = threads[i].turn = 0;
}

uint32_t cpu_current_turn(void) { return threads[cpu_block.current].turn; }

void cpu_note_turn(const char *site, bool goes_on) {
    struct nest *self = &threads[cpu_block.current];
    unsigned level = 0;
    while (level < self->depth && self->loops[level].site != site) level++;
    if (level == MAX_DEPTH) return;
    struct loop *loop = &self->loops[level];
    if (level == self->depth) *loop = (struct loop){site, self->turn, 0};
    uint32_t identity = (loop->outer_turn ^ (uint32_t)(loop->site - program_start)) * 0x9e3779b1U;
    self->turn = goes_on ? identity + ++loop->count : loop->outer_turn;
    self->depth = level + goes_on;
}
