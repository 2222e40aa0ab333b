// Judges the host's own loads and stores, and its side of each copy.
#include <search.h>

#include "check.h"

// A host that uses what a stream's callback wrote, be it a flag or a lock, has heard from that stream.
struct message {
    const char *address;
    uint32_t time;
};
static void *messages;

static void leave_message(const char *address) {
    struct message *message = cpu_allocate(sizeof *message);
    message->address = address;
    struct message *kept = *(struct message **)tsearch(message, &messages, cpu_compare_addresses);
    kept->time = cpu_now;
    if (kept != message) free(message);
}

static void read_message(const char *address) {
    cpu_lock_checker();
    struct message **found = tfind(&(struct message){address, 0}, &messages, cpu_compare_addresses);
    if (found) cpu_host_hears_from((*found)->time);
    cpu_unlock_checker();
}

static __thread struct {
    const char *address;
    struct site *site;
} last_read;

static void check_overtaking(const struct access *access, size_t offset, struct trace earlier) {
    if (cpu_precedes_host(earlier.time) || !(changes(earlier.role) || is_write(access->kind))) return;
    const struct past_operation *operation = cpu_operation_at(earlier.time);
    if (access->kind != READ && access->kind != WRITE && earlier.role != PLAIN_READ && earlier.role != PLAIN_WRITE) {
        if (operation->fenced && changes(earlier.role)) cpu_host_hears_from(earlier.time);  // it is a flag
        return;
    }
    const char *title = is_write(access->kind) ? "host write before synchronising" : "result read before synchronising";
    struct suspicion suspicion = {title, access->site, operation->site, .severity = ERROR};
    if (access->kind == READ && earlier.role == UPDATE) {
        last_read.address = access->address;
        last_read.site = &cpu_sites[cpu_site_number(access->site)];
        suspicion.excused = &last_read.site->feeds_atomic;
    }
    if (cpu_is_repeat(suspicion)) return;
    cpu_add_finding(
        suspicion,
        "The host %s byte %zu of %s,\nwhich %s, issued at %s, %s. On a GPU that may not have happened yet.\n"
        "Call cudaDeviceSynchronize() or cudaStreamSynchronize() first.",
        verb_for(access->kind), offset, cpu_describe(access->region), operation->name, cpu_place(operation->site),
        earlier.role == UPDATE  ? "updates"
        : changes(earlier.role) ? "writes"
                                : "reads");
}

static void check_host_waited(const struct access *access, size_t offset) {
    cpu_lock_checker();
    if (access->kind == ATOMIC && access->address == last_read.address) last_read.site->feeds_atomic = true;
    for (size_t word = offset / 4; word * 4 < offset + access->size; word++) {
        struct history history = history_of(access->region, word);
        FOR_EACH(earlier, history) {
            if (earlier->bytes & bytes_of_word(word, offset, offset + access->size))
                check_overtaking(access, larger(offset, word * 4), *earlier);
        }
    }
    cpu_unlock_checker();
}

static __attribute__((noreturn, cold)) void refuse(const struct access *access) {
    const struct region *region = access->region;
    const char *title = "out-of-bounds access on the host";
    const char *advice = "Check the index, and that the allocation's size is in bytes.";
    if (on_device(region)) {
        title = "device pointer used on the host";
        advice = "Copy the data with cudaMemcpy, or allocate it with cudaMallocManaged.";
    } else if (!shadow_of(region)) {
        title = "use after free on the host";
        advice = "Free it only after its last use.";
    }
    cpu_add_finding(error_at(access->site, title), "The host %s byte %td of %s.\n%s", verb_for(access->kind),
                    access->address - region->base, cpu_describe(region), advice);
    cpu_stop_program();
}

static void check_ordinary_memory(const struct access *access) {
    const struct cuda_cpu_variable *variable = cpu_find_host_copy(access->address);
    if (!variable || variable->read_only) return;
    cpu_add_finding(error_at(access->site, "device variable used on the host"),
                    "The host %s its own copy of `%s`, which kernels never see.\n"
                    "Use cudaMemcpyToSymbol and cudaMemcpyFromSymbol, or make it __managed__.",
                    verb_for(access->kind), variable->name);
    cpu_stop_program();
}

void cpu_check_host_access(const struct access *access) {
    struct region *region = access->region;
    if (cpu_in_algorithm) {
        if (region) cpu_check_algorithm_access(access);
        return;
    }
    if (cpu_in_operation && is_write(access->kind)) leave_message(access->address);
    if (!cpu_in_operation && messages && cpu_host_is_behind && access->kind != WRITE) read_message(access->address);
    if (!region) {
        check_ordinary_memory(access);
        return;
    }
    if (on_device(region) || !shadow_of(region) || !holds(region, access->address, access->size)) refuse(access);
    size_t offset = access->address - region->base;
    if (cpu_host_is_behind && !cpu_in_operation) check_host_waited(access, offset);
    // cpu_host_wrote tells a whole word by its new value, but a byte or two may well equal what they replace.
    if (is_write(access->kind) && (offset % 4 || access->size % 4)) cpu_mark_written(region, offset, access->size);
}

void cpu_report_host_copy(const char *site, const char *call, const struct cuda_cpu_variable *variable) {
    cpu_add_finding(
        error_at(site, "host address of a device variable"),
        "The host passes `%s` to %s, but on the host that name has an address which a GPU cannot use.\n"
        "Copy it with cudaMemcpyToSymbol and cudaMemcpyFromSymbol, or get its address from cudaGetSymbolAddress.",
        variable->name, call);
}

static void check_buffer(const struct copy *copy, const char *start, size_t pitch) {
    if (!start || cpu_find_region(start)) return;
    const struct cuda_cpu_variable *variable = cpu_find_host_copy(start);
    if (variable && !variable->read_only) cpu_report_host_copy(copy->operation.site, copy->operation.name, variable);
    const struct cuda_cpu_local *local = cpu_find_local(start);
    size_t size = local ? local->size : 0, needed = pitch * (copy->height - 1) + copy->width;
    const char *base = local ? local->address : cpu_find_heap_block(start, &size);
    if (!base || needed <= size - (start - base)) return;
    cpu_add_finding(error_at(copy->operation.site, "out-of-bounds copy on the host"),
                    "%s %s %zu bytes from byte %td of %s, which has %zu.\n"
                    "Make the host's buffer large enough: its size in bytes is the count times sizeof an element.",
                    copy->operation.name, start == copy->to ? "writes" : "reads", needed, start - base,
                    local ? cpu_format("`%s`", local->name) : "a buffer from malloc or new", size);
    cpu_stop_program();
}

void cpu_check_host_buffers(const struct copy *copy) {
    check_buffer(copy, copy->to, copy->to_pitch);
    check_buffer(copy, copy->from, copy->from_pitch);
}
