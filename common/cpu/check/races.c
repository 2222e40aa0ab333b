// Finds races, by comparing each access with the history of the words that it touches.
#include "check.h"

// An access, as it is compared with each of its words.
struct visit {
    struct region *region;
    size_t offset, end;
    unsigned site;
    enum role role;
    unsigned observes;  // the roles, one bit each, that it has seen the outcome of. They need no record after it
};

static bool expects_change(enum role role) { return role == PEEK || role == POLL; }

uint32_t cpu_last_heeded;

static bool is_blind(struct trace trace, enum cuda_cpu_atomic_function function) {
    const struct site *site = &cpu_sites[trace.site];
    return trace.role == UPDATE && site->function == function && site->use & CUDA_CPU_DISCARDED;
}

// One thread sets a total that others add to, and none of them has looked to see whose turn it is.
bool cpu_resets_total(struct trace store, struct trace add) {
    return is_blind(add, CUDA_CPU_ACCUMULATE) && (store.role == SIGNAL || is_blind(store, CUDA_CPU_EXCHANGE)) &&
           cpu_last_heeded < cpu_operation_start;
}

// Atomics and flags are how threads are meant to talk. Two flags that overwrite each other are not.
static bool may_overlap(struct trace x, struct trace y) {
    if (x.role > y.role) return may_overlap(y, x);
    if (x.role == PLAIN_READ) return y.role == UPDATE && cpu_sites[x.site].feeds_atomic;
    if (cpu_resets_total(x, y) || cpu_resets_total(y, x)) return false;
    if (x.role == UPDATE && (cpu_sites[x.site].one_block || cpu_sites[y.site].one_block))
        return smaller(x.time, y.time) >= cpu_met.block_start;
    return expects_change(x.role) ? y.role != PLAIN_WRITE : x.role != PLAIN_WRITE && y.role == UPDATE;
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
        cpu_report_race(&unsettled.race);
}

static bool is_store(enum role role) { return role == PLAIN_WRITE || role == SIGNAL; }

// `earlier` touches the same bytes, one of the two changes them, and nothing orders them.
static __attribute__((noinline)) bool judge(const struct visit *visit, struct trace earlier, struct trace later) {
    if (may_overlap(earlier, later)) return false;
    struct race race = {visit->region, visit->offset, earlier, later};
    if (!in_kernel() || !is_store(earlier.role) || !is_store(later.role)) {
        cpu_report_race(&race);
    } else if (!cpu_write_is_unsettled) {  // else this is a later word of the same store
        unsettled.race = race;
        unsettled.size = smaller(visit->end - visit->offset, sizeof unsettled.old_bytes);
        memcpy(unsettled.old_bytes, race.region->base + race.offset, unsettled.size);
        cpu_write_is_unsettled = true;
    }
    return true;
}

static void judge_asides(const struct visit *visit, struct trace later, enum chain chain) {
    struct region *region = visit->region;
    const struct aside *aside = cpu_first_aside(region, visit->offset / 4, chain);
    for (; aside; aside = cpu_next_aside(region, aside)) {
        if (aside->trace.bytes & later.bytes && !is_ordered(aside->trace) && judge(visit, aside->trace, later)) return;
    }
}

static __attribute__((noinline)) void visit_asides(const struct visit *visit, struct trace later) {
    enum role role = later.role;
    bool overwrites = is_store(role) && later.bytes == 0xf;
    if (changes(role)) judge_asides(visit, later, READS);
    if (role == PLAIN_READ || role == PLAIN_WRITE) judge_asides(visit, later, UPDATES);
    if (overwrites) cpu_drop_asides(visit->region, visit->offset / 4, READS);
    if (overwrites || visit->observes & 1 << UPDATE) cpu_drop_asides(visit->region, visit->offset / 4, UPDATES);
}

// What it would take to order `earlier` before the current thread: a __syncwarp, a barrier, or more than that.
static int distance_to(struct trace earlier) {
    return earlier.time < cpu_met.block_start ? 2 : earlier.thread / WARP != cpu_block.current / WARP;
}

