// Follows data that threads hand each other: one writes it, fences, and sets a flag; another sees the flag.
//
// A fence vouches for all that its thread had done or seen by then. What a thread knows is a set of fences, kept as a
// graph: each fact is a fence, or the union of two older facts. Writing a flag leaves the writer's knowledge on it,
// and reading it picks that up. Barriers and warp functions pool what their threads know.
#include <search.h>

#include "check.h"

enum { NOTHING };

struct fact {
    uint32_t time;
    uint32_t older[2];
    uint32_t block_start, barrier, warp_met;  // as they were at a fence. The first is 0 in a union
    uint16_t thread;
    bool whole_device;
    uint32_t known_to;  // the newest fact that this one was found to be part of
};

struct flag {
    const char *address;
    uint32_t knowledge, time;
};

bool cpu_any_fence;
static LIST(struct fact) facts;  // oldest first
static uint32_t knowledge[MAX_THREADS];
static bool fenced[MAX_THREADS];
static void *flags;

// The facts from `newest` down to `swept` that are part of `newest` are marked so. Threads that know the same share it.
static uint32_t newest, swept;

void cpu_handovers_begin_launch(void) {
    cpu_any_fence = false;
    facts.count = newest = 0;
    APPEND(facts, (struct fact){0});
    tdestroy(flags, free);
    flags = NULL;
    memset(knowledge, 0, sizeof knowledge);
    memset(fenced, 0, sizeof fenced);
}

void cpu_handovers_begin_block(void) {
    if (!cpu_any_fence) return;
    memset(knowledge, 0, sizeof knowledge);
    memset(fenced, 0, sizeof fenced);
}

static bool plainly_holds(uint32_t whole, uint32_t part) {
    return part == NOTHING || whole == part || facts.items[whole].older[0] == part ||
           facts.items[whole].older[1] == part;
}

static uint32_t unite(uint32_t x, uint32_t y) {
    if (plainly_holds(x, y)) return x;
    if (plainly_holds(y, x)) return y;
    APPEND(facts, (struct fact){.time = cpu_now, .older = {x, y}});
    return facts.count - 1;
}

void cpu_pass_fence(bool whole_device) {
    unsigned self = cpu_block.current;
    uint32_t warp_met = larger(cpu_met.whole_warp[self / WARP], cpu_met.lanes[self][self % WARP]);
    APPEND(facts, (struct fact){cpu_tick(),
                                {knowledge[self]},
                                cpu_met.block_start,
                                cpu_met.barrier,
                                warp_met,
                                self,
                                whole_device,
                                NOTHING});
    knowledge[self] = facts.count - 1;
    cpu_any_fence = fenced[self] = true;
    cpu_operation_at(cpu_now)->fenced |= whole_device;
}

bool cpu_has_fenced(void) { return fenced[cpu_block.current]; }

void cpu_pool_knowledge(unsigned first_thread, unsigned count, unsigned lanes) {
    if (!cpu_any_fence) return;
    uint32_t *known = &knowledge[first_thread];
    uint32_t pooled = NOTHING, last = NOTHING;
    for (unsigned i = 0; i < count; i++) {
        if (lanes & lane_bit(i) && known[i] != last) pooled = unite(pooled, last = known[i]);
    }
    for (unsigned i = 0; i < count; i++) {
        if (lanes & lane_bit(i)) known[i] = pooled;
    }
}

static struct flag *find_flag(const char *address) {
    struct flag **found = tfind(&(struct flag){.address = address}, &flags, cpu_compare_addresses);
    if (!found) return NULL;
    // Each block has a flag of its own at this address.
    if (cuda_cpu_is_shared(address) && (*found)->time < cpu_met.block_start) (*found)->knowledge = NOTHING;
    return *found;
}

void cpu_release(const char *address) {
    if (knowledge[cpu_block.current] == NOTHING) return;
    struct flag *flag = find_flag(address);
    if (!flag) {
        flag = cpu_allocate(sizeof *flag);
        flag->address = address;
        tsearch(flag, &flags, cpu_compare_addresses);
    }
    flag->knowledge = unite(flag->knowledge, knowledge[cpu_block.current]);
    flag->time = cpu_now;
}

void cpu_acquire(const char *address) {
    const struct flag *flag = find_flag(address);
    if (flag) knowledge[cpu_block.current] = unite(knowledge[cpu_block.current], flag->knowledge);
}

static bool is_part_of(uint32_t whole, uint32_t part) {
    if (newest != whole) facts.items[newest = swept = whole].known_to = whole;
    for (; swept > part; swept--) {
        const struct fact *fact = &facts.items[swept];
        if (fact->known_to != whole) continue;
        facts.items[fact->older[0]].known_to = facts.items[fact->older[1]].known_to = whole;
    }
    return facts.items[part].known_to == whole;
}

static bool vouches_for(const struct fact *fence, struct trace earlier) {
    if (!fence->block_start || !(fence->whole_device || fence->block_start == cpu_met.block_start)) return false;
    return earlier.time < fence->time &&
           (earlier.thread == fence->thread || earlier.time < fence->barrier ||
            (earlier.thread / WARP == fence->thread / WARP && earlier.time < fence->warp_met));
}

bool cpu_was_handed_over(struct trace earlier) {
    uint32_t known = knowledge[cpu_block.current];
    if (facts.items[known].time <= earlier.time) return false;
    uint32_t first = last_started(&facts.items->time, sizeof *facts.items, facts.count, earlier.time) + 1;
    for (uint32_t i = first; i <= known && facts.items[i].block_start <= earlier.time; i++) {
        if (vouches_for(&facts.items[i], earlier) && is_part_of(known, i)) return true;
    }
    return false;
}
