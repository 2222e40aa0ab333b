// Chooses the large sizes at which an answer is tried. What they cost is foretold from smaller ones, in steps and
// not in seconds, so the choice does not depend on a machine's speed.
#include <unistd.h>

#include "../memory.h"
#include "cases.h"

// A grid that has stopped growing may have no loop to make up for that, and is worth more effort. To be sure of the
// loop, each of its threads needs more elements than it might take without one.
enum { EFFORT_PAST_A_CEILING = 190000000, ELEMENTS_FOR_EACH_THREAD = 16 };

// An answer that still has a printf in its kernel is far slower.
enum { MUCH_OUTPUT = 32 << 10, STEPS_FOR_A_PRINTF = 40 };

enum { EXACT_IN_A_FLOAT = 1 << 24 };
enum { SHORT_SIDE = 3, USUAL_COLUMNS = 1031 };

typedef void TrySize(size_t n);

typedef struct {
    double n, threads, steps, bytes;
} Cost;

// An answer's costs at two sizes that it has passed.
typedef struct {
    TrySize *try_size;
    Cost first, second;
} Trend;

// The grader's own work on an element costs about half a step.
static Cost measure(TrySize *try_size, size_t n) {
    try_size(n);
    size_t steps = case_watch.steps + case_totals.elements / 2;
    if (lseek(STDOUT_FILENO, 0, SEEK_END) > MUCH_OUTPUT) steps += STEPS_FOR_A_PRINTF * case_totals.most_elements;
    size_t array_bytes = case_totals.bytes_given + case_totals.bytes_expected;
    return Cost{(double)n, (double)case_watch.threads, (double)steps,
                fmax(case_watch.most_bytes_allocated, array_bytes)};
}

// Along the straight line through the two.
static Cost foretell(const Trend *trend, size_t n) {
    Cost first = trend->first, second = trend->second;
    double further = (n - second.n) / (second.n - first.n);
    return Cost{(double)n, second.threads + further * (second.threads - first.threads),
                second.steps + further * (second.steps - first.steps),
                second.bytes + further * (second.bytes - first.bytes)};
}

// A GPU cannot skip its launches, so it has no rehearsals.
static size_t threads_launched(const Trend *trend, size_t n) {
    if (!ON_CPU) return 0;
    rehearsing = true;
    trend->try_size(n);
    rehearsing = false;
    return case_watch.threads;
}

// On the CPU the device's arrays, and the grader's copies of them, also need room under `ulimit -v`.
static bool fits_in_memory(const Trend *trend, size_t n) {
    double bytes = foretell(trend, n).bytes;
    if (bytes > 0.75 * free_device_bytes()) return false;
    void *volatile room = malloc((size_t)(2.5 * bytes) + 1);
    bool has_room = room != NULL;
    free(room);
    return has_room;
}

// The rehearsal finds out a grid that grows faster than it began to.
static bool is_affordable(const Trend *trend, size_t n, double steps) {
    steps = fmin(steps, steps_left_for_large_sizes());
    Cost cost = foretell(trend, n);
    return cost.steps <= steps && cost.steps * threads_launched(trend, n) <= steps * cost.threads;
}

static size_t half_of(size_t n) { return n / 2 | 1; }

static size_t largest_affordable(const Trend *trend, size_t n, double steps) {
    while (n > trend->second.n && !is_affordable(trend, n, steps)) n = half_of(n);
    return n;
}

// A size at which the grid has stopped growing, or 0 if it does not stop by n, or too late to be afforded.
static size_t size_past_ceiling(const Trend *trend, size_t n) {
    size_t ceiling = threads_launched(trend, n);
    if (ceiling == 0 || ceiling != threads_launched(trend, n - n / 128)) return 0;
    while (half_of(n) > ELEMENTS_FOR_EACH_THREAD * ceiling) n = half_of(n);
    n = largest_affordable(trend, n, EFFORT_PAST_A_CEILING);
    return threads_launched(trend, n) == ceiling ? n : 0;
}

// Once the grid has stopped growing no level grows either, and all that is left to find is a count kept in a float.
static size_t choose_size(const Trend *trend, size_t most, Effort effort) {
    while (most > trend->second.n && !fits_in_memory(trend, most)) most = half_of(most);
    size_t past_ceiling = size_past_ceiling(trend, most);
    if (!past_ceiling) return largest_affordable(trend, most, effort);
    while (half_of(most) > EXACT_IN_A_FLOAT) most = half_of(most);
    size_t usual = largest_affordable(trend, most, USUAL);
    return past_ceiling > usual ? past_ceiling : usual;
}

// A grid may stop growing too late to be run in full. Its first blocks still show whether it has a loop, unless they
// depend on another launch.
static void sample_past_ceiling(const Trend *trend, size_t tried, size_t most) {
    if (!fits_in_memory(trend, most)) return;
    size_t threads_tried = threads_launched(trend, tried), ceiling = threads_launched(trend, most - most / 128);
    if (ceiling == threads_tried || ceiling != threads_launched(trend, most) || case_watch.launch_count != 1) return;
    sampling = true;
    trend->try_size(most);
    sampling = false;
}

void try_up_to(size_t most, TrySize *try_size, Effort effort) {
    Trend trend = {try_size, measure(try_size, most / 1024 | 1), measure(try_size, most / 512 | 1)};
    size_t n = choose_size(&trend, most, effort);

    // A fixed grid may cost the same at every size until it is full, so take a closer look on the way.
    if (n > 32 * trend.second.n) {
        trend = Trend{try_size, trend.second, measure(try_size, n / 16 | 1)};
        n = choose_size(&trend, most, effort);
    }
    if (n > trend.second.n) try_size(n);
    sample_past_ceiling(&trend, n, most);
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
