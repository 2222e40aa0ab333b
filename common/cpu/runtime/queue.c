// Runs every stream's operations in the order they were issued, on a thread of its own, while the host goes on.
// While accesses are watched, the host waits for each. A listener can work out what a GPU could have reordered.
#include <sched.h>

#include "runtime.h"

enum { MAX_WAITING = 1024, POLLS_BEFORE_SLEEP = 200 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t work_arrived = PTHREAD_COND_INITIALIZER;
static pthread_cond_t work_finished = PTHREAD_COND_INITIALIZER;
static struct operation *head;
static struct operation **tail = &head;
static _Atomic uint64_t submitted, finished;
static _Atomic uint64_t last_work;     // the last ticket that was not for housekeeping
static uint64_t wake_at = UINT64_MAX;  // the first ticket that a host thread sleeps on
static __thread bool is_device_thread;
static const char *_Atomic running_site;
struct CUstream_st cpu_housekeeping;

// Waking a thread takes longer than most small operations, so both sides look a while before they sleep.
static void poll_briefly(const _Atomic uint64_t *counter, uint64_t wanted) {
    for (int i = 0; i < POLLS_BEFORE_SLEEP && *counter < wanted; i++) sched_yield();
}

static struct operation *take(void) {
    poll_briefly(&submitted, finished + 1);
    pthread_mutex_lock(&lock);
    if (!head) cpu_close_pages();
    while (!head) pthread_cond_wait(&work_arrived, &lock);
    struct operation *operation = head;
    head = operation->next;
    if (!head) tail = &head;
    pthread_mutex_unlock(&lock);
    return operation;
}

static void finish(void) {
    pthread_mutex_lock(&lock);
    if (++finished >= wake_at) {
        wake_at = UINT64_MAX;
        pthread_cond_broadcast(&work_finished);
    }
    pthread_mutex_unlock(&lock);
}

static void *device_thread(void *unused) {
    is_device_thread = true;
    cpu_watch_worker();
    for (;;) {
        struct operation *operation = take();
        bool is_work = operation->stream != &cpu_housekeeping;
        running_site = operation->site;
        if (is_work) PUBLISH(operation_begins, operation);
        operation->run(operation);
        if (is_work) PUBLISH(operation_ends, operation);
        running_site = NULL;
        free(operation);
        finish();
    }
    return unused;
}

static void leave_device(void) {
    if (is_device_thread) return;
    cpu_wait(submitted);
    cpu_report_lost_output();
}

struct operation *cpu_copy_work(const struct operation *operation, size_t size) {
    struct operation *copy = aligned_alloc(WORK_ALIGNMENT, round_up(size, WORK_ALIGNMENT));
    if (!copy) cpu_die("The CPU back end ran out of memory.");
    memcpy(copy, operation, size);
    copy->size = size;
    return copy;
}

uint64_t cpu_submit(const struct operation *original, size_t size) {
    struct operation *operation = cpu_copy_work(original, size);
    if (operation->stream->trail) {
        cpu_capture(operation->stream, operation);
        return 0;
    }
    if (operation->issue) operation->issue(operation);
    uint64_t issued = submitted;
    if (issued > finished + MAX_WAITING) cpu_wait(issued - MAX_WAITING / 2);
    pthread_mutex_lock(&lock);
    if (!submitted) {
        cpu_start_thread(device_thread);
        atexit(leave_device);
    }
    *tail = operation;
    tail = &operation->next;
    uint64_t ticket = ++submitted;
    operation->stream->last_ticket = ticket;
    if (operation->stream != &cpu_housekeeping) last_work = ticket;
    pthread_cond_signal(&work_arrived);
    pthread_mutex_unlock(&lock);
    if (cpu_accesses_are_watched) cpu_wait(ticket);
    return ticket;
}

uint64_t cpu_last_ticket(void) { return last_work; }
const char *cpu_running_site(void) { return running_site; }
bool cpu_is_device_thread(void) { return is_device_thread; }
bool cpu_finished(uint64_t ticket) { return finished >= ticket; }

void cpu_wait(uint64_t ticket) {
    if (is_device_thread) {
        cpu_report(cpu_current_site(), "CUDA call in a callback",
                   "A stream's callback may make no CUDA call.\nHave it wake a host thread that does.");
        cpu_stop_program();
    }
    poll_briefly(&finished, ticket);
    pthread_mutex_lock(&lock);
    while (finished < ticket) {
        wake_at = smaller(wake_at, ticket);
        pthread_cond_wait(&work_finished, &lock);
    }
    if (finished >= last_work) cpu_close_pages();
    pthread_mutex_unlock(&lock);
}

cudaError_t cpu_synchronize(uint64_t ticket) {
    cpu_wait(ticket);
    cpu_flush_output();
    cpu_notice_device_error();
    return cpu_fail(cpu_sticky_error());
}
