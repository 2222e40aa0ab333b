// Puts races into words: between threads, between streams, and between the host and the device.
#include "check.h"

static const char *past_verb_for(enum access_kind kind) {
    return kind == ATOMIC ? "updated" : is_write(kind) ? "wrote" : "read";
}

static const char *site_of(struct access access) { return cpu_sites[access.site].address; }

static const char *advice_for(const struct race *race, bool same_block) {
    struct access earlier = race->earlier;
    struct access later = race->later;
    if (!same_block) {
        return "Blocks run in any order. Use an atomic function, give each thread its own element, or use a second "
               "launch.\n"
               "To hand data to another block, call __threadfence() before the atomic that announces it.";
    }
    if (!is_plain(earlier.kind) && !is_plain(later.kind) && earlier.thread / WARP == later.thread / WARP) {
        return "A warp's lanes need not run in step, even with volatile. Put __syncwarp() between the two, or use "
               "shuffles.";
    }
    if (strcmp(cpu_place(site_of(earlier)), cpu_place(site_of(later))) == 0) {
        return "Use an atomic function, give each thread its own element, or put __syncthreads() between the steps.";
    }
    return "Put __syncthreads() between the two, where every thread of the block reaches it.";
}

void cpu_report_thread_race(const struct race *race, uint64_t earlier_block) {
    struct access earlier = race->earlier;
    struct access later = race->later;
    const char *title = race->region->space == CUDA_CPU_SHARED ? "race in shared memory" : "race in global memory";
    struct finding finding = {.key = {title, site_of(later), site_of(earlier)}, .severity = ERROR};
    if (cpu_is_repeat(finding.key)) return;
    if (earlier.kind == ATOMIC && later.kind == READ) finding.excused = &cpu_sites[later.site].feeds_atomic;
    if (earlier.kind == READ && later.kind == ATOMIC) finding.excused = &cpu_sites[earlier.site].feeds_atomic;
    uint3 block = unflatten(earlier_block, gridDim);
    uint3 thread = unflatten(earlier.thread, blockDim);
    cpu_add_finding(
        finding,
        "%s %s byte %zu of %s,\nwhich block (%u,%u,%u) thread (%u,%u,%u) %s at %s. On a GPU either may come first.\n%s",
        cpu_thread_name(), verb_for(later.kind), race->offset, cpu_describe(race->region), block.x, block.y, block.z,
        thread.x, thread.y, thread.z, past_verb_for(earlier.kind), cpu_place(site_of(earlier)),
        advice_for(race, earlier_block == cpu_block.index));
}

void cpu_report_stream_race(const struct race *race) {
    const struct past_operation *earlier = cpu_operation_at(race->earlier.time);
    struct finding finding = {.key = {"race between streams", site_of(race->later), earlier->site}, .severity = ERROR};
    if (cpu_is_repeat(finding.key)) return;
    cpu_add_finding(
        finding,
        "%s %s byte %zu of %s,\nwhich %s, issued in another stream at %s, %s. On a GPU either may come first.\n"
        "Issue both in one stream, or make this stream wait with cudaStreamWaitEvent.",
        in_kernel() ? cpu_thread_name() : cpu_operation_at(cpu_now)->name, verb_for(race->later.kind), race->offset,
        cpu_describe(race->region), earlier->name, cpu_place(earlier->site), verb_for(race->earlier.kind));
}

static void check_host_overtakes(struct race race, struct access earlier, const char *site) {
    if (!(earlier.bytes & race.later.bytes) || cpu_precedes_host(earlier.time)) return;
    if (!is_plain(earlier.kind) && !is_plain(race.later.kind)) return;
    const struct past_operation *operation = cpu_operation_at(earlier.time);
    const char *title =
        is_write(race.later.kind) ? "host write before synchronising" : "result read before synchronising";
    struct finding finding = {.key = {title, site, operation->site}, .severity = ERROR};
    if (cpu_is_repeat(finding.key)) return;
    cpu_add_finding(
        finding,
        "The host %s byte %zu of %s,\nwhich %s, issued at %s, %s. On a GPU that may not have happened yet.\n"
        "Call cudaDeviceSynchronize() or cudaStreamSynchronize() first.",
        verb_for(race.later.kind), race.offset, cpu_describe(race.region), operation->name, cpu_place(operation->site),
        verb_for(earlier.kind));
}

static void check_host_waited(const struct region *region, size_t offset, size_t size, enum access_kind kind,
                              const char *site) {
    cpu_lock_checker();
    for (size_t word = offset / 4; word * 4 < offset + size; word++) {
        const struct cell *cell = &region->shadow->cells[word];
        struct race race = {.region = region,
                            .offset = larger(offset, word * 4),
                            .later = {.kind = kind, .bytes = bytes_of_word(word, offset, offset + size)}};
        check_host_overtakes(race, cell->write, site);
        if (is_write(kind)) check_host_overtakes(race, cell->others[0], site);
        if (is_write(kind)) check_host_overtakes(race, cell->others[1], site);
    }
    cpu_unlock_checker();
}

static __attribute__((noreturn, cold)) void refuse_host(const struct region *region, const char *address,
                                                        enum access_kind kind, const char *site) {
    const char *title = "out-of-bounds access on the host";
    const char *advice = "Check the index, and that the allocation's size is in bytes.";
    if (on_device(region) && region->origin == FROM_DECLARATION) {
        title = "device variable used on the host";
        advice =
            "The host has a separate copy of it. Use cudaMemcpyToSymbol and cudaMemcpyFromSymbol, or make it "
            "__managed__.";
    } else if (on_device(region)) {
        title = "device pointer used on the host";
        advice = "Copy the data with cudaMemcpy, or allocate it with cudaMallocManaged.";
    } else if (!region->shadow) {
        title = "use after free on the host";
        advice = "Free it only after its last use.";
    }
    cpu_add_finding((struct finding){.key = {title, site, NULL}, .severity = ERROR}, "The host %s byte %td of %s.\n%s",
                    verb_for(kind), address - region->base, cpu_describe(region), advice);
    cpu_stop_program();
}

void cpu_check_host_access(struct region *region, const char *address, size_t size, enum access_kind kind,
                           const char *site) {
    if (on_device(region) || !region->shadow || !holds(region, address, size)) refuse_host(region, address, kind, site);
    size_t offset = address - region->base;
    if (cpu_host_is_behind) check_host_waited(region, offset, size, kind, site);
    // cpu_host_wrote tells a whole word by its new value, but a byte or two may well equal what they replace.
    if (is_write(kind) && (offset % 4 || size % 4)) cpu_mark_written(region, offset, size);
}
