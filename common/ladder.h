// What a lesson tells the shared code about itself.
#pragma once
#include <stddef.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

typedef struct Job Job;  // a rung's inputs and outputs: each lesson defines its own

typedef enum {
    ON_DEVICE,    // works on device memory, and is timed with events
    ON_HOST,      // the CPU's version
    WITH_COPIES,  // host and device both take part, and it has finished when it returns
} Place;

// One version of the lesson's job.
typedef struct {
    const char *name;
    void (*run)(Job job);
    Place place;
    int setting;  // tells apart rungs that share a function
} Rung;

// n elements; or, for a matrix product, m x n x k.
typedef struct {
    size_t m, n, k;
} Size;

// Bytes. They are doubles so that no size can overflow them.
typedef struct {
    double host, device;
} Need;

typedef enum { NO_FILES, BYTE_FILE, MATRIX_FILES } Files;

typedef struct {
    const char *name, *title;
    const Rung *rungs;
    size_t rung_count;
    const char *counted;            // what --size counts, such as "floats"
    Need (*need)(Size size);        // NULL if the lesson has no size
    const char *const *data_kinds;  // the values of --data, the default first and NULL last
    Files files;
    const char *csv_header;  // NULL for the usual one
    size_t gpu_size, watchdog_size, cpu_size, checker_size;
    bool depends_on_host;  // its times do, so nothing about them can be estimated without a GPU
} Lesson;

static inline Size cube(const Lesson *lesson, size_t n) {
    size_t side = lesson->files == MATRIX_FILES ? n : 0;
    Size size = {side, n, side};
    return size;
}
