// Short strings, returned by value so that nobody has to free them.
#pragma once
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "ladder.h"

typedef struct {
    char text[256];
} Text;

__attribute__((format(printf, 1, 2))) static inline Text format_text(const char *format, ...) {
    Text text;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text.text, sizeof text.text, format, arguments);
    va_end(arguments);
    return text;
}

static inline Text size_text(Size size) {
    return size.m ? format_text("%zux%zux%zu", size.m, size.n, size.k) : format_text("%zu", size.n);
}

static inline Text time_text(double ms) {
    double value = ms < 1 ? ms * 1e3 : ms;
    return format_text("%.*f %s", value < 100 ? 2 : 1, value, ms < 1 ? "us" : "ms");
}

// A bar of `width` characters, of which this share is filled.
static inline Text bar_text(double share, int width) {
    Text bar = {""};
    for (int i = 0; i < width; i++) bar.text[i] = i < lround(share * width) ? '#' : '.';
    return bar;
}

static inline Text without_trailing_spaces(Text text) {
    for (size_t length = strlen(text.text); length && text.text[length - 1] == ' ';) text.text[--length] = '\0';
    return text;
}
