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

static const char *advice_for(const struct race *race) {
    struct trace earlier = race->earlier, later = race->later;
    bool same_block = earlier.time >= cpu_met.block_start;
    struct trace write = changes(later.role) ? later : earlier, other = changes(later.role) ? earlier : later;
    if (write.role == UPDATE && other.role == UPDATE) {
        return "An atomic whose name ends in _block is atomic only within one block. Drop that ending.";
    }
    if (write.role == UPDATE && !changes(other.role)) {
        if (site_of(write)->function == CUDA_CPU_EXCHANGE) return exchange_advice;
        if (site_of(write)->function == CUDA_CPU_COMPARE_AND_SWAP && !(site_of(write)->use & CUDA_CPU_AWAITED))
            return swap_advice;
        return same_block
                   ? "A read is no part of the atomic next to it. Use the value that the atomic returns.\n"
                     "For a finished total, put __syncthreads() after the atomics; across blocks, use a second launch."
                   : "A read is no part of the atomic next to it. Use the value that the atomic returns.\n"
                     "Blocks run in any order, so a total is finished only when the launch is. Read it in a second "
                     "launch.";
    }
    if (!same_block) {
        return "Blocks run in any order. Use an atomic function, give each thread its own element, or use a second "
               "launch.\n"
               "To hand data to another block, call __threadfence() and then set a flag, which that block waits for.";
    }
    if (site_of(earlier)->is_volatile && site_of(later)->is_volatile) {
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
