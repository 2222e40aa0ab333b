// Says what to try: the cause that has most to do with a kernel's nearest limit, and the line where most of that is.
#include "estimate.h"

static const double WORTH_CURING = 0.25;  // of the limit's time

// Any particular cause comes before plain work, since more can be done about it.
static enum cause main_cause(const struct kernel_total *total, enum limit limit) {
    double by_cause[CAUSES] = {0}, all = 0;
    FOR_EACH_RECORD(struct blame, blame, &total->blame) {
        if (blame->limit == limit) by_cause[blame->cause] += blame->us, all += blame->us;
    }
    enum cause most = PLAIN_WORK + 1;
    for (enum cause cause = most; cause < CAUSES; cause++) most = by_cause[cause] > by_cause[most] ? cause : most;
    return by_cause[most] > WORTH_CURING * all ? most : PLAIN_WORK;
}

static struct source_line main_line(const struct kernel_total *total, enum limit limit, enum cause cause) {
    LIST(const char *) sites = {0};
    LIST(double) times = {0};
    FOR_EACH_RECORD(struct blame, blame, &total->blame) {
        if (blame->limit != limit || blame->cause != cause) continue;
        APPEND(sites, blame->op->address);
        APPEND(times, blame->us);
    }
    cpu_look_up_sites(sites.items, sites.count);
    struct map by_line = {2 * sizeof(double)};
    struct source_line main = cpu_source_line(total->launch_site);
    double most = 0;
    for (size_t i = 0; i < sites.count; i++) {
        struct source_line where = cpu_source_line(sites.items[i]);
        double us = where.file
                        ? ((double *)cpu_map_find(&by_line, (uint64_t)where.line << 16 | strlen(where.file)))[1] +=
                          times.items[i]
                        : 0;
        if (us > most) main = where, most = us;
    }
    cpu_map_clear(&by_line);
    free(sites.items);
    free(times.items);
    return main;
}

enum { ANY_LIMIT = LIMITS };
static const struct {
    int limit;
    enum cause cause;
    const char *text;
} cures[] = {
    {LAUNCHING, PLAIN_WORK,
     "The kernel is over almost as soon as it starts: give each launch more to do, or join two."},
    {STARTING_BLOCKS, PLAIN_WORK,
     "Blocks end faster than the GPU can start them: give each more threads, or more elements."},
    {INSTRUCTIONS, PLAIN_WORK, "The cores are busy with the arithmetic itself, so only doing less of it will help."},
    {INSTRUCTIONS, IDLE_LANES,
     "Many lanes sit idle here: have a warp's 32 threads take the same branches, and loop as long."},
    {INSTRUCTIONS, DOUBLE_PRECISION,
     "Doubles take at least twice as long: use floats if they will do, and write constants as 0.5f."},
    {INSTRUCTIONS, SLOW_FUNCTIONS,
     "A maths function is many instructions: try the fast, rougher kind, such as __expf and __sinf."},
    {INSTRUCTIONS, DIVISIONS,
     "A / or a % is over a dozen instructions: multiply by a reciprocal, or divide by a constant."},
    {INSTRUCTIONS, BOOKKEEPING,
     "Much of the work is on integers: if it is for indices and tests, share it among more elements."},
    {L1_AND_SHARED, PLAIN_WORK,
     "Values are fetched again for each use: have each thread keep them in registers for several."},
    {L1_AND_SHARED, BANK_CONFLICTS,
     "Lanes queue for the same bank: pad each row by one, or give neighbouring lanes neighbouring words."},
    {L1_AND_SHARED, SCATTERED,
     "A warp's lanes are in many different lines: have neighbouring threads use neighbouring elements."},
    {L1_AND_SHARED, COLLISIONS,
     "Lanes take turns at these atomics: spread them over more copies, or add up within the warp first."},
    {L1_AND_SHARED, CONSTANT_SPREAD, "Constant memory serves one address at a time: put this table in shared memory."},
    {L2, PLAIN_WORK, "The same data crosses to L2 again and again: keep it in shared memory, or in registers."},
    {L2, SCATTERED, "Most of each sector that moves is not used: have neighbouring threads use neighbouring elements."},
    {L2, COLLISIONS, "L2 carries out these atomics one at a time: add up within the warp or the block first."},
    {MEMORY, PLAIN_WORK,
     "It moves only what it needs, so it must need less: use smaller types, or join it to the next kernel."},
    {MEMORY, SCATTERED, "Far more moves than the threads use: have neighbouring threads use neighbouring elements."},
    {ATOMICS, COLLISIONS,
     "Atomics on the same few addresses queue: add up within each block, and make one atomic a block."},
    {LATENCY, PLAIN_WORK,
     "Each step waits for the one before: give each thread several elements that are independent."},
    {LATENCY, WAITING_FOR_LOADS,
     "Warps mostly wait for this load: have each thread load more at once, as a float4 or several elements."},
    {LATENCY, WAITING_AT_BARRIERS,
     "Warps do little between barriers: give each thread more elements, or use shuffles."},
    {ANY_LIMIT, LOCAL_MEMORY,
     "An array that is indexed at run time cannot stay in registers: index it only in fixed loops."},
};

static const char *cure_for(enum limit limit, enum cause cause) {
    for (size_t i = 0; i < COUNT_OF(cures); i++) {
        if ((cures[i].limit == (int)limit || cures[i].limit == ANY_LIMIT) && cures[i].cause == cause)
            return cures[i].text;
    }
    return "Its time is spread over many lines.";
}

// What is wrong with the launch itself comes before anything in the kernel.
static const char *cure_for_launch(const struct kernel_total *total, enum limit limit) {
    const struct estimate *launch = &total->longest;
    bool is_half_empty = launch->resident_warps * WARP * 2 <= cpu_properties()->maxThreadsPerMultiProcessor;
    if (limit == LAUNCHING || limit == MEMORY || limit == ATOMICS) return NULL;
    if (total->block.x * total->block.y * total->block.z < WARP)
        return "A block this small leaves most of its warp's 32 lanes idle: launch blocks of 128 or 256 threads.";
    if ((double)total->grid.x * total->grid.y * total->grid.z * 2 <= H100_SMS)
        return "There are far fewer blocks than the 132 SMs: cut the work into more of them, and into more threads.";
    if (limit != LATENCY || !is_half_empty) return NULL;
    switch (launch->held_back) {
    case BY_GRID: return "There are too few warps to fill each other's waits: launch more threads.";
    case BY_REGISTERS:
        return "Registers leave room for too few warps to fill each other's waits: keep less in each thread.";
    case BY_SHARED_MEMORY:
        return "Shared memory leaves room for too few warps to fill each other's waits: use less of it.";
    default: return "An SM holds only 32 blocks, which is too few warps to fill each other's waits: make them larger.";
    }
}

void cpu_print_advice(const struct kernel_total *total) {
    enum limit limit = cpu_nearest_limit(total->limits);
    enum cause cause = main_cause(total, limit);
    const char *cure = cure_for_launch(total, limit);
    struct source_line where = cure ? cpu_source_line(total->launch_site) : main_line(total, limit, cause);
    printf("  %s%s%s\n", where.file ? cpu_short_place(where) : "", where.file ? ": " : "",
           cure ? cure : cure_for(limit, cause));
}
