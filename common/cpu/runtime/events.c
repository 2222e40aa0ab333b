// Keeps the list of listeners, and passes on findings and the program's end.
#include <unistd.h>

#include "runtime.h"

struct listener *cpu_listeners;
bool cpu_accesses_are_watched;

void cpu_listen(struct listener *listener) {
    struct listener **end = &cpu_listeners;
    while (*end) end = &(*end)->next;
    *end = listener;
    cpu_accesses_are_watched |= listener->access != NULL;
}

bool cpu_is_heard(size_t offset_of_event) {
    for (const struct listener *listener = cpu_listeners; listener; listener = listener->next) {
        if (*(void *const *)((const char *)listener + offset_of_event)) return true;
    }
    return false;
}

void cpu_publish_finding(const struct finding *finding) {
    PUBLISH(finding, finding);
    if (IS_HEARD(finding)) return;
    fflush(stdout);
    cpu_print_message(stderr, cpu_source_line(finding->site), finding->severity == ERROR ? "error" : "warning",
                      finding->title, finding->text);
}

void cpu_report(const char *site, const char *title, const char *text) {
    struct finding fault = {ERROR, site, title, text};
    PUBLISH(fault, &fault);
    if (!IS_HEARD(fault)) cpu_publish_finding(&fault);
}

void cpu_end_program(int status) {
    int verdict = status;
    PUBLISH(program_ends, &verdict);
    if (verdict == status) return;
    fflush(NULL);
    _exit(verdict);
}

void cpu_stop_program(void) {
    cpu_end_program(EXIT_FAILURE);
    fflush(NULL);
    _exit(EXIT_FAILURE);
}

static void at_exit(int status, void *unused) {
    (void)unused;
    cpu_end_program(status);
}

// The first handler to be registered is the last to run.
__attribute__((constructor(101))) static void await_exit(void) { cpu_on_exit(at_exit); }
