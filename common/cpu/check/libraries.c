// Judges what cuBLAS, cuRAND and Thrust do with GPU memory.
#include "check.h"

static void report_unwritten(const char *name, const char *site, const struct region *region, size_t offset) {
    struct suspicion finding = error_at(site, "read of unwritten memory");
    if (cpu_is_repeat(finding)) return;
    cpu_add_finding(
        finding, "%s reads byte %zu of %s, which is uninitialised.\nNew memory is not zeroed: fill it first.%s", name,
        offset, cpu_describe(region), starts_with(name, "cublas") ? " The output is read too, unless beta is 0." : "");
}

static bool is_set(const struct region *region, size_t offset) {
    return is_written(region, offset) || cpu_host_wrote(region, offset);
}

// The library has checked the bounds.
void cpu_check_operand(const struct operation *call, const struct access *access) {
    struct region *region = access->region;
    size_t offset = access->address - region->base, end = offset + access->size;
    cpu_record_copy(region, offset, access->size, is_write(access->kind) ? PLAIN_WRITE : PLAIN_READ, call);
    if (is_write(access->kind)) {
        cpu_mark_written(region, offset, access->size);
        return;
    }
    while (offset < end && is_set(region, offset)) offset += 4;
    if (offset < end) report_unwritten(call->name, call->site, region, offset);
}

// An algorithm runs alone, so it cannot race. The access lies deep in Thrust, and the stack shows the learner's line.
void cpu_check_algorithm_access(const struct access *access) {
    struct region *region = access->region;
    size_t offset = access->address - region->base;
    if (!shadow_of(region) || !holds(region, access->address, access->size)) {
        cpu_add_finding(
            error_at(cpu_current_site(), shadow_of(region) ? "out-of-bounds access in a library" : "use after free"),
            "Thrust %s byte %td of %s.\n%s", verb_for(access->kind), (ptrdiff_t)offset, cpu_describe(region),
            shadow_of(region) ? "An algorithm does not resize its output: check the length of each range."
                              : "A pointer into a vector lasts only until the vector is resized or destroyed.");
        cpu_stop_program();
    }
    if (is_write(access->kind)) {
        cpu_mark_written(region, offset, access->size);
    } else if (!is_set(region, offset)) {
        report_unwritten("Thrust", cpu_current_site(), region, offset);
        cpu_mark_written(region, 0, region->size);  // looking for the line is slow, and once is enough
    }
}
