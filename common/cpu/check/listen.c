// Hands each of the runtime's events to the parts of the checker that need it.
#include "check.h"

static void region_released(struct region *region) {
    cpu_record_release(region);
    cpu_drop_shadow(region);
}

static void launch_begins(void) {
    cpu_meetings_begin_launch();
    cpu_handovers_begin_launch();
    cpu_forget_asides(true);
}

static void block_begins(void) {
    cpu_threads_begin_block();
    cpu_meetings_begin_block();
    cpu_handovers_begin_block();
    cpu_locals_begin_block();
    cpu_forget_asides(false);
}

static void thread_stops(void) {
    if (cpu_bad_index_is_unsettled) cpu_settle_bad_index(false);
    if (cpu_write_is_unsettled) cpu_settle_write();
    cpu_locals_thread_stops();
}

static void barrier(void) {
    cpu_check_barrier();
    cpu_pass_barrier();
    cpu_forget_asides(false);
}

// A bad index comes before whatever fault it leads to, and is the better clue.
static void fault_begins(void) {
    cpu_write_is_unsettled = false;
    cpu_settle_bad_index(false);
}

// So is a sum that overflowed.
static void fault(const struct finding *fault) {
    if (!in_kernel() || !cpu_thread_has_bad_number())
        cpu_add_finding(error_at(fault->site, fault->title), "%s", fault->text);
}

static void program_ends(int *status) {
    cpu_report_ignored_launch();
    cpu_sum_up(status);
}

static struct listener checker = {
    .region_made = cpu_make_shadow,
    .region_released = region_released,
    .launch_refused = cpu_note_refused_launch,
    .copy_issued = cpu_check_host_buffers,
    .misuse = cpu_report_misuse,
    .error_read = cpu_note_error_read,
    .host_waited = cpu_note_host_waited,
    .timer_read = cpu_check_timer,
    .filling = cpu_check_fill,
    .host_access = cpu_check_host_access,
    .program_ends = program_ends,

    .operation_begins = cpu_begin_operation,
    .operation_ends = cpu_end_operation,
    .row_copied = cpu_check_row,
    .operand_used = cpu_check_operand,
    .event_recorded = cpu_record_event,
    .event_awaited = cpu_await_event,

    .launch_begins = launch_begins,
    .block_begins = block_begins,
    .thread_stops = thread_stops,
    .barrier = barrier,
    .warp_call = cpu_check_warp_call,
    .fence = cpu_pass_fence,
    .thread_spins = cpu_note_spin,
    .spinners_released = cpu_check_spinners,
    .clock_read = cpu_note_progress,
    .fault_begins = fault_begins,

    .access = cpu_check_access,
    .stack_access = cpu_check_stack_access,
    .atomic = cpu_check_atomic,
    .kernel_ends = cpu_note_kernel_end,
    .dynamic_name = cpu_note_dynamic_name,

    .local_begins = cpu_begin_local,
    .local_ends = cpu_end_local,
    .printing = cpu_check_format,
    .undefined = cpu_check_undefined,
    .fault = fault,
};
// It comes after the profile, so that its summing-up is the last thing printed.
CPU_LISTEN(checker, 130)