// A read that is forgiven must not take the place of one that is not.
static int worth_of(struct trace peer) { return distance_to(peer) + (cpu_sites[peer.site].feeds_atomic ? 0 : 3); }

// Of two peers and the current thread, the nearer peer adds nothing to the other two, unless threads meet oddly.
static inline void drop_nearer(const struct visit *visit, struct trace *kept, struct trace peer) {
    struct trace dropped = peer;
    if (worth_of(peer) > worth_of(*kept)) {
        dropped = *kept;
        *kept = peer;
    }
    const struct cuda_cpu_kernel *kernel = cpu_block.launch->kernel;
    if ((kernel->traits & CUDA_CPU_HAS_FENCE ||
         (kernel->traits & CUDA_CPU_HAS_SYNCWARP && distance_to(dropped) == 0)) &&
        !expects_change(dropped.role) && !cpu_sites[dropped.site].feeds_atomic)
        cpu_set_aside(visit->region, visit->offset / 4, dropped);
}

// Whether `later` leaves nothing for a third access to conflict with that it would not find in `later` too.
static inline bool replaces(const struct visit *visit, struct trace later, struct trace earlier, bool ordered) {
    bool is_alike = earlier.role == later.role && (earlier.site == later.site || !is_blind(earlier, CUDA_CPU_EXCHANGE));
    return is_store(later.role) || (ordered && is_alike) ||
           (visit->observes >> earlier.role & 1 && earlier.time >= cpu_operation_start);
}

// The traces stay in registers here, and change only where they must: this is most of the checker's time.
static inline void visit_word(const struct visit *visit, struct trace later) {
    struct history history = history_of(visit->region, visit->offset / 4);
    uint32_t forgotten_before = visit->region->space == CUDA_CPU_SHARED ? cpu_met.barrier : 0;
    struct trace *peer = NULL;  // an unordered access of the same kind
    struct trace *kept = history.items;
    FOR_EACH(each, history) {
        const struct trace earlier = *each;
        if (earlier.time < forgotten_before) continue;
        unsigned bytes_left = earlier.bytes;
        if (earlier.bytes & later.bytes) {
            bool ordered = is_ordered(earlier);
            if (!ordered && (changes(earlier.role) || changes(later.role))) judge(visit, earlier, later);
            if (replaces(visit, later, earlier, ordered)) {
                bytes_left &= ~later.bytes;
            } else if (earlier.role == later.role && earlier.bytes == later.bytes &&
                       earlier.time >= cpu_operation_start) {
                if (peer) drop_nearer(visit, peer, earlier);
                if (peer) continue;
                peer = kept;
            }
        }
        if (!bytes_left) continue;
        *kept = earlier;
        if (bytes_left != earlier.bytes) kept->bytes = bytes_left;
        kept++;
    }
    if (shadow_of(visit->region)->asides && in_kernel()) visit_asides(visit, later);
    cpu_rewrite_history(visit->region, visit->offset / 4, kept - history.items, later);
}

static void visit_words(struct visit *visit) {
    unsigned thread = in_kernel() ? cpu_block.current : 0;
    if (!shadow_of(visit->region)->cells) cpu_make_cells(visit->region);
    for (; visit->offset < visit->end; visit->offset = visit->offset / 4 * 4 + 4) {
        unsigned bytes = bytes_of_word(visit->offset / 4, visit->offset, visit->end);
        visit_word(visit, (struct trace){cpu_now, visit->site, thread, visit->role, bytes});
    }
}

static inline struct visit begin_visit(const struct access *access, enum role role) {
    unsigned number = cpu_site_number(access->site);
    struct site *site = &cpu_sites[number];
    if (site->first_in_block < cpu_met.block_start) site->first_in_block = cpu_now;
    site->use = current_use();
    site->is_volatile = access->kind == VOLATILE_READ || access->kind == VOLATILE_WRITE;
    size_t offset = access->address - access->region->base;
    return (struct visit){access->region, offset, offset + access->size, number, role, 0};
}

