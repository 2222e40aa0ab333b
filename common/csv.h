// Writing CSV. The CPU back end, which is C, uses this too.
#pragma once
#include <math.h>
#include <stdio.h>
#include <string.h>

// Prints a field, in quotes if it needs them, and then `after`: a comma or a new line.
static inline void print_csv_text(FILE *to, const char *text, char after) {
    int quoted = strpbrk(text, ",\"\r\n") != NULL;
    if (quoted) fputc('"', to);
    for (; *text; text++) {
        if (*text == '"') fputc('"', to);
        fputc(*text, to);
    }
    if (quoted) fputc('"', to);
    fputc(after, to);
}

// A NaN leaves its field empty.
static inline void print_csv_number(FILE *to, const char *format, double number, char after) {
    if (!isnan(number)) fprintf(to, format, number);
    fputc(after, to);
}
