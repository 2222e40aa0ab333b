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

static const char *const cures[LIMITS][CAUSES] = {
    [LAUNCHING] = {"The kernel is over almost as soon as it has started, so give each launch more to do, or join it to "
                   "the next."},
    [STARTING_BLOCKS] =
        {"Blocks end faster than the GPU can start them, so make them larger, or give each thread more elements."},
    [INSTRUCTIONS] =
        {
            [PLAIN_WORK] = "The cores are busy with the arithmetic itself, so only doing less of it will help.",
            [IDLE_LANES] = "Many lanes sit idle here while others work, so have a warp's 32 threads take the same "
                           "branches, and loop as long.",
            [DOUBLE_PRECISION] =
                "Doubles take at least twice as long, so use floats if they will do, and write constants as 0.5f.",
            [SLOW_FUNCTIONS] = "A maths function is dozens of instructions, so try the fast and rougher kind, such as "
                               "__expf and __sinf.",
            [DIVISIONS] = "A division or a % is 15 instructions or more, so multiply by a reciprocal, divide by a "
                          "constant, or do without.",
            [BOOKKEEPING] = "Much of the work is on integers, for indices and tests, so share it among several "
                            "elements, or move it out of the loop.",
        },
    [L1_AND_SHARED] =
        {
            [PLAIN_WORK] = "Every value is fetched again for each use, so have each thread keep values in registers "
                           "and use them several times.",
            [BANK_CONFLICTS] = "Lanes queue for the same bank of shared memory, so pad each row by one, or give "
                               "neighbouring lanes neighbouring words.",
            [SCATTERED] = "A warp's lanes are in many different lines of memory, so have neighbouring threads use "
                          "neighbouring elements.",
            [COLLISIONS] =
                "Lanes take turns at these atomics, so spread them over more copies, or add up within the warp first.",
            [CONSTANT_SPREAD] = "Constant memory serves one address at a time, so put a table that lanes index "
                                "differently in shared memory.",
        },
    [L2] =
        {
            [PLAIN_WORK] =
                "The same data comes from L2 again and again, so load it once into shared memory, or into registers.",
            [SCATTERED] = "Most of each 32-byte sector that moves is not used, so have neighbouring threads use "
                          "neighbouring elements.",
            [COLLISIONS] = "L2 carries out these atomics one at a time, so add up within the warp or the block first.",
        },
    [MEMORY] =
        {
            [PLAIN_WORK] = "It moves only what it needs, so only needing less will help: smaller types, or joining it "
                           "to the next kernel.",
            [SCATTERED] = "The memory moves far more than the threads use, so have neighbouring threads use "
                          "neighbouring elements.",
        },
    [ATOMICS] = {[COLLISIONS] = "Atomics on the same few addresses queue, so add up within each block first, and make "
                                "one atomic a block."},
    [LATENCY] =
        {
            [PLAIN_WORK] = "Each step waits for the one before, so give each thread several elements that do not "
                           "depend on each other.",
            [WAITING_FOR_LOADS] = "Warps spend their time waiting for this load, so have each thread load more at "
                                  "once: a float4, or several elements.",
            [WAITING_AT_BARRIERS] =
                "Warps do little between one barrier and the next, so give each thread more elements, or use shuffles.",
        },
};

// What is wrong with the launch itself comes before anything in the kernel.
static const char *cure_for_launch(const struct kernel_total *total, enum limit limit) {
    const struct estimate *launch = &total->longest;
    bool is_half_empty = launch->resident_warps * WARP * 2 <= cpu_properties()->maxThreadsPerMultiProcessor;
    if (limit == LAUNCHING || limit == MEMORY || limit == ATOMICS) return NULL;
    if (total->block.x * total->block.y * total->block.z < WARP)
        return "A block this small leaves most of its warp's 32 lanes idle, so launch blocks of 128 or 256 threads.";
    if ((double)total->grid.x * total->grid.y * total->grid.z < H100_SMS)
        return "There are fewer blocks than the 132 SMs, so cut the work into more of them, and into more threads.";
    if (limit != LATENCY || !is_half_empty) return NULL;
    return launch->held_back == BY_GRID ? "There are too few warps to fill each other's waits, so launch more threads."
           : launch->held_back == BY_REGISTERS
               ? "Registers leave room for too few warps to fill each other's waits, so keep less in each thread."
           : launch->held_back == BY_SHARED_MEMORY
               ? "Shared memory leaves room for too few warps to fill each other's waits, so use less for each thread."
               : "An SM holds only 32 blocks, which is too few warps to fill each other's waits, so make them larger.";
}

static const char *cure_for(enum limit limit, enum cause cause) {
    if (cause == LOCAL_MEMORY)
        return "An array that is indexed at run time cannot stay in registers, so index it only by the counters of "
               "fixed loops.";
    return cures[limit][cause];
}

void cpu_print_advice(const struct kernel_total *total) {
    enum limit limit = cpu_nearest_limit(total->limits);
    enum cause cause = main_cause(total, limit);
    const char *cure = cure_for_launch(total, limit);
    struct source_line where = cure ? cpu_source_line(total->launch_site) : main_line(total, limit, cause);
    printf("  %s%s%s\n", where.file ? cpu_short_place(where) : "", where.file ? ": " : "",
           cure ? cure : cure_for(limit, cause));
}
