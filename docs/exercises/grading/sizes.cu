// Chooses the large sizes at which an answer is tried. What they cost is foretold from two small ones, in steps and
// not in seconds, so every machine makes the same choice.
#include <unistd.h>

#include "../../../common/memory.h"
#include "cases.h"

// A grid that has stopped growing may have no loop to make up for that, and is worth more effort. To be sure of the
// loop, each of its threads needs more elements than it might take without one.
enum { EFFORT_PAST_A_CEILING = 190000000, ELEMENTS_FOR_EACH_THREAD = 32 };

// An answer that still has a printf in its kernel is far slower.
enum { MUCH_OUTPUT = 32 << 10, STEPS_FOR_A_PRINTF = 40 };

enum { SHORT_SIDE = 3, USUAL_COLUMNS = 1031 };

typedef void TrySize(size_t n);

typedef struct {
    double n, steps, bytes;
} Cost;

// The grader's own work on an element costs about half a step.
static Cost measure(TrySize *try_size, size_t n) {
    try_size(n);
    size_t steps = case_watch.steps + case_totals.elements / 2;
    if (lseek(STDOUT_FILENO, 0, SEEK_END) > MUCH_OUTPUT) steps += STEPS_FOR_A_PRINTF * case_totals.most_elements;
    size_t array_bytes = case_totals.bytes_given + case_totals.bytes_expected;
    return Cost{(double)n, (double)steps, fmax(case_watch.most_bytes_allocated, array_bytes)};
}

// Along the straight line through the two.
static Cost foretell(Cost first, Cost second, size_t n) {
    double further = (n - second.n) / (second.n - first.n);
    return Cost{(double)n, second.steps + further * (second.steps - first.steps),
                second.bytes + further * (second.bytes - first.bytes)};
}

static size_t threads_launched(TrySize *try_size, size_t n) {
    rehearsing = true;
    try_size(n);
    rehearsing = false;
    return case_watch.threads;
}

static size_t half_of(size_t n) { return n / 2 | 1; }

void try_up_to(size_t most, TrySize *try_size, Effort effort) {
    Cost first = measure(try_size, most / 1024 | 1), second = measure(try_size, most / 512 | 1);
    size_t n = most;
    while (n > second.n && foretell(first, second, n).bytes > 0.75 * free_device_bytes()) n = half_of(n);

    double steps = effort;
    if (ON_CPU) {
        size_t threads = threads_launched(try_size, n);
        if (threads > 0 && threads == threads_launched(try_size, n - n / 128)) {
            steps = EFFORT_PAST_A_CEILING;
            while (half_of(n) > ELEMENTS_FOR_EACH_THREAD * threads) n = half_of(n);
        }
    }
    steps = fmin(steps, steps_left_for_large_sizes());
    while (n > second.n && foretell(first, second, n).steps > steps) n = half_of(n);
    if (n > second.n) try_size(n);
}

static void (*try_this_shape)(size_t rows, size_t columns);
static void try_tall(size_t rows) { try_this_shape(rows, SHORT_SIDE); }
static void try_wide(size_t columns) { try_this_shape(SHORT_SIDE, columns); }
static void try_area(size_t elements) { try_this_shape(elements / USUAL_COLUMNS + 1, USUAL_COLUMNS); }

void try_large_shapes(void (*try_shape)(size_t rows, size_t columns)) {
    try_this_shape = try_shape;
    try_up_to(LONGEST_SIDE, try_tall);
    try_up_to(LONGEST_SIDE, try_wide);
    try_up_to(LONGEST, try_area);
}
