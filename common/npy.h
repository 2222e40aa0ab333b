// NumPy's .npy format: a signature, a version, the length of a header, the header, and then the numbers.
// The header is a Python dictionary, padded with spaces:
//
//     {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }
#pragma once
#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "text.h"

#define NPY_SIGNATURE "\x93NUMPY"
enum { NPY_SIGNATURE_BYTES = 6, NPY_LONGEST_HEADER = 1 << 20 };

// What a header says.
typedef struct {
    char type[32];  // such as "<f4": the byte order, the kind and the width
    bool by_columns;
    size_t dimensions, sides[2];
} NpyHeader;

// Each take_ function steps past what it names, and any spaces before it, or returns false.
static inline bool take_word(const char **text, const char *word) {
    *text += strspn(*text, " \t\r\n");
    if (strncmp(*text, word, strlen(word)) != 0) return false;
    *text += strlen(word);
    return true;
}

static inline bool take_string(const char **text, char *string, size_t room) {
    if (!take_word(text, "'") && !take_word(text, "\"")) return false;
    const char *end = strchr(*text, (*text)[-1]);
    if (!end || snprintf(string, room, "%.*s", (int)(end - *text), *text) >= (int)room) return false;
    *text = end + 1;
    return true;
}

static inline bool take_truth(const char **text, bool *truth) {
    *truth = take_word(text, "True");
    return *truth || take_word(text, "False");
}

static inline bool take_shape(const char **text, NpyHeader *header) {
    if (!take_word(text, "(")) return false;
    for (header->dimensions = 0; !take_word(text, ")"); header->dimensions++) {
        if (!isdigit((unsigned char)**text)) return false;
        char *end;
        size_t side = strtoull(*text, &end, 10);
        if (side == SIZE_MAX) return false;
        if (header->dimensions < 2) header->sides[header->dimensions] = side;
        *text = end + (*end == 'L');  // Python 2 wrote 3L
        if (!take_word(text, ",") && **text != ')') return false;
    }
    return true;
}

// False unless the text is a dictionary of the three keys. It stops at a list of fields, and calls that type "|V".
static inline bool parse_npy_header(const char *text, NpyHeader *header) {
    bool has_type = false, has_order = false, has_shape = false;
    if (!take_word(&text, "{")) return false;
    while (!take_word(&text, "}")) {
        char key[16];
        bool taken = false;
        if (!take_string(&text, key, sizeof key) || !take_word(&text, ":")) return false;
        if (strcmp(key, "descr") == 0 && take_word(&text, "[")) {
            strcpy(header->type, "|V");
            return true;
        }
        if (strcmp(key, "descr") == 0) taken = has_type = take_string(&text, header->type, sizeof header->type);
        if (strcmp(key, "fortran_order") == 0) taken = has_order = take_truth(&text, &header->by_columns);
        if (strcmp(key, "shape") == 0) taken = has_shape = take_shape(&text, header);
        if (!taken || (!take_word(&text, ",") && *text != '}')) return false;
    }
    return has_type && has_order && has_shape && text[strspn(text, " \t\r\n")] == '\0';
}

// NumPy's name for a type: "int64" for "<i8".
static inline Text npy_type_name(const char *type) {
    static const struct {
        char kind;
        const char *name;
        bool sized;
    } kinds[] = {{'f', "float", true},       {'i', "int", true},         {'u', "uint", true},
                 {'c', "complex", true},     {'b', "bool", false},       {'U', "str", false},
                 {'S', "bytes", false},      {'O', "object", false},     {'V', "structured", false},
                 {'M', "datetime64", false}, {'m', "timedelta64", false}};
    const char *code = type + (*type && strchr("<>=|", *type));
    for (size_t i = 0; i < COUNT(kinds); i++) {
        if (*code != kinds[i].kind) continue;
        if (!kinds[i].sized) return format_text("%s", kinds[i].name);
        size_t digits = strspn(code + 1, "0123456789");
        if (digits == 0 || digits > 2 || code[1 + digits]) break;
        return format_text("%s%d", kinds[i].name, 8 * atoi(code + 1));
    }
    return format_text("'%s'", type);
}

// The start of a file of float32, row by row, in version 1. As in NumPy's own, the numbers begin at byte 128.
static inline void write_npy_header(FILE *file, size_t rows, size_t columns) {
    enum { LENGTH = 118 };
    Text header = format_text("{'descr': '<f4', 'fortran_order': False, 'shape': (%zu, %zu), }", rows, columns);
    fprintf(file, NPY_SIGNATURE "%c%c%c%c%-*s\n", 1, 0, LENGTH, 0, LENGTH - 1, header.text);
}