// `volatile` orders nothing. Such a read may race only if it is a look at a flag: the thread waits for it, or at least
// branches on it. An array in shared memory that is merely compared is data, as in a search for the maximum.
static enum role role_of_volatile_read(const struct region *region) {
    if (current_use() & CUDA_CPU_AWAITED) return POLL;
    bool is_flag = region->space != CUDA_CPU_SHARED || region->size <= sizeof(uint64_t);
    return current_use() & CUDA_CPU_TESTED && is_flag ? PEEK : PLAIN_READ;
}

static void record_volatile_read(const struct access *access) {
    if (cpu_any_fence) cpu_acquire(access->address);
    struct visit visit = begin_visit(access, role_of_volatile_read(access->region));
    if (visit.role == POLL) visit.observes = 1 << SIGNAL | 1 << UPDATE;
    if (expects_change(visit.role)) {
        cpu_last_heeded = cpu_now;
        cpu_note_look(access, visit.site);
    }
    visit_words(&visit);
}

static void record_volatile_write(const struct access *access) {
    struct visit visit = begin_visit(access, SIGNAL);
    cpu_check_look_then_store(access, visit.site);
    visit_words(&visit);
    cpu_release(access->address);
}

static inline void record_plain_access(const struct access *access) {
    enum role role = access->kind == WRITE ? PLAIN_WRITE : current_use() & CUDA_CPU_SAVES ? PEEK : PLAIN_READ;
    struct visit visit = begin_visit(access, role);
    if (role == PLAIN_READ && current_use() & CUDA_CPU_TESTED) cpu_note_look(access, visit.site);
    visit_words(&visit);
}

void cpu_record_access(const struct access *access) {
    if (access->kind == VOLATILE_READ) {
        record_volatile_read(access);
    } else if (access->kind == VOLATILE_WRITE) {
        record_volatile_write(access);
    } else {
        record_plain_access(access);
    }
}

void cpu_record_atomic(const struct atomic *atomic) {
    unsigned use = current_use();
    if (use & CUDA_CPU_ADDS_ZERO && atomic->after == atomic->before) {
        record_volatile_read(&atomic->access);
        return;
    }
    if (cpu_any_fence && !(use & CUDA_CPU_DISCARDED)) cpu_acquire(atomic->access.address);
    struct visit visit = begin_visit(&atomic->access, UPDATE);
    cpu_sites[visit.site].one_block = atomic->one_block;
    cpu_sites[visit.site].function = atomic->function;
    cpu_check_look_then_atomic(atomic, visit.site);
    if (use & CUDA_CPU_AWAITED) visit.observes = 1 << SIGNAL;
    if (use & CUDA_CPU_PASSED_ON) cpu_last_heeded = cpu_now;
    // A thread that learns from a counter that it is the last knows that the others have all counted.
    bool is_ticket = use & CUDA_CPU_MATCHED || (!(use & CUDA_CPU_DISCARDED) && cpu_has_fenced());
    if (atomic->function == CUDA_CPU_ACCUMULATE && is_ticket) visit.observes |= 1 << UPDATE;
    visit_words(&visit);
    cpu_release(atomic->access.address);
}

// Most copies follow all that came before, and can be overtaken by nothing. Those leave no record.
void cpu_record_copy(struct region *region, size_t offset, size_t size, enum role role, const struct operation *copy) {
    bool can_be_overtaken = !copy->blocking && (cpu_streams_in_use || region->space == CUDA_CPU_PINNED ||
                                                region->space == CUDA_CPU_MANAGED);
    if (!can_be_overtaken && cpu_settled_before == cpu_operation_start) return;
    visit_words(&(struct visit){region, offset, offset + size, cpu_site_number(copy->site), role, 0});
}

// A stream-ordered free may overtake another stream's work.
void cpu_record_release(struct region *region) {
    if (!cpu_in_operation || in_kernel() || cpu_settled_before == cpu_operation_start || !shadow_of(region)->cells)
        return;
    visit_words(&(struct visit){region, 0, region->size, cpu_site_number(region->freed_at), PLAIN_WRITE, 0});
}
