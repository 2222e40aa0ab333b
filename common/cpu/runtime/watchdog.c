// Looks at each worker as it runs: stops a block that is getting nowhere, and says how a long launch is getting on.
#include <math.h>
#include <unistd.h>

#include "block.h"

// Threads that keep meeting at barriers take turns, so none of them ends until the block does. It gets longer.
enum { TICKS_PER_SECOND = 50, DEFAULT_TIMEOUT = 10, LONGER_WITH_BARRIERS = 6, QUIET_SECONDS = 2 };

static double timeout;
static bool on_terminal;
static double launch_start;
static volatile double last_shown;  // 0 if nothing is showing

__attribute__((constructor(101))) static void read_settings(void) {
    timeout = cpu_setting("CUDA_CPU_TIMEOUT", 0, 1e6, DEFAULT_TIMEOUT);
    on_terminal = isatty(STDERR_FILENO);
}

// Replaces the terminal's last line. This runs in a signal handler, which may not use a FILE.
static void show(const char *text) {
    char line[160];
    if (write(STDERR_FILENO, line, snprintf(line, sizeof line, "\r%.140s\033[K", text)) < 0) on_terminal = false;
}

void cpu_begin_progress(void) { launch_start = on_terminal ? cpu_seconds() : 0; }

void cpu_end_progress(void) {
    launch_start = 0;
    if (last_shown) show("");
    last_shown = 0;
}

static void show_progress(void) {
    double now = cpu_seconds(), done = cpu_share_of_grid_done();
    if (!launch_start || now < launch_start + QUIET_SECONDS || now < last_shown + 1) return;
    last_shown = now;
    char text[140];
    int length =
        snprintf(text, sizeof text, "%.24s: %d%% done on the CPU", cpu_block.launch->kernel->name, (int)(100 * done));
    if (done > 0) {
        long left = lround(ceil((now - launch_start) * (1 - done) / done));
        snprintf(text + length, sizeof text - length, ", about %ld %s left", left < 120 ? left : left / 60,
                 left < 120 ? "s" : "min");
    }
    show(text);
}

// How long this block has gone with no thread ending, as a share of what it is allowed.
static double patience_used(void) {
    static __thread unsigned serial, ended, meetings, since_end, since_meeting;
    if (serial != cpu_block.serial || ended != cpu_threads_ended()) since_end = since_meeting = 0;
    if (meetings != cpu_meetings) since_meeting = 0;
    serial = cpu_block.serial;
    ended = cpu_threads_ended();
    meetings = cpu_meetings;
    double ticks = fmax(++since_meeting, (double)++since_end / LONGER_WITH_BARRIERS);
    return timeout ? ticks / TICKS_PER_SECOND / timeout : 0;
}

static void on_tick(bool in_program) {
    if (!in_kernel()) return;
    if (cpu_is_device_thread()) show_progress();
    double used = patience_used();
    if (!in_program || cpu_locks_held) return;  // the C library may hold a lock too: try again
    if (cpu_device_failed()) cpu_abandon_block();
    if (used < 1) return;
    const char *site = cpu_current_site();
    if (site == cpu_running_site() && used < 2) return;  // between two threads
    cpu_fault(
        cudaErrorLaunchTimeout, site, "the kernel does not finish",
        "%s is still running, and no thread of its block has ended for over %g seconds.\n"
        "Look for a loop whose condition never changes. A flag that another thread sets must be atomic or volatile.\n"
        "On the CPU a block cannot wait for a later one, which may not have started.\n"
        "If the thread is only slow, set CUDA_CPU_TIMEOUT to more seconds, or to 0 for no limit.",
        cpu_thread_name(), timeout);
}

void cpu_watch_worker(void) { cpu_start_ticks(on_tick, TICKS_PER_SECOND); }
