// The command line. Everything here happens before the first GPU call, and bad input exits 2.
#pragma once
#include <assert.h>
#include <ctype.h>
#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#include "errors.h"
#include "ladder.h"
#include "text.h"

// The options that lessons have in common. A lesson's own are in its table.
typedef struct {
    Size size;         // all 0 if not given
    const char *rung;  // NULL for all of them
    int data;          // an index into the lesson's data_kinds
    bool data_given;
    int device;
    bool csv;
} Options;

// Reads 1000, 1e6, 1.5K or 64m from *text and steps past it. Gives 0 unless it is a whole number from 1 to 2^53.
static inline size_t read_count(const char **text) {
    static const char units[] = "kmgt";
    char digits[64] = "";
    int length = 0;
    sscanf(*text, "%63[0-9.eE+]%n", digits, &length);  // keeps strtod away from "inf", "-1" and the hexadecimal "0x8"
    char *end;
    long double value = strtold(digits, &end);
    if (!isdigit((unsigned char)digits[0]) || *end) return 0;
    *text += length;
    const char *unit = **text ? strchr(units, tolower((unsigned char)**text)) : NULL;
    if (unit) {
        value = ldexpl(value, 10 * (int)(unit - units + 1));
        ++*text;
    }
    return value <= (1ull << 53) && value == floorl(value) ? (size_t)value : 0;
}

static inline Size parse_size(const Lesson *lesson, const char *text) {
    const char *rest = text;
    Size size = cube(lesson, read_count(&rest));
    bool matrices = lesson->has_three_sides;
    if (matrices && tolower((unsigned char)*rest) == 'x') {
        rest++;
        size.n = read_count(&rest);
        size.k = 0;
        if (tolower((unsigned char)*rest) == 'x') {
            rest++;
            size.k = read_count(&rest);
        }
    }
    if (*rest || !size.n || (matrices && (!size.m || !size.k))) {
        fail(EXIT_USAGE, "--size '%s': give a whole number from 1 to 2^53, such as 1000, 1e6, 64K or 1G%s.", text,
             matrices ? ", or three as MxNxK" : "");
    }
    return size;
}

static inline int parse_device(const char *text) {
    char *end;
    long device = strtol(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || device > INT_MAX) {
        fail(EXIT_USAGE, "--device '%s': give a GPU's number, counting from 0. nvidia-smi -L lists them.", text);
    }
    return (int)device;
}

static inline const char *parse_rung(const Lesson *lesson, const char *name) {
    for (size_t r = 0; r < lesson->rungs.count; r++) {
        if (strcmp(name_at(lesson->rungs, r), name) == 0) return name;
    }
    fprintf(stderr, "--rung '%s': there is no such rung. Choose from:", name);
    for (size_t r = 0; r < lesson->rungs.count; r++) fprintf(stderr, " %s", name_at(lesson->rungs, r));
    fail(EXIT_USAGE, ".");
}

static inline void print_data_kinds(FILE *to, const Lesson *lesson) {
    for (int i = 0; lesson->data_kinds[i]; i++) fprintf(to, "%s%s", i ? "|" : "", lesson->data_kinds[i]);
}

static inline int parse_data(const Lesson *lesson, const char *kind) {
    for (int i = 0; lesson->data_kinds[i]; i++) {
        if (strcmp(lesson->data_kinds[i], kind) == 0) return i;
    }
    fprintf(stderr, "--data '%s': there is no such data. Choose from ", kind);
    print_data_kinds(stderr, lesson);
    fail(EXIT_USAGE, ".");
}

static inline void print_help(const Lesson *lesson, const char *program) {
    printf("%s: %s\n\nUsage: %s [OPTION]...\n", lesson->name, lesson->title, program);
    if (lesson->has_three_sides) {
        puts("  --size N       square matrices; or MxNxK, for A of M x K and B of K x N");
    } else if (lesson->need) {
        printf("  --size N       how many %s: 1000, 1e6, 64K or 1G (powers of 1024)\n", lesson->counted);
    }
    for (const Option *own = lesson->options; own && own->name; own++) {
        Text usage = format_text("--%s %s", own->name, own->takes ? own->takes : "");
        if (own->help) printf("  %-14s %s\n", usage.text, own->help);
    }
    if (lesson->data_kinds) {
        printf("  --data KIND    ");
        print_data_kinds(stdout, lesson);
        puts("; the first is the default");
    }
    puts("  --rung NAME    run only this rung");
    puts("  --list         name the rungs");
    puts("  --device N     use this GPU (default 0)");
    puts("  --csv          print only CSV");
    puts("  --help         show this");
    puts("\nExit status: 0 all right, 1 a wrong result or CUDA error, 2 bad usage or input, 3 no usable GPU.");
}

static inline void refuse_together(bool both, const char *one, const char *other) {
    if (both) fail(EXIT_USAGE, "%s and %s do not go together. Leave one out.", one, other);
}

// getopt_long gives a letter for a shared option, and FIRST_OWN + i for row i of the lesson's table.
enum { FIRST_OWN = 256, MOST_OPTIONS = 32 };

// `known` is all zeros, and has room for MOST_OPTIONS.
static inline void list_options(const Lesson *lesson, struct option *known) {
    static const struct option shared[] = {
        {"size", required_argument, NULL, 's'},   {"rung", required_argument, NULL, 'r'},
        {"device", required_argument, NULL, 'g'}, {"csv", no_argument, NULL, 'c'},
        {"list", no_argument, NULL, 'l'},         {"help", no_argument, NULL, 'h'}};
    memcpy(known, shared, sizeof shared);
    size_t count = COUNT(shared);
    if (lesson->data_kinds) known[count++] = {"data", required_argument, NULL, 'd'};
    for (int i = 0; lesson->options && lesson->options[i].name && count + 1 < MOST_OPTIONS; i++) {
        const Option *own = &lesson->options[i];
        known[count++] = {own->name, own->takes ? required_argument : no_argument, NULL, FIRST_OWN + i};
    }
}

static inline void give_own_option(const Lesson *lesson, int row, const char *argument) {
    assert(lesson->options);
    *lesson->options[row].given = lesson->options[row].takes ? argument : "";
}

static inline Options parse_options(const Lesson *lesson, int argc, char **argv) {
    struct option known[MOST_OPTIONS] = {};
    list_options(lesson, known);
    Options options = {};
    for (int letter; (letter = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        switch (letter) {
        case 's': options.size = parse_size(lesson, optarg); break;
        case 'r': options.rung = parse_rung(lesson, optarg); break;
        case 'g': options.device = parse_device(optarg); break;
        case 'c': options.csv = true; break;
        case 'd':
            assert(lesson->data_kinds);
            options.data = parse_data(lesson, optarg);
            options.data_given = true;
            break;
        case 'l':
            for (size_t r = 0; r < lesson->rungs.count; r++) puts(name_at(lesson->rungs, r));
            exit(EXIT_SUCCESS);
        case 'h': print_help(lesson, argv[0]); exit(EXIT_SUCCESS);
        case '?': fail(EXIT_USAGE, "--help lists the options of %s.", lesson->name);  // getopt_long has named the fault
        default: give_own_option(lesson, letter - FIRST_OWN, optarg);
        }
    }
    if (optind < argc) fail(EXIT_USAGE, "'%s' is not an option. --help lists them.", argv[optind]);
    if (options.size.n && !lesson->need) {  // not an error, so that one ARGS can serve a run of every lesson
        fprintf(stderr, "%s has no size, so --size changes nothing.\n", lesson->name);
        options.size.n = 0;
    }
    return options;
}
