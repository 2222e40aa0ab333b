// Judges a thread that looks at a word and then changes it, while another thread could come between the two.
#include "check.h"

// A thread's latest reads that decided a branch.
enum { LOOKS = 4 };
struct look {
    const char *address;
    uint32_t time, value;
    unsigned site;
};
static struct {
    struct look looks[LOOKS];
    unsigned count;
} threads[MAX_THREADS];

// The latest thread to wait for a word to hold some value, and then to overwrite that value.
static struct {
    struct look look;
    struct trace write;
} taken;

static uint32_t value_at(const char *address, size_t size) {
    uint32_t value = 0;
    memcpy(&value, address, smaller(size, sizeof value));
    return value;
}

void cpu_note_look(const struct access *access, unsigned site) {
    __typeof__(&threads[0]) self = &threads[cpu_block.current];
    self->looks[self->count++ % LOOKS] =
        (struct look){access->address, cpu_now, value_at(access->address, access->size), site};
}

// The current thread's latest look at `address` that has not been taken yet, if no barrier has come since.
static struct look take_look(const char *address) {
    __typeof__(&threads[0]) self = &threads[cpu_block.current];
    for (unsigned age = 1; age <= LOOKS; age++) {
        struct look *kept = &self->looks[(self->count - age) % LOOKS], look = *kept;
        if (look.address != address || look.time < cpu_met.barrier) continue;
        kept->address = NULL;
        return look;
    }
    return (struct look){0};
}

// In `while (*lock) {} *lock = 1;` one thread after another waits for the same value. With tickets, each has its own.
static void check_taking(const struct access *write, unsigned site, uint32_t overwritten, struct look look) {
    const struct site *read = &cpu_sites[look.site];
    if (!look.address || !read->is_volatile || !(read->use & CUDA_CPU_COMMITS) || look.value != overwritten) return;
    struct trace trace = {cpu_now, site, cpu_block.current, SIGNAL};
    bool by_another = taken.write.thread != trace.thread || taken.write.time < cpu_met.block_start;
    bool is_recent = taken.write.time >= cpu_operation_start &&
                     (taken.write.time < cpu_met.block_start || taken.write.time >= cpu_met.barrier) &&
                     (taken.write.time >= cpu_met.block_start || write->region->space != CUDA_CPU_SHARED);
    if (by_another && is_recent && taken.write.site == site && taken.look.address == look.address &&
        taken.look.value == look.value)
        cpu_report_open_lock(&(struct race){write->region, write->address - write->region->base, taken.write, trace});
    taken.look = look;
    taken.write = trace;
}

void cpu_check_look_then_store(const struct access *write, unsigned site) {
    check_taking(write, site, value_at(write->address, write->size), take_look(write->address));
    while (take_look(write->address).address) continue;
}

static bool is_heeded(void) { return current_use() & (CUDA_CPU_TESTED | CUDA_CPU_MATCHED); }

// Whether an atomic makes up for a stale read of the same word just before it.
static bool forgives(const struct atomic *atomic, const struct site *read) {
    if (atomic->function == CUDA_CPU_COMPARE_AND_SWAP && current_use() & CUDA_CPU_AWAITED) return true;
    if (atomic->function == CUDA_CPU_ACCUMULATE && !is_heeded()) return false;
    if (read->use & CUDA_CPU_COMMITS && current_use() & CUDA_CPU_DISCARDED) return false;
    return read->use & CUDA_CPU_TESTED;
}

// To read a word and then replace it is safe if only the first thread does, as when it claims a slot. If one thread
// after another replaces it, two of them can start from the same value, and one must notice and try again.
static void check_lost_update(const struct atomic *atomic, unsigned site) {
    const struct region *region = atomic->access.region;
    size_t offset = atomic->access.address - region->base;
    struct history history = history_of(region, offset / 4);
    const struct trace *read = NULL, *rival = NULL;
    FOR_EACH(earlier, history) {
        bool is_own = earlier->thread == cpu_block.current && earlier->time >= cpu_met.barrier;
        if (is_own && !changes(earlier->role)) read = earlier;
        if (earlier->role == UPDATE && earlier->site == site && !is_ordered(*earlier)) rival = earlier;
    }
    if (!read || read->role == POLL || !forgives(atomic, &cpu_sites[read->site])) return;
    cpu_sites[read->site].feeds_atomic = true;
    bool unnoticed = atomic->function == CUDA_CPU_COMPARE_AND_SWAP
                         ? !(current_use() & CUDA_CPU_AWAITED)
                         : atomic->function == CUDA_CPU_EXCHANGE && !is_heeded();
    if (rival && unnoticed && atomic->after != atomic->before)
        cpu_report_lost_update(&(struct race){region, offset, *rival, {cpu_now, site, cpu_block.current, UPDATE}});
}

void cpu_check_look_then_atomic(const struct atomic *atomic, unsigned site) {
    check_lost_update(atomic, site);
    struct look look = take_look(atomic->access.address);
    if (atomic->function == CUDA_CPU_EXCHANGE && current_use() & CUDA_CPU_DISCARDED)
        check_taking(&atomic->access, site, (uint32_t)atomic->before, look);
    for (; look.address; look = take_look(atomic->access.address))
        cpu_sites[look.site].feeds_atomic |= forgives(atomic, &cpu_sites[look.site]);
}
