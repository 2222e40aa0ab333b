// Puts into words what a kernel does that C leaves undefined.
#include "check.h"

// The report waits a moment, since the access itself may give a better one, with the variable's name.
bool cpu_bad_index_is_unsettled;
static const char *bad_index_site;
static char bad_index_text[1024];

// The latest thread to work out a number that means nothing.
static unsigned bad_number_serial, bad_number_thread;

void cpu_settle_bad_index(bool explained) {
    if (!cpu_bad_index_is_unsettled) return;
    cpu_bad_index_is_unsettled = false;
    if (!explained)
        cpu_fault(cudaErrorIllegalAddress, bad_index_site, "out-of-bounds index into a local or shared array", "%s",
                  bad_index_text);
}

static void note_bad_index(const struct undefined *problem) {
    cpu_settle_bad_index(false);
    snprintf(bad_index_text, sizeof bad_index_text,
             "%s uses the index %lld in an array of type %s.\nKeep each index within its own dimension.",
             cpu_thread_name(), problem->right, problem->type);
    bad_index_site = problem->site;
    cpu_bad_index_is_unsettled = true;
}

void cpu_report_misaligned(const char *address, size_t alignment, const char *site) {
    const struct region *region = cpu_find_region(address);
    cpu_fault(
        cudaErrorMisalignedAddress, site, "misaligned access",
        "%s needs an address that is a multiple of %zu, and uses byte %td of %s.\n"
        "Cast a pointer to a wider type only where it is aligned, and handle the elements before and after one by one.",
        cpu_thread_name(), alignment, region ? address - region->base : 0,
        region ? cpu_describe(region) : "host memory");
}

bool cpu_thread_has_bad_number(void) {
    return bad_number_serial == cpu_block.serial && bad_number_thread == cpu_block.current;
}

// Lanes that take no part in a shuffle's result may work with any number that they get.
static unsigned garbage_serials[MAX_WARPS];
void cpu_note_garbage_in(unsigned warp) { garbage_serials[warp] = cpu_block.serial; }

static void report_bad_number(const struct undefined *problem) {
    if (problem->kind == OVERFLOW && problem->symbol == '/' && problem->right == 0) {
        cpu_fault(cudaErrorLaunchFailure, problem->site, "integer division by zero",
                  "%s divides by zero.\nA GPU would go on with a meaningless value. Test the divisor first.",
                  cpu_thread_name());
    }
    if (garbage_serials[cpu_block.current / WARP] == cpu_block.serial) return;
    bad_number_serial = cpu_block.serial;
    bad_number_thread = cpu_block.current;
    const char *title = problem->kind == BAD_SHIFT  ? "undefined shift"
                        : problem->kind == BAD_CAST ? "undefined cast"
                                                    : "integer overflow";
    struct suspicion suspicion = error_at(problem->site, title);
    if (cpu_is_repeat(suspicion)) return;
    if (problem->kind == BAD_SHIFT) {
        cpu_add_finding(suspicion,
                        "%s shifts a value of type %s by %lld bits. A GPU and a CPU give different answers.\n"
                        "Keep the count from 0 to %lld, or shift a wider type, as in `1ULL << n`.",
                        cpu_thread_name(), problem->type, problem->right, problem->left - 1);
    } else if (problem->kind == BAD_CAST) {
        cpu_add_finding(suspicion,
                        "%s converts %g to type %s, which cannot hold it. A GPU and a CPU give different answers.\n"
                        "Clamp it first, with fminf and fmaxf, or call __float2int_rz, which does.",
                        cpu_thread_name(), problem->real, problem->type);
    } else {
        cpu_add_finding(
            suspicion,
            "%s works out %lld %c %lld, which does not fit in type %s.\n"
            "Widen one operand first, as in `(size_t)i * n`. Where it is meant to wrap around, use unsigned.",
            cpu_thread_name(), problem->left, problem->symbol, problem->right, problem->type);
    }
}

static void report_stack_overrun(const char *site) {
    const char *advice =
        "A local array of the function that starts here was written past its end. Check the indices into it.";
    if (in_kernel()) {
        cpu_fault(cudaErrorIllegalAddress, site, "out-of-bounds write in local memory", "%s has damaged its stack.\n%s",
                  cpu_thread_name(), advice);
    }
    cpu_report(site, "out-of-bounds write on the host", advice);
}

void cpu_check_undefined(const struct undefined *problem) {
    if (problem->kind == STACK_OVERRUN) report_stack_overrun(problem->site);
    if (!in_kernel()) return;
    switch (problem->kind) {
    case BAD_INDEX: note_bad_index(problem); break;
    case BAD_ALIGNMENT:  // locals are in registers on a GPU, or laid out to suit
        if (cpu_find_region(problem->address)) cpu_report_misaligned(problem->address, problem->left, problem->site);
        break;
    case NO_RETURN:
        cpu_fault(cudaErrorLaunchFailure, problem->site, "missing return",
                  "%s reaches the end of a function that should return a value.\nReturn one on every path.",
                  cpu_thread_name());
    default: report_bad_number(problem);
    }
}
