// What a lesson tells the shared code about itself.
#pragma once
#include <stddef.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

// Where a rung does its work, which decides how it is timed.
typedef enum {
    ON_DEVICE,    // it works on device memory, and is timed with events
    ON_HOST,      // it is the CPU's version
    WITH_COPIES,  // host and device both take part, and it has finished when it returns
} Place;

// Each lesson has its own struct for a rung. The shared code sees only the names in a table of them.
typedef struct {
    const char *const *first;
    size_t count, bytes_apart;
} Names;

#define NAMES_OF(table) \
    { &(table)[0].name, COUNT(table), sizeof *(table) }

static inline const char *name_at(Names names, size_t i) {
    return *(const char *const *)((const char *)names.first + i * names.bytes_apart);
}

// An option that only this lesson has.
typedef struct {
    const char *name;    // without the dashes; NULL ends a table
    const char *takes;   // such as "PATH"; NULL if it takes nothing
    const char **given;  // is set to what it took, or to "", if the option is given
    const char *help;    // NULL leaves it out of --help
} Option;

// n elements; or, for a matrix product, m x n x k.
typedef struct {
    size_t m, n, k;
} Size;

// Bytes. They are doubles so that no size can overflow them.
typedef struct {
    double host, device;
} Need;

typedef struct {
    const char *name, *title;
    Names rungs;
    const char *counted;            // what --size counts, such as "floats"
    Need (*need)(Size size);        // NULL if the lesson has no size
    bool has_three_sides;           // its size is m x n x k
    const char *const *data_kinds;  // the values of --data, the default first and NULL last
    const Option *options;
    const char *csv_header;  // NULL for the usual one
    bool depends_on_host;    // its times do, so nothing about them can be estimated without a GPU

    // The default size, which shrinks further if memory is short.
    size_t gpu_size;
    size_t watchdog_size;  // on a GPU whose display allows only short kernels
    size_t cpu_size;       // on the CPU back end
    size_t checker_size;
} Lesson;

static inline Size cube(const Lesson *lesson, size_t n) {
    size_t side = lesson->has_three_sides ? n : 0;
    Size size = {side, n, side};
    return size;
}
