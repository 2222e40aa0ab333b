// Memory, files and settings. Nothing here can go on without them.
#include "base.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

void cpu_die(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _exit(EXIT_MACHINE);
}

static void *or_die(void *memory, size_t size) {
    if (!memory) cpu_die("The CPU back end could not get %zu bytes of memory. Try a smaller size.", size);
    return memory;
}

void *cpu_allocate(size_t size) { return or_die(calloc(1, larger(size, 1)), size); }

void *cpu_resize(void *memory, size_t size) { return or_die(realloc(memory, larger(size, 1)), size); }

char *cpu_format_list(const char *format, va_list arguments) {
    char *text;
    return or_die(vasprintf(&text, format, arguments) < 0 ? NULL : text, strlen(format));
}

char *cpu_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = cpu_format_list(format, arguments);
    va_end(arguments);
    return text;
}

FILE *cpu_open_text(char **text, size_t *size) { return or_die(open_memstream(text, size), BUFSIZ); }

int cpu_compare_addresses(const void *x, const void *y) {
    const char *first = *(const char *const *)x, *second = *(const char *const *)y;
    return (first > second) - (first < second);
}

char *cpu_read_file(const char *path, size_t *size) {
    struct stat status;
    FILE *file = fopen(path, "rb");
    if (!file || fstat(fileno(file), &status) != 0) cpu_die("Cannot read %s: %s.", path, strerror(errno));
    char *bytes = cpu_allocate(status.st_size + 1);
    *size = fread(bytes, 1, status.st_size, file);
    fclose(file);
    return bytes;
}

bool cpu_is_one_of(const char *word, const char *words) {
    size_t length = strlen(word);
    for (const char *found = words; length && (found = strstr(found, word)); found++) {
        if ((found == words || found[-1] == ' ') && (found[length] == ' ' || !found[length])) return true;
    }
    return false;
}

double cpu_setting(const char *variable, double least, double most, double otherwise) {
    const char *text = getenv(variable);
    if (!text || !*text) return otherwise;
    char *end;
    double value = strtod(text, &end);
    if (*end || !(value >= least && value <= most))
        cpu_die("%s=%s: give a number from %g to %g.", variable, text, least, most);
    return value;
}
