// What the races share. Each race includes a lesson's main.cu, so it times the code that is taught.
//
//     race            the cases that the docs quote
//     race --sweep    seeded sizes that nobody tuned for
#pragma once
#include "../../common/lesson.h"

#define main lesson_main  // each race undoes this after including its lesson

enum { ROUNDS = 3, SWEEP_CASES = 24 };

// The lesson's way and the peer's take turns, so that neither gets the cooler GPU. Each keeps its median.
template <class Ours, class Peer>
static void race(const char *lesson, const char *name, const char *peer_name, const char *rung, Place place, Ours ours,
                 Peer peer) {
    double our_ms[ROUNDS], peer_ms[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        Timer timer = start_timer(place);
        while (timer_running(&timer)) peer();
        peer_ms[round] = timer.ms;
        timer = start_timer(place);
        while (timer_running(&timer)) ours();
        our_ms[round] = timer.ms;
    }
    double mine = median(our_ms, ROUNDS), theirs = median(peer_ms, ROUNDS);
    printf("%s,%s,%s,%s,%.5g,%.5g,%.3f\n", lesson, name, peer_name, rung, mine, theirs, theirs / mine);
    fflush(stdout);
}

// Both sides are checked before either is timed.
static inline void require_right(const char *name, const char *who, Verdict verdict) {
    if (!verdict.right) fail(EXIT_WRONG, "%s: %s is wrong: %s", name, who, verdict.why);
}

static inline bool has_room(const char *name, Need need, const Gpu *gpu) {
    if (fits_comfortably(need, gpu)) return true;
    fprintf(stderr, "%s: skipped, for want of memory\n", name);
    return false;
}

template <class Rung, size_t N>
static const Rung *rung_named(const Rung (&rungs)[N], const char *name) {
    for (const Rung &rung : rungs) {
        if (strcmp(rung.name, name) == 0) return &rung;
    }
    fail(EXIT_USAGE, "There is no rung %s.", name);
}

// The size that opens a case's name, such as "1G uniform".
static inline size_t size_in(const char *name) { return read_count(&name); }

// Case i of the sweep: evenly spread in the logarithm from smallest to largest, then jittered.
static inline size_t sweep_size(int i, double smallest, double largest, uint64_t seed) {
    double position = (i + (random_number(seed, i) + 1) / 2) / SWEEP_CASES;
    return (size_t)(smallest * pow(largest / smallest, position));
}

// Runs each named case, or each case that sweep_name(i) makes up.
static inline int run_races(int argc, char **argv, const char *const *cases, Text (*sweep_name)(int),
                            void (*run_case)(const char *, const Gpu *), int sweep_cases = SWEEP_CASES) {
    Gpu gpu = open_gpu(0);
    if (argc > 1 && strcmp(argv[1], "--sweep") == 0) {
        for (int i = 0; sweep_name && i < sweep_cases; i++) run_case(sweep_name(i).text, &gpu);
    } else {
        for (cases = argc > 1 ? argv + 1 : cases; *cases; cases++) run_case(*cases, &gpu);
    }
    return 0;
}
