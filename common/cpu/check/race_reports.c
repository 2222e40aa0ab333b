// Puts races into words: between threads, and between streams.
#include "check.h"

static const struct site *site_of(struct trace trace) { return &cpu_sites[trace.site]; }

static const char *verb_of(struct trace trace) {
    return trace.role == UPDATE ? "updates" : changes(trace.role) ? "writes" : "reads";
}
static const char *past_verb_of(struct trace trace) {
    return trace.role == UPDATE ? "updated" : changes(trace.role) ? "wrote" : "read";
}

// The write also ran before the last barrier, and the read did not: so the barrier lies between them, and the write
// that races belongs to the loop's next turn.
static bool is_next_turn(struct trace read, struct trace write) {
    return !changes(read.role) && site_of(write)->first_in_block < cpu_met.barrier &&
           site_of(read)->first_in_block >= cpu_met.barrier;
}

static const char exchange_advice[] =
    "A read and then an atomicExch are two steps, and another thread can come between them.\n"
    "Use one atomic that does the whole update, such as atomicAdd or atomicMax, or an atomicCAS loop.";
static const char swap_advice[] =
    "Another thread can come between the read and the atomicCAS, which then fails.\n"
    "Repeat both in a loop, until atomicCAS returns the value that you expected.";

// `other` is not an atomic, or is the earlier of two.
static const char *advice_for_atomic(struct trace atomic, struct trace other, bool same_block) {
    const struct site *site = site_of(atomic);
    if (cpu_resets_total(other, atomic) || cpu_resets_total(atomic, other) ||
        (changes(other.role) && other.role != UPDATE && site->function == CUDA_CPU_ACCUMULATE)) {
        return same_block ? "Set the total first, and put __syncthreads() before the atomics.\n"
                            "If several blocks add to it, set it before the launch, with cudaMemset."
                          : "Blocks run in any order, so no thread can set a total first. Set it before the launch, "
                            "with cudaMemset.";
    }
    if (other.role == UPDATE)
        return "An atomic whose name ends in _block is atomic only within one block. Drop that ending.";
    if (changes(other.role)) return NULL;
    if (site_of(other)->use & CUDA_CPU_COMMITS && site->use & CUDA_CPU_DISCARDED &&
        site->function != CUDA_CPU_ACCUMULATE) {
        return "Several threads can pass the test before any of them makes its atomic.\n"
               "Test the value that the atomic returns, as in `if (atomicExch(&seen[i], 1) == 0)`. To keep a maximum "
               "with its place, pack both into one 64-bit word.";
    }
    if (site->function == CUDA_CPU_EXCHANGE) return exchange_advice;
    if (site->function == CUDA_CPU_COMPARE_AND_SWAP && !(site->use & CUDA_CPU_AWAITED)) return swap_advice;
    return same_block
               ? "A read is no part of the atomic next to it. Use the value that the atomic returns.\n"
                 "For a finished total, put __syncthreads() after the atomics; across blocks, use a second launch."
               : "A read is no part of the atomic next to it. Use the value that the atomic returns.\n"
                 "Blocks run in any order, so a total is finished only when the launch is. Read it in a second "
                 "launch.";
}

static const char *advice_for(const struct race *race) {
    struct trace earlier = race->earlier, later = race->later;
    bool same_block = earlier.time >= cpu_met.block_start;
    struct trace write = changes(later.role) ? later : earlier, other = changes(later.role) ? earlier : later;
    if (other.role == PLAIN_READ && site_of(other)->use & CUDA_CPU_AWAITED &&
        cpu_block.launch->kernel->traits & CUDA_CPU_HAS_FENCE && !site_of(other)->is_volatile) {
        return "A loop that waits on ordinary memory may read it only once, and so never end.\n"
               "Write and read the flag through a volatile pointer, or with atomics.";
    }
    const char *advice = write.role == UPDATE   ? advice_for_atomic(write, other, same_block)
                         : other.role == UPDATE ? advice_for_atomic(other, write, same_block)
                                                : NULL;
    if (advice) return advice;
    if (!same_block && cpu_last_heeded >= cpu_met.block_start) {
        return "A flag, a counter or a lock orders other data only with __threadfence() between that data's use and "
               "the flag's change.\n"
               "If one thread changes or watches the flag for its block, the others must meet it at __syncthreads().";
    }
    if (!same_block) {
        return "Blocks run in any order. Use an atomic function, give each thread its own element, or use a second "
               "launch.\n"
               "To hand data to another block, call __threadfence() and then set a flag, which that block waits for.";
    }
    if (site_of(earlier)->is_volatile && site_of(later)->is_volatile) {
        if (race->region->size <= sizeof(uint64_t))
            return "volatile does not make a read and a write into one step. Use an atomic function to update it, or "
                   "__syncthreads() to wait for it.";
        return earlier.thread / WARP == later.thread / WARP
                   ? "A warp's lanes need not run in step, even with volatile. Put __syncwarp() between the two, or "
                     "use shuffles."
                   : "Neither volatile nor a fence makes one thread wait for another. Put __syncthreads() between the "
                     "two.";
    }
    if (strcmp(cpu_place(site_of(earlier)->address), cpu_place(site_of(later)->address)) == 0) {
        return "Use an atomic function, give each thread its own element, or put __syncthreads() between the steps.";
    }
    if (is_next_turn(other, write)) {
        return "The write comes after the barrier that is there, as in a loop's next turn, while other threads still "
               "read.\n"
               "Put a second __syncthreads() after the reads, before the memory is written again.";
    }
    return "Put __syncthreads() between the two, where every thread of the block reaches it.";
}

