// Which operations a GPU must have finished, as seen from each stream and from the host: vector clocks.
#include <pthread.h>

#include "check.h"

// Streams that were created this many apart share a slot. That can hide a race between them, and cannot invent one.
enum { SLOTS = 1024 };
static int slots_used = 1;

// For each slot, the start of its latest operation that is known to have finished.
struct progress {
    uint32_t finished[SLOTS];
};

static struct progress streams[SLOTS], host, issued;
static struct progress blocking_streams;  // the default stream waits for all of these
static struct progress *running;

static LIST(struct past_operation) history;

uint32_t cpu_now, cpu_operation_start, cpu_settled_before;
bool cpu_host_is_behind, cpu_streams_in_use;
__thread bool cpu_in_operation;

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

void cpu_lock_checker(void) {
    cpu_locks_held++;
    pthread_mutex_lock(&lock);
}

void cpu_unlock_checker(void) {
    pthread_mutex_unlock(&lock);
    cpu_locks_held--;
}

uint32_t cpu_tick(void) {
    if (cpu_now == UINT32_MAX) cpu_die("This run is too long for the checker. Try a smaller size.");
    return ++cpu_now;
}

static void merge(struct progress *into, const struct progress *from) {
    for (int slot = 0; slot < slots_used; slot++)
        into->finished[slot] = larger(into->finished[slot], from->finished[slot]);
}

static bool covers(const struct progress *known, const struct progress *wanted) {
    for (int slot = 0; slot < slots_used; slot++) {
        if (known->finished[slot] < wanted->finished[slot]) return false;
    }
    return true;
}

static unsigned slot_of(cudaStream_t stream) {
    return stream->id == DEFAULT_STREAM ? 0 : 1 + (stream->id - 1) % (SLOTS - 1);
}

struct past_operation *cpu_operation_at(uint32_t time) {
    static size_t found;
    struct past_operation *all = history.items;
    if (all[found].start > time || (found + 1 < history.count && time >= all[found + 1].start))
        found = last_started(&all->start, sizeof *all, history.count, time);
    return &all[found];
}

static bool precedes(uint32_t time, const struct progress *observer) {
    if (time == 0) return true;
    const struct past_operation *operation = cpu_operation_at(time);
    return observer->finished[operation->slot] >= operation->start;
}

bool cpu_precedes_operation(uint32_t time) { return precedes(time, running); }
bool cpu_precedes_host(uint32_t time) { return precedes(time, &host); }

void cpu_begin_operation(const struct operation *operation) {
    pthread_mutex_lock(&lock);  // held all through a launch, so not one that holds off the watchdog
    cpu_in_operation = true;
    cudaStream_t stream = operation->stream;
    unsigned slot = slot_of(stream);
    slots_used = (int)larger(slots_used, slot + 1);
    cpu_streams_in_use |= slot != 0;
    running = &streams[slot];
    merge(running, &host);
    if (stream->flags != cudaStreamNonBlocking) merge(running, slot == 0 ? &blocking_streams : &streams[0]);

    cpu_operation_start = cpu_settled_before = cpu_tick();
    running->finished[slot] = issued.finished[slot] = cpu_operation_start;
    for (int other = 0; other < slots_used; other++) {
        if (running->finished[other] < issued.finished[other])
            cpu_settled_before = smaller(cpu_settled_before, running->finished[other] + 1);
    }
    APPEND(history, (struct past_operation){cpu_operation_start, slot, operation->name, operation->site, false});
    cpu_host_is_behind = true;
}

static void host_catches_up(const struct progress *with) {
    cpu_lock_checker();
    merge(&host, with);
    cpu_host_is_behind = !covers(&host, &issued);
    cpu_unlock_checker();
}

// The host learns that this operation has finished, and with it whatever earlier work its stream waits for.
void cpu_host_hears_from(uint32_t time) {
    const struct past_operation *operation = cpu_operation_at(time);
    struct progress heard = streams[operation->slot];
    for (int slot = 0; slot < slots_used; slot++)
        heard.finished[slot] = smaller(heard.finished[slot], operation->start);
    host_catches_up(&heard);
}

void cpu_end_operation(const struct operation *operation) {
    if (operation->stream->flags != cudaStreamNonBlocking) merge(&blocking_streams, running);
    if (operation->blocking) host_catches_up(running);
    cpu_in_operation = false;
    cpu_publish_findings();
    pthread_mutex_unlock(&lock);
}

static struct progress *progress_at(cudaEvent_t event) {
    if (!event->note) event->note = cpu_allocate(sizeof(struct progress));
    return event->note;
}

void cpu_record_event(cudaEvent_t event) { *progress_at(event) = *running; }
void cpu_await_event(cudaEvent_t event) { merge(running, progress_at(event)); }

void cpu_note_host_waited(cudaStream_t stream, cudaEvent_t event) {
    if (!stream) {
        host_catches_up(event ? progress_at(event) : &issued);
        return;
    }
    host_catches_up(stream->id == DEFAULT_STREAM ? &blocking_streams : &streams[slot_of(stream)]);
    if (stream->flags != cudaStreamNonBlocking) host_catches_up(&streams[0]);
}

void cpu_check_timer(cudaEvent_t stop) {
    cpu_lock_checker();
    if (!covers(&host, progress_at(stop))) {
        cpu_report(cpu_current_site(), "timer read before synchronising",
                   "The host asks for the time between two events, but a GPU may not have reached the second yet.\n"
                   "Call cudaEventSynchronize on it first.");
    }
    cpu_unlock_checker();
}
