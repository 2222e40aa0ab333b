#include "linux.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>
#include <unwind.h>

#include "../../control_group.h"

enum { SIGNAL_STACK_BYTES = 256 << 10, HUGE_PAGE = 2 << 20, ANONYMOUS = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE };

// The machine

size_t cpu_machine_cores(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
}

size_t cpu_machine_memory(void) {
    size_t bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    return (size_t)fmin((double)bytes, control_group_limit());
}

size_t cpu_address_limit(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 ? limit.rlim_cur : SIZE_MAX;
}

// Addresses

static int protection(bool open) { return open ? PROT_READ | PROT_WRITE : PROT_NONE; }

static void *reserve(size_t size, bool open) {
    void *memory = mmap(NULL, size, protection(open), ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        cpu_die(
            "The CPU back end could not reserve %zu MB of addresses: %s.\nTry a smaller size, or raise `ulimit -v`.",
            size >> 20, strerror(errno));
    }
    cpu_use_huge_pages(memory, size, false);  // most reservations are touched sparsely
    return memory;
}

void *cpu_reserve(size_t size) { return reserve(size, true); }
void *cpu_reserve_closed(size_t size) { return reserve(size, false); }
void cpu_unreserve(void *memory, size_t size) { munmap(memory, size); }

// The stack lies at the top of the addresses, and the program two thirds of the way up. Libraries and mmap go down
// from the stack, or under `ulimit -s unlimited` from a sixth or a third of the way up. That leaves the middle.
char *cpu_quiet_addresses(size_t *size) {
    size_t eighth = (size_t)1 << (64 - __builtin_clzll((uintptr_t)environ) - 3);
    *size = 2 * eighth;
    return (char *)(3 * eighth);  // NOLINT(performance-no-int-to-ptr)
}

bool cpu_reserve_at(void *address, size_t size, bool open) {
    void *memory = mmap(address, size, protection(open), ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) return false;
    if (memory != address) cpu_die("The CPU back end could not place its memory at %p.", address);
    cpu_use_huge_pages(memory, size, false);
    return true;
}

void cpu_protect(void *address, size_t size, bool open) {
    if (mprotect(address, size, protection(open)) != 0)
        cpu_die("The CPU back end could not map its memory: %s. Try a smaller size.", strerror(errno));
}

void cpu_discard(void *address, size_t size) { madvise(address, size, MADV_DONTNEED); }

void cpu_use_huge_pages(void *address, size_t size, bool use) {
    if (!use || size >= (size_t)2 * HUGE_PAGE) madvise(address, size, use ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}

bool cpu_is_mapped(const void *address) {
    unsigned char resident;
    return mincore((char *)address - (uintptr_t)address % getpagesize(), 1, &resident) == 0;
}

void *__libc_realloc(void *memory, size_t size);
void *__libc_calloc(size_t count, size_t size);
void __libc_free(void *memory);
void *cpu_system_realloc(void *memory, size_t size) { return __libc_realloc(memory, size); }
void *cpu_system_calloc(size_t count, size_t size) { return __libc_calloc(count, size); }
void cpu_system_free(void *memory) { __libc_free(memory); }

// The program

static int take_first(struct dl_phdr_info *object, size_t size, void *program) {
    memcpy(program, object, smaller(size, sizeof *object));
    return 1;
}

// The program itself comes before its libraries.
static struct dl_phdr_info describe_program(void) {
    struct dl_phdr_info program = {0};
    dl_iterate_phdr(take_first, &program);
    return program;
}

int cpu_open_program(uintptr_t *load_address) {
    *load_address = describe_program().dlpi_addr;
    return open("/proc/self/exe", O_RDONLY);
}

const char *cpu_thread_locals(size_t *size) {
    struct dl_phdr_info program = describe_program();
    for (int i = 0; i < program.dlpi_phnum; i++) {
        if (program.dlpi_phdr[i].p_type == PT_TLS) *size = program.dlpi_phdr[i].p_memsz;
    }
    return program.dlpi_tls_data;
}

struct trace {
    const char **sites;
    int count, most;
};

// A return address lies just past its call. The address at which a signal came is the instruction's own.
static _Unwind_Reason_Code add_frame(struct _Unwind_Context *frame, void *argument) {
    struct trace *trace = argument;
    int is_exact;
    uintptr_t address = _Unwind_GetIPInfo(frame, &is_exact);
    if (trace->count >= 0)
        trace->sites[trace->count] = (const char *)address - !is_exact;  // NOLINT(performance-no-int-to-ptr)
    return ++trace->count < trace->most ? _URC_NO_REASON : _URC_END_OF_STACK;
}

__attribute__((noinline)) int cpu_backtrace(const char **sites, int most) {
    struct trace trace = {sites, -1, most};  // the first frame is this function's
    _Unwind_Backtrace(add_frame, &trace);
    return trace.count;
}

// Signals, and the end. Handlers may leave by changing stacks, so their signals must not stay blocked.

static bool (*crash_handler)(struct crash);
static void (*tick_handler)(bool);

static void on_crash(int number, siginfo_t *details, void *context) {
    (void)context;
    struct crash crash = {BAD_ADDRESS, details->si_addr};
    // x86 gives no address when a vector instruction meets a misaligned one.
    if (number == SIGBUS || details->si_code == SI_KERNEL) crash.cause = MISALIGNED;
    if (number == SIGFPE) crash.cause = DIVIDED_BY_ZERO;
    if (number == SIGABRT) crash.cause = ABORTED;
    if (crash_handler(crash)) return;
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    raise(number);
}

void cpu_catch_crashes(bool (*handler)(struct crash)) {
    const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGABRT};
    struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    crash_handler = handler;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) sigaction(numbers[i], &action, NULL);
}

static void on_tick(int number) {
    (void)number;
    const char *sites[3];  // this handler, its trampoline, and what it interrupted
    tick_handler(cpu_backtrace(sites, 3) == 3 && is_program_code(sites[2]));
}

void cpu_start_ticks(void (*handler)(bool), int per_second) {
    const char *site;
    cpu_backtrace(&site, 1);  // its first call sets things up, which a handler must not
    sigaltstack(&(stack_t){.ss_sp = cpu_reserve(SIGNAL_STACK_BYTES), .ss_size = SIGNAL_STACK_BYTES}, NULL);
    tick_handler = handler;
    sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = on_tick, .sa_flags = SA_RESTART | SA_ONSTACK | SA_NODEFER},
              NULL);
    struct sigevent tick = {
        .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGVTALRM, ._sigev_un._tid = (pid_t)syscall(SYS_gettid)};
    struct timespec period = {.tv_nsec = 1000000000 / per_second};
    timer_t timer;
    if (timer_create(CLOCK_THREAD_CPUTIME_ID, &tick, &timer) == 0)
        timer_settime(timer, 0, &(struct itimerspec){period, period}, NULL);
}

void cpu_on_exit(void (*handler)(int, void *)) { on_exit(handler, NULL); }