static void report_between_threads(struct suspicion suspicion, const struct race *race, const char *advice) {
    uint3 block = unflatten(cpu_block_at(race->earlier.time), cpu_block.launch->grid);
    uint3 thread = unflatten(race->earlier.thread, cpu_block.launch->block);
    suspicion.cure = advice;
    cpu_add_finding(
        suspicion,
        "%s %s byte %zu of %s,\nwhich block (%u,%u,%u) thread (%u,%u,%u) %s at %s. On a GPU either may come first.\n%s",
        cpu_thread_name(), verb_of(race->later), race->offset, cpu_describe(race->region), block.x, block.y, block.z,
        thread.x, thread.y, thread.z, past_verb_of(race->earlier), cpu_place(site_of(race->earlier)->address), advice);
}

static void report_between_streams(const struct race *race) {
    const struct past_operation *earlier = cpu_operation_at(race->earlier.time);
    struct suspicion suspicion = {"race between streams", site_of(race->later)->address, earlier->site,
                                  .severity = ERROR};
    if (cpu_is_repeat(suspicion)) return;
    cpu_add_finding(
        suspicion,
        "%s %s byte %zu of %s,\nwhich %s, issued in another stream at %s, %s. On a GPU either may come first.\n"
        "Issue both in one stream, or make this stream wait with cudaStreamWaitEvent.",
        in_kernel() ? cpu_thread_name() : cpu_operation_at(cpu_now)->name, verb_of(race->later), race->offset,
        cpu_describe(race->region), earlier->name, cpu_place(earlier->site), verb_of(race->earlier));
}

void cpu_report_race(const struct race *race) {
    struct trace earlier = race->earlier, later = race->later;
    if (earlier.time < cpu_operation_start) {
        report_between_streams(race);
        return;
    }
    const char *title = race->region->space == CUDA_CPU_SHARED ? "race in shared memory" : "race in global memory";
    struct suspicion suspicion = {title, site_of(later)->address, site_of(earlier)->address, .severity = ERROR};
    if (cpu_is_repeat(suspicion)) return;
    if (earlier.role == UPDATE && later.role == PLAIN_READ) suspicion.excused = &site_of(later)->feeds_atomic;
    if (earlier.role == PLAIN_READ && later.role == UPDATE) suspicion.excused = &site_of(earlier)->feeds_atomic;
    report_between_threads(suspicion, race, advice_for(race));
}

void cpu_report_lost_update(const struct race *race) {
    const struct site *site = site_of(race->later);
    struct suspicion suspicion = error_at(site->address, "lost update");
    if (!cpu_is_repeat(suspicion))
        report_between_threads(suspicion, race, site->function == CUDA_CPU_EXCHANGE ? exchange_advice : swap_advice);
}

void cpu_report_open_lock(const struct race *race) {
    struct suspicion suspicion = error_at(site_of(race->later)->address, "lock taken in two steps");
    if (cpu_is_repeat(suspicion)) return;
    report_between_threads(suspicion, race,
                           "Both wait for the same value and then overwrite it, so both can get through at once.\n"
                           "Test and take the lock in one step: `while (atomicCAS(&lock, 0, 1) != 0) {}`.");
}
