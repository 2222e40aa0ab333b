// What every part of the back end uses: arithmetic on sizes, memory that cannot fail, and messages about source lines.
#pragma once
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static inline bool within(const void *address, const void *base, size_t size) {
    return (uintptr_t)address - (uintptr_t)base < size;
}
static inline size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }
static inline size_t smaller(size_t x, size_t y) { return x < y ? x : y; }
static inline size_t larger(size_t x, size_t y) { return x > y ? x : y; }
static inline bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

// base.c

// The exit status when the machine or a setting is at fault, and the program is not.
enum { EXIT_MACHINE = 3 };
__attribute__((noreturn, format(printf, 1, 2))) void cpu_die(const char *format, ...);
void *cpu_allocate(size_t size);  // zeroed
void *cpu_resize(void *memory, size_t size);
__attribute__((format(printf, 1, 2))) char *cpu_format(const char *format, ...);
char *cpu_format_list(const char *format, va_list arguments);
char *cpu_read_file(const char *path, size_t *size);  // with a null character after it
FILE *cpu_open_text(char **text, size_t *size);       // open_memstream
double cpu_setting(const char *variable, double least, double most, double otherwise);
bool cpu_is_one_of(const char *word, const char *words);  // which have a space between each two

// For tsearch, in a tree of structs that each begin with an address.
int cpu_compare_addresses(const void *x, const void *y);

// An array that grows. LIST(int) numbers = {0}; APPEND(numbers, 7);
// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression): T is a type, which may be a pointer
#define LIST(T)                 \
    struct {                    \
        T *items;               \
        size_t count, capacity; \
    }
#define APPEND(list, ...)                                                                    \
    do {                                                                                     \
        if ((list).count == (list).capacity) {                                               \
            (list).capacity = 2 * (list).capacity + 8;                                       \
            (list).items = cpu_resize((list).items, (list).capacity * sizeof *(list).items); \
        }                                                                                    \
        (list).items[(list).count] = __VA_ARGS__;                                            \
        (list).count++;                                                                      \
    } while (0)
#define FOR_EACH(item, list) \
    for (__typeof__(*(list).items) *item = (list).items; item < (list).items + (list).count; item++)
// NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression)

// lines.c

struct source_line {
    const char *file;  // null outside the program's own source
    int line;
};
// Finds the lines of `count` addresses in an open executable, or of offsets into one section of an object file.
void cpu_find_lines(int file, const char *section, const uintptr_t *addresses, size_t count, struct source_line *lines);
char *cpu_tidy_path(const char *path);
// Prints "file:line: severity: title", the line itself, and the text, indented.
void cpu_print_message(FILE *out, struct source_line where, const char *severity, const char *title, const char *text);
