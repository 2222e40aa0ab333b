// Starts one stage's program, and works out how it ended.
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "judge.h"

enum { MOST_BYTES_PRINTED = 64 << 10, SHELL_SIGNALS = 128 };

// Limits on processor time, for a block and for the whole run, are multiples of CUDA_CPU_TIMEOUT.
static const double USUAL_TIMEOUT = 0.5;
static const struct {
    const char *program;
    double block_limit, run_limit;
} STAGES[] = {
    [RESULTS] = {"fast", 1, 3},         [CHECKER] = {"check", 4, 4}, [TECHNIQUE] = {"check", 4, 4},
    [WITHOUT_KERNELS] = {"fast", 1, 4}, [SIZES] = {"fast", 2, 6},    [ON_GPU] = {"gpu", 0, 0},
    [ESTIMATE] = {"fast", 2, 3},
};

const char *scratch;

const char *file_of(const Run *run, const char *suffix) { return cpu_format("%s/%d.%s", scratch, run->stage, suffix); }

static int create(const char *path) {
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
    if (file < 0) cpu_die("Cannot create %s: %s.", path, strerror(errno));
    return file;
}

// The report has its place on the disk before the answer can fill that.
static void reserve_report(const Run *run) {
    int file = create(file_of(run, "report"));
    if (write(file, &run->report, sizeof run->report) != sizeof run->report || close(file) != 0)
        cpu_die("Cannot write in %s. Is the disk full?", scratch);
}

// Output past the limit is dropped. Two cores make the processor time about the same on every machine.
static void limit_cpu_run(Stage stage, double timeout) {
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){MOST_BYTES_PRINTED, MOST_BYTES_PRINTED});
    setenv("CUDA_CPU_CORES", "2", true);
    setenv("CUDA_CPU_TIMEOUT", cpu_format("%g", timeout * STAGES[stage].block_limit), true);
    setenv("GRADER_SECONDS", cpu_format("%g", timeout * STAGES[stage].run_limit), true);
    if (stage == TECHNIQUE) setenv("GRADER_COUNTS", "1", true);
    unsetenv("CUDA_CPU_SMS");
    unsetenv("CUDA_CPU_PROFILE");
    unsetenv("CUDA_CPU_COUNTS");
    unsetenv("CUDA_CPU_ESTIMATES");
}

// LAUNCH is a command line, as it is for `make run`.
__attribute__((noreturn)) static void become_program(const Run *run, double timeout) {
    const char *program = cpu_format("%s/%s", scratch, STAGES[run->stage].program);
    const char *stage = cpu_format("%d", run->stage), *report = file_of(run, "report");
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    unsetenv("CUDA_LAUNCH_BLOCKING");  // it would hide a missing wait
    if (run->stage == ON_GPU) {
        execlp("bash", "bash", "-c", "eval \"$LAUNCH\" '\"$@\"'", "bash", program, stage, report, NULL);
    } else {
        limit_cpu_run(run->stage, timeout);
        execl(program, program, stage, report, NULL);
    }
    cpu_die("Cannot start %s: %s.", program, strerror(errno));
}

Run start_run(Stage stage) {
    Run run = {.stage = stage};
    double timeout = cpu_setting("CUDA_CPU_TIMEOUT", 0, 1e5, USUAL_TIMEOUT);
    reserve_report(&run);
    int out = create(file_of(&run, "out")), err = create(file_of(&run, "err"));
    fflush(stdout);
    run.process = fork();
    if (run.process < 0) cpu_die("Cannot start a process: %s.", strerror(errno));
    if (run.process == 0) {
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(out, STDOUT_FILENO);
        dup2(err, STDERR_FILENO);
        become_program(&run, timeout);
    }
    close(out);
    close(err);
    return run;
}

void finish_run(Run *run) {
    int status;
    if (waitpid(run->process, &status, 0) < 0) cpu_die("Cannot wait for a process: %s.", strerror(errno));
    run->exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    run->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (run->stage == ON_GPU && run->exit_status > SHELL_SIGNALS) run->signal = run->exit_status - SHELL_SIGNALS;

    size_t size;
    char *report = cpu_read_file(file_of(run, "report"), &size);
    if (size != sizeof run->report) cpu_die("%s has been damaged.", file_of(run, "report"));
    memcpy(&run->report, report, size);
    free(report);
}

void abandon_run(Run *run) {
    kill(run->process, SIGKILL);
    finish_run(run);
}

static bool has_crashed(const Run *run) {
    int number = run->signal;
    return number == SIGSEGV || number == SIGBUS || number == SIGFPE || number == SIGABRT || number == SIGILL ||
           number == SIGTRAP;
}

// The checker may still find something after the last case, so the program must also get to its very end.
bool has_passed(const Run *run) {
    return run->report.ending == PASSED && run->report.finding_count == 0 && !run->signal && !run->exit_status;
}

bool is_out_of_time(const Run *run) { return run->report.ending == OUT_OF_TIME || run->signal == SIGALRM; }

// The back end exits with EXIT_MACHINE and tells nobody, whereas an answer that calls exit leaves the ending EXITED.
bool is_machines_fault(const Run *run) {
    Ending ending = run->report.ending;
    if (run->report.finding_count > 0 || ending == FAILED || ending == EXITED || is_out_of_time(run)) return false;
    if (ending == OUT_OF_MEMORY || (ending == NOT_STARTED && run->stage == ON_GPU)) return true;
    return run->signal ? !has_crashed(run) : run->exit_status > EXIT_WRONG;
}
