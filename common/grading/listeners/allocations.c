// Keeps a list of the memory in use, to find what an answer leaks, and what it overruns at sizes too large to check.
#include <pthread.h>

#include "listeners.h"

enum { BLOCKS_BETWEEN_LOOKS = 64 };

struct entry {
    const struct region *region;
    bool is_answers;  // it allocated this, and so must free it
};
static LIST(struct entry) entries;
static size_t bytes_allocated;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void lock(void) {
    cpu_locks_held++;
    pthread_mutex_lock(&mutex);
}

static void unlock(void) {
    pthread_mutex_unlock(&mutex);
    cpu_locks_held--;
}

static void add_region(struct region *region) {
    bool is_allocated = region->origin != FROM_DECLARATION;
    lock();
    APPEND(entries, (struct entry){region, is_allocated && answer_is_running});
    if (is_allocated) bytes_allocated += region->size;
    case_watch.most_bytes_allocated = larger(case_watch.most_bytes_allocated, bytes_allocated);
    unlock();
}

static void remove_region(struct region *region) {
    lock();
    FOR_EACH(entry, entries) {
        if (entry->region == region) *entry = entries.items[--entries.count];
    }
    bytes_allocated -= region->size;
    unlock();
}

void report_leaks(void) {
    FOR_EACH(entry, entries) {
        if (!entry->is_answers) continue;
        add_finding(message_at(line_in_answer(entry->region->made_at), "memory leak",
                               "These %zu bytes are still allocated when the function returns.\n"
                               "Free them first, on every path.",
                               entry->region->size));
        return;
    }
}

// Zeros follow each region, but for the host's own memory and the dynamic shared array, which has no name.
static bool is_overrun(const struct region *region) {
    static const char zeros[CUDA_CPU_VARIABLE_MARGIN];
    if (region->origin == FROM_REGISTER || (region->space == CUDA_CPU_SHARED && !region->name)) return false;
    const char *end = region->base + region->size;
    cpu_open_pages(end, sizeof zeros);
    return memcmp(end, zeros, sizeof zeros) != 0;
}

static void look_for_overrun(const struct operation *operation) {
    if (graded_stage != SIZES) return;
    lock();
    FOR_EACH(entry, entries) {
        const struct region *region = entry->region;
        if (!is_overrun(region)) continue;
        add_finding(message_at(line_in_answer(operation->site), "out-of-bounds write",
                               "%s writes past the end of %s, which has %zu bytes.", operation->name,
                               region->name ? cpu_format("`%s`", region->name)
                                            : cpu_format("the memory allocated at %s", cpu_place(region->made_at)),
                               region->size));
        cpu_stop_program();
    }
    unlock();
}

// A long overrun is best caught before it has done any other harm.
static void look_now_and_then(void) {
    if (cpu_block.index % BLOCKS_BETWEEN_LOOKS == 0) look_for_overrun(&cpu_block.launch->operation);
}

static void look_before_fault(void) { look_for_overrun(&cpu_block.launch->operation); }

static struct listener listener = {.region_made = add_region,
                                   .region_released = remove_region,
                                   .block_begins = look_now_and_then,
                                   .fault_begins = look_before_fault,
                                   .operation_ends = look_for_overrun};
CPU_LISTEN(listener, 150)
