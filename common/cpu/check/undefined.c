// What -fsanitize=bounds,alignment and the stack protector call. They see what addresses alone cannot:
// an index past one row of a tile, an overrun of a local array, the alignment that a type needs.
#include <unwind.h>

#include "check.h"

// The layouts of these are the compilers'.
struct location {
    const char *file;
    uint32_t line, column;
};
struct type {
    uint16_t kind, info;  // for an integer: bit 0 says signed, the rest is log2 of its width
    char name[];
};
struct bad_index {
    struct location location;
    const struct type *array, *index;
};
struct bad_pointer {
    struct location location;
    const struct type *type;
    unsigned char log_alignment;
};

// The report waits a moment, since the access itself may give a better one, with the variable's name.
bool cpu_bad_index_is_unsettled;
static const char *bad_index_site;
static char bad_index_text[1024];

void cpu_settle_bad_index(bool explained) {
    if (!cpu_bad_index_is_unsettled) return;
    cpu_bad_index_is_unsettled = false;
    if (!explained)
        cpu_fault(cudaErrorIllegalAddress, bad_index_site, "out-of-bounds index into a local or shared array", "%s",
                  bad_index_text);
}

static long long value_of(const struct type *type, uintptr_t bits) {
    unsigned unused_bits = 64 - smaller(64, 1U << (type->info >> 1));
    return type->info & 1 ? (long long)(bits << unused_bits) >> unused_bits : (long long)bits;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the compiler chooses these names

void __ubsan_handle_out_of_bounds(const struct bad_index *problem, uintptr_t index) {
    if (!in_kernel()) return;
    cpu_settle_bad_index(false);
    snprintf(bad_index_text, sizeof bad_index_text,
             "%s uses the index %lld in an array of type %s.\nKeep each index within its own dimension.",
             cpu_thread_name(), value_of(problem->index, index), problem->array->name);
    bad_index_site = CALL_SITE;
    cpu_bad_index_is_unsettled = true;
}

void __ubsan_handle_type_mismatch_v1(const struct bad_pointer *problem, const char *address) {
    // Locals are in registers on a GPU, or laid out to suit.
    if (in_kernel() && region_in_kernel(address)) {
        cpu_report_misaligned(address, (size_t)1 << problem->log_alignment, CALL_SITE);
    }
}

void __ubsan_handle_alignment_assumption(void) {}

// NOLINTEND(bugprone-reserved-identifier)

void cpu_report_misaligned(const char *address, size_t alignment, const char *site) {
    const struct region *region = region_in_kernel(address);
    cpu_fault(
        cudaErrorMisalignedAddress, site, "misaligned access",
        "%s needs an address that is a multiple of %zu, and uses byte %td of %s.\n"
        "Cast a pointer to a wider type only where it is aligned, and handle the elements before and after one by one.",
        cpu_thread_name(), alignment, region ? address - region->base : 0,
        region ? cpu_describe(region) : "host memory");
}

void cpu_check_stack_overrun(void) {
    const char *site = _Unwind_FindEnclosingFunction((void *)CALL_SITE);  // clang gives the call itself no line
    const char *advice =
        "A local array of the function that starts here was written past its end. Check the indices into it.";
    if (in_kernel()) {
        cpu_settle_bad_index(false);
        cpu_fault(cudaErrorIllegalAddress, site, "out-of-bounds write in local memory", "%s has damaged its stack.\n%s",
                  cpu_thread_name(), advice);
    }
    cpu_report(site, "out-of-bounds write on the host", advice);
    cpu_stop_program();
}
