// Keeps a run's report on disk.
#include "report.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum { EXIT_MACHINE = 3 };

Report run_report;
static int file = -1;

void save_report(void) {
    if (pwrite(file, &run_report, sizeof run_report, 0) == sizeof run_report) return;
    perror("The grader cannot write its report");
    _exit(EXIT_MACHINE);
}

void open_report(const char *path) {
    file = open(path, O_WRONLY);
    run_report.ending = RUNNING;
    save_report();
}

void end_report(Ending ending) {
    if (run_report.ending != RUNNING) return;
    run_report.ending = ending;
    save_report();
}

Message message_at(int line, const char *title, const char *format, ...) {
    Message message = {.line = line};
    snprintf(message.title, sizeof message.title, "%s", title);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message.text, sizeof message.text, format, arguments);
    va_end(arguments);
    return message;
}

void add_finding(Message finding) {
    if (run_report.finding_count == MOST_FINDINGS) return;
    run_report.findings[run_report.finding_count++] = finding;
    if (run_report.ending != NOT_STARTED) save_report();
}
