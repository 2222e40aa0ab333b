// The command line. Everything here happens before the first GPU call, and bad input exits 2.
#pragma once
#include <ctype.h>
#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#include "errors.h"
#include "files.h"
#include "ladder.h"
#include "matrix_file.h"
#include "output.h"

typedef struct {
    Size size;         // all 0 if not given
    const Rung *rung;  // NULL for all of them
    int data;          // an index into the lesson's data_kinds
    int device;
    bool csv, counts;
    Input file;  // the paths of these are NULL if not given
    MatrixFile a, b;
    Output out;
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
    bool matrices = lesson->files == MATRIX_FILES;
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
        fail(EXIT_USAGE, "--device '%s': give a GPU's number, counting from 0. Lesson 01 lists them.", text);
    }
    return (int)device;
}

static inline const Rung *parse_rung(const Lesson *lesson, const char *name) {
    for (size_t r = 0; r < lesson->rung_count; r++) {
        if (strcmp(lesson->rungs[r].name, name) == 0) return &lesson->rungs[r];
    }
    fprintf(stderr, "--rung '%s': there is no such rung. Choose from:", name);
    for (size_t r = 0; r < lesson->rung_count; r++) fprintf(stderr, " %s", lesson->rungs[r].name);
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
    if (lesson->files == MATRIX_FILES) {
        puts("  --size N       square matrices; or MxNxK, for A of M x K and B of K x N");
        puts("  --a PATH       read A: NumPy's .npy, or raw row-major float32 with the shape from --size; needs --b");
        puts("  --b PATH       read B likewise");
        puts("  --out PATH     write C, from the last rung that ran: as .npy if the name ends so, or else raw");
    } else if (lesson->need) {
        printf("  --size N       how many %s: 1000, 1e6, 64K or 1G (powers of 1024)\n", lesson->counted);
    }
    if (lesson->files == BYTE_FILE) {
        puts("  --file PATH    count the bytes of a file of any length; - is stdin");
        puts("  --counts       run only the top rung, and print only 256 lines of 'value count'");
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

static inline bool takes_option(const Lesson *lesson, int letter) {
    if (letter == 'd') return lesson->data_kinds != NULL;
    if (letter == 'f' || letter == 'n') return lesson->files == BYTE_FILE;
    if (letter == 'a' || letter == 'b' || letter == 'o') return lesson->files == MATRIX_FILES;
    return true;
}

static inline void refuse_together(bool both, const char *one, const char *other) {
    if (both) fail(EXIT_USAGE, "%s and %s do not go together. Leave one out.", one, other);
}

// Reads A and B, which settles the size if they hold their shapes.
static inline void read_operands(Options *options) {
    MatrixFile *a = &options->a, *b = &options->b;
    if (!a->input.path || !b->input.path) fail(EXIT_USAGE, "--a and --b go together. Give both.");
    read_matrix(a, options->size.m, options->size.k);
    read_matrix(b, options->size.k, options->size.n);
    if (a->columns != b->rows) {
        fail(EXIT_USAGE, "'%s' is %zu x %zu and '%s' is %zu x %zu, but A needs as many columns as B has rows.",
             a->input.path, a->rows, a->columns, b->input.path, b->rows, b->columns);
    }
    options->size = Size{a->rows, b->columns, a->columns};
}

// Finds out now, and not after a long run, whether --out can be written.
static inline void settle_out(Options *options) {
    Output *out = &options->out;
    refuse_text_name(out->path);
    plan_output(out);
    if (would_overwrite(out, &options->a.input) || would_overwrite(out, &options->b.input)) {
        fail(EXIT_USAGE, "--out '%s' would overwrite an input. Choose another name.", out->path);
    }
    refuse_together(options->csv && out->is_stdout, "--csv", "an --out to stdout");
}

// Checks the options against each other, and opens the files.
static inline void settle_options(Options *options, bool data_given) {
    refuse_together(options->counts && options->csv, "--counts", "--csv");
    refuse_together(options->counts && options->rung, "--counts", "--rung");
    refuse_together(options->file.path && options->size.n, "--file", "--size");
    refuse_together(options->file.path && data_given, "--file", "--data");
    refuse_together(options->a.input.path && data_given, "--a", "--data");
    if (options->file.path) open_input(&options->file);
    if (options->a.input.path || options->b.input.path) read_operands(options);
    if (options->out.path) settle_out(options);
}

static inline Options parse_options(const Lesson *lesson, int argc, char **argv) {
    static const struct option known[] = {{"size", required_argument, NULL, 's'},
                                          {"rung", required_argument, NULL, 'r'},
                                          {"data", required_argument, NULL, 'd'},
                                          {"device", required_argument, NULL, 'g'},
                                          {"file", required_argument, NULL, 'f'},
                                          {"a", required_argument, NULL, 'a'},
                                          {"b", required_argument, NULL, 'b'},
                                          {"out", required_argument, NULL, 'o'},
                                          {"counts", no_argument, NULL, 'n'},
                                          {"csv", no_argument, NULL, 'c'},
                                          {"list", no_argument, NULL, 'l'},
                                          {"help", no_argument, NULL, 'h'},
                                          {NULL, 0, NULL, 0}};
    Options options = {};
    bool data_given = false;
    for (int letter, index = 0; (letter = getopt_long(argc, argv, "h", known, &index)) != -1;) {
        if (!takes_option(lesson, letter)) {
            fail(EXIT_USAGE, "%s has no option --%s. --help lists what it has.", lesson->name, known[index].name);
        }
        switch (letter) {
        case 's': options.size = parse_size(lesson, optarg); break;
        case 'r': options.rung = parse_rung(lesson, optarg); break;
        case 'g': options.device = parse_device(optarg); break;
        case 'f': options.file.path = optarg; break;
        case 'a': options.a.input.path = optarg; break;
        case 'b': options.b.input.path = optarg; break;
        case 'o': options.out.path = optarg; break;
        case 'n': options.counts = true; break;
        case 'c': options.csv = true; break;
        case 'd':
            options.data = parse_data(lesson, optarg);
            data_given = true;
            break;
        case 'l':
            for (size_t r = 0; r < lesson->rung_count; r++) puts(lesson->rungs[r].name);
            exit(EXIT_SUCCESS);
        case 'h': print_help(lesson, argv[0]); exit(EXIT_SUCCESS);
        default: fail(EXIT_USAGE, "--help lists the options.");  // getopt_long has named the fault
        }
    }
    if (optind < argc) fail(EXIT_USAGE, "'%s' is not an option. --help lists them.", argv[optind]);
    if (options.size.n && !lesson->need) {  // not an error, so that one ARGS can serve a run of every lesson
        fprintf(stderr, "%s has no size, so --size changes nothing.\n", lesson->name);
        options.size.n = 0;
    }
    settle_options(&options, data_given);
    if (options.counts) options.rung = &lesson->rungs[lesson->rung_count - 1];
    return options;
}
