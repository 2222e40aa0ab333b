// Puts a run that has failed into words.
#include <signal.h>

#include "judge.h"

enum { MOST_LINES_SHOWN = 10, LONGEST_LINE_SHOWN = 500 };

const char *answer;

static void show_message(const Message *message) {
    if (!message->line) printf("%s: ", answer);
    cpu_print_message(stdout, (struct source_line){message->line ? answer : NULL, message->line},
                      message->is_warning ? "warning" : "error", message->title, message->text);
}

void show_error(const char *title) { printf("%s: error: %s\n", answer, title); }

static void show_case(const Run *run) {
    if (*run->report.case_name) printf("With %s:\n", run->report.case_name);
}

static void show_findings(const Run *run) {
    for (int i = 0; i < run->report.finding_count; i++) show_message(&run->report.findings[i]);
}

static void show_ending(const Run *run) {
    if (*run->report.complaint.title) {
        show_message(&run->report.complaint);
    } else if (is_out_of_time(run)) {
        show_error("it does not finish. Look for a loop that never ends.");
    } else if (run->signal == SIGFPE) {
        show_error("it divides a whole number by zero.");
    } else if (run->signal) {
        show_error(cpu_format("it crashes: %s.", strsignal(run->signal)));
    } else {
        show_error("it ends the program, where it should return. A CHECK that fails does that.");
    }
}

// Prints the first lines of one of a run's files, with the heading before them unless that is null.
static bool show_file(FILE *out, const char *path, const char *heading) {
    size_t size;
    char *text = cpu_read_file(path, &size);
    int shown = 0;
    for (char *line = strtok(text, "\n"); line && shown < MOST_LINES_SHOWN; line = strtok(NULL, "\n")) {
        if (shown++ == 0 && heading) fputs(heading, out);
        fprintf(out, "    %.*s\n", LONGEST_LINE_SHOWN, line);
    }
    free(text);
    return shown > 0;
}

void show_printed(const Run *run) {
    const char *heading = "\nIn its last case it printed:\n";
    if (show_file(stdout, file_of(run, "out"), heading)) heading = NULL;
    // After a finding, a failed CHECK would only say the same less well.
    if (run->report.finding_count == 0) show_file(stdout, file_of(run, "err"), heading);
}

// Findings say more than the way that a run ended, and the checker's say the most. A wrong result is still worth
// showing beside them, since they do not say what came of the fault.
void explain_failure(const Run *run, const Run *witness) {
    const Run *finder = witness && witness->report.finding_count > 0 ? witness : run;
    bool shows_ending =
        run->report.finding_count == 0 && (finder == run || run->report.ending == FAILED || run->signal == SIGFPE);
    if (shows_ending) {
        show_case(run);
        show_ending(run);
    }
    if (finder->report.finding_count > 0) {
        if (shows_ending) putchar('\n');
        if (!shows_ending || strcmp(finder->report.case_name, run->report.case_name) != 0) show_case(finder);
        show_findings(finder);
    }
    if (*run->report.advice && !is_out_of_time(run)) printf("\n%s\n", run->report.advice);
    show_printed(finder);
}

void show_last_words(const Run *run) { show_file(stdout, file_of(run, "err"), NULL); }

void explain_machines_fault(const Run *run) {
    fflush(stdout);
    if (run->report.ending == OUT_OF_MEMORY) {
        fputs("There is too little memory for the grader's arrays.\n", stderr);
    } else if (run->report.ending == NOT_STARTED && run->stage == ON_GPU) {
        fputs("The answer could not be started on a GPU.\n", stderr);
    } else if (run->signal) {
        fprintf(stderr, "The grader was stopped from outside: %s.\n", strsignal(run->signal));
    } else {
        fputs("This machine could not run the grader. Check its free disk space and memory, and `ulimit -a`.\n",
              stderr);
    }
    show_file(stderr, file_of(run, "err"), NULL);
}
