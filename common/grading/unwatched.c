// Stands in for the listeners on a GPU, where there are no events to hear.
#include <unistd.h>

#include "watch.h"

enum { GPU_SECONDS = 30 };

void prepare_watch(void) { alarm(GPU_SECONDS); }
void name_memory(const void *memory, const char *name) { (void)memory, (void)name; }
void start_watch(void) {}
void stop_watch(void) {}
void report_leaks(void) {}

Tally tally_of(Measure measure) {
    (void)measure;
    return (Tally){0};
}

Blame blame_for(Measure measure) {
    (void)measure;
    return (Blame){0};
}
