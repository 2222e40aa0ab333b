// Ends a run that takes too much processor time, or that has gone to sleep. Time spent waiting for a core counts as
// neither. A run starts with GRADER_SECONDS, and earns more by the steps that it takes, so a slow machine can finish.
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "listeners.h"

enum { TICKS_PER_SECOND = 10, SECONDS_TO_FIND_THE_LINE = 2 };
enum { STEPS_THAT_EARN_THE_LIMIT = 50000000, STEPS_IN_A_SPIN = 64 };
static const double BARELY_AWAKE = 0.05 / TICKS_PER_SECOND;  // seconds of work in a tick
static const double HOST_WEIGHT = 2;                         // kernels use two cores, where the host's code uses one

static double limit;
static pthread_t host_thread;
static const char *host_sites[32];
static int host_site_count;
static sem_t host_has_answered;

static void note_host_sites(int signal_number) {
    (void)signal_number;
    host_site_count = cpu_backtrace(host_sites, COUNT_OF(host_sites));
    sem_post(&host_has_answered);
    for (;;) pause();  // or the signal would end its sleep, and it would go on
}

static int find_host_line(void) {
    sem_init(&host_has_answered, 0, 0);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = note_host_sites}, NULL);
    pthread_kill(host_thread, SIGUSR1);
    sem_wait(&host_has_answered);
    cpu_look_up_sites(host_sites, host_site_count);
    int line = 0;
    for (int i = 0; i < host_site_count && !line; i++) line = line_in_answer(host_sites[i]);
    return line;
}

// The verdict is saved first, since the answer may hold a lock that looking for its line needs.
static void give_up(void) {
    const char *launch_site = cpu_running_site();
    run_report.complaint =
        message_at(0, launch_site ? "the kernel does not finish" : "the host code does not finish", "%s",
                   "Time ran out here. Look for a loop that never ends, or for work that grows faster than the data.\n"
                   "If this machine is only very slow, put CUDA_CPU_TIMEOUT=5 before the command.");
    end_report(OUT_OF_TIME);
    alarm(SECONDS_TO_FIND_THE_LINE);
    run_report.complaint.line = launch_site ? line_in_answer(launch_site) : find_host_line();
    save_report();
    _exit(EXIT_FAILURE);
}

struct usage {
    double seconds;
    long delays;  // times that the program was made to wait, for a core or for the disk
};

static struct usage usage_so_far(void) {
    struct rusage all;
    getrusage(RUSAGE_SELF, &all);
    double seconds = (double)(all.ru_utime.tv_sec + all.ru_stime.tv_sec);
    return (struct usage){seconds + 1e-6 * (double)(all.ru_utime.tv_usec + all.ru_stime.tv_usec),
                          all.ru_nivcsw + all.ru_majflt};
}

// A loop that never ends may take steps for ever, so they stop earning. A block may have to wait long for one whose
// core is busy, and if it waits for ever, the back end's watchdog stops it.
static double seconds_allowed(void) {
    size_t steps = smaller(__atomic_load_n(&case_watch.steps, __ATOMIC_RELAXED), case_watch.most_steps);
    steps += case_watch.earlier_steps + STEPS_IN_A_SPIN * __atomic_load_n(&case_watch.spins, __ATOMIC_RELAXED);
    return limit * (1 + (double)steps / STEPS_THAT_EARN_THE_LIMIT);
}

static void *keep_time(void *unused) {
    struct usage before = usage_so_far();
    double worked = 0, asleep = 0;
    while (worked < seconds_allowed() && asleep < limit) {
        usleep(1000000 / TICKS_PER_SECOND);
        struct usage now = usage_so_far();
        double seconds = now.seconds - before.seconds;
        worked += answer_is_running && !cpu_running_site() ? HOST_WEIGHT * seconds : seconds;
        asleep = seconds < BARELY_AWAKE && now.delays == before.delays ? asleep + 1.0 / TICKS_PER_SECOND : 0;
        before = now;
    }
    give_up();
    return unused;
}

void start_patience(void) {
    limit = cpu_setting("GRADER_SECONDS", 0, 1e8, 0);
    host_thread = pthread_self();
    pthread_t keeper;
    int error = limit ? pthread_create(&keeper, NULL, keep_time, NULL) : 0;
    if (error) cpu_die("The grader could not start a thread: %s.", strerror(error));
}
