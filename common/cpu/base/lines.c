// Turns addresses into source lines, through addr2line, and prints messages that point at a line.
#include <limits.h>
#include <unistd.h>

#include "base.h"

enum { BATCH = 128, LONGEST_QUOTE = 240 };

static bool is_library(const char *path) {
    const char *const marks[] = {"??",
                                 "/common/cpu/",
                                 "/usr/include/",
                                 "/include/c++/",
                                 "/lib/gcc/",
                                 "/nvidia-headers/",
                                 "/include/cccl/",
                                 "/include/thrust/",
                                 "/include/cuda/std/"};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (strstr(path, marks[i])) return true;
    }
    return false;
}

// Without "..", and relative to the current folder if it lies under it.
char *cpu_tidy_path(const char *path) {
    char real[PATH_MAX];
    char folder[PATH_MAX];
    if (!realpath(path, real) || !getcwd(folder, sizeof folder)) return strdup(path);
    size_t length = strlen(folder);
    return strdup(starts_with(real, folder) && real[length] == '/' ? real + length + 1 : real);
}

// For each address, addr2line prints that, then a "file:line", and one more for each call that the code was inlined
// into. The first of them that is the program's own is the answer.
static void read_answers(FILE *pipe, struct source_line *lines, size_t count) {
    char text[PATH_MAX + 64];
    size_t seen = 0;
    while (fgets(text, sizeof text, pipe)) {
        char *colon = strrchr(text, ':');
        if (!colon) seen++;
        if (!colon || seen == 0 || seen > count || lines[seen - 1].file || is_library(text)) continue;
        int line = (int)strtol(colon + 1, NULL, 10);
        *colon = '\0';
        // Code without debugging information, such as the runtime, is on line 0.
        if (line > 0) lines[seen - 1] = (struct source_line){cpu_tidy_path(text), line};
    }
}

// Starting addr2line is the slow part, so it is asked about many addresses at once.
void cpu_find_lines(int file, const char *section, const uintptr_t *addresses, size_t count,
                    struct source_line *lines) {
    memset(lines, 0, count * sizeof *lines);
    if (section) setenv("CUDA_CPU_SECTION", section, true);
    for (size_t done = 0; done < count; done += BATCH) {
        char command[128 + BATCH * 20];
        size_t asked = smaller(count - done, BATCH);
        int length = sprintf(command, "addr2line -aie /dev/fd/%d %s", file, section ? "-j \"$CUDA_CPU_SECTION\"" : "");
        for (size_t i = 0; i < asked; i++) length += sprintf(command + length, " 0x%zx", addresses[done + i]);
        FILE *pipe = popen(command, "r");  // NOLINT(cert-env33-c): the command holds only numbers
        if (!pipe) return;
        read_answers(pipe, lines + done, asked);
        pclose(pipe);
    }
}

static void quote_line(FILE *out, struct source_line where) {
    FILE *file = fopen(where.file, "r");
    if (!file) return;
    char *text = NULL;
    size_t capacity = 0;
    int line = 0;
    while (line < where.line && getline(&text, &capacity, file) >= 0) line++;
    if (text && line == where.line) {
        const char *start = text + strspn(text, " \t");
        fprintf(out, "    | %.*s\n", (int)smaller(strcspn(start, "\r\n"), LONGEST_QUOTE), start);
    }
    free(text);
    fclose(file);
}

void cpu_print_message(FILE *out, struct source_line where, const char *severity, const char *title, const char *text) {
    if (where.file) fprintf(out, "%s:%d: ", where.file, where.line);
    fprintf(out, "%s: %s\n", severity, title);
    if (where.file) quote_line(out, where);
    while (*text) {
        size_t length = strcspn(text, "\n");
        fprintf(out, "    %.*s\n", (int)length, text);
        text += length + (text[length] == '\n');
    }
}
