// What a grader may expect of the way an answer works.
#include <stdio.h>

#include "cases.h"

enum { SECTOR = 32, FEWEST_THREADS = 8, MULTIPLICATIONS_IN_A_TILE = 16 * 16 * 16 };

// Budgets, beyond each block's overhead. A scan of 1024 elements in ten rounds makes up to 40 accesses for each.
enum { ACCESSES_FOR_EACH_ELEMENT = 48, REPEATED_LOADS_FOR_EACH_ELEMENT = 8 };
enum { ELEMENTS_FOR_EACH_LONE_ACCESS = 2, ELEMENTS_FOR_EACH_ATOMIC = 16 };
static const double MOST_FOR_ONE_BLOCK = 0.6;  // of all the loads and stores

static const char *name_of(Measure measure) {
    switch (measure) {
    case SECTORS_READ: return "sectors read";
    case SECTORS_WRITTEN: return "sectors written";
    case BANK_CONFLICTS: return "bank conflicts";
    case GLOBAL_ATOMICS: return "atomics on global memory";
    case LONE_ACCESSES: return "loads and stores by one thread on its own";
    case REPEATED_LOADS: return "loads of what the neighbouring threads load too";
    default: return "loads and stores";
    }
}

double sectors_of(size_t bytes) { return (double)bytes / SECTOR; }

static void allow(Measure measure, size_t budget, const char *advice) {
    Tally tally = tally_of(measure);
    size_t allowed = budget + tally.overhead;
    if (tally.total <= allowed) return;
    Blame worst = blame_for(measure);
    char title[100];
    snprintf(title, sizeof title, "too many %s", name_of(measure));
    fail_with(message_at(worst.line, title, "There are %zu, and %zu are allowed. This line makes %zu of them.\n%s",
                         tally.total, allowed, worst.count, advice));
}

static void allow_and_show(Measure measure, size_t budget, const char *advice) {
    allow(measure, budget, advice);
    Tally tally = tally_of(measure);
    add_to_summary("%s: %zu, of %zu allowed\n", name_of(measure), tally.total, budget + tally.overhead);
}

static void expect_several_blocks(void) {
    run_report.needs_kernels = true;
    if (case_watch.most_blocks == 0) wrong("no kernel was launched. The task is to do the work in one.");
    if (case_watch.most_blocks == 1) {
        wrong("no launch has more than one block. A block runs on one SM, and leaves all the others idle.");
    }
    if (case_watch.block_threads < FEWEST_THREADS) {
        wrong("its blocks have %zu of a warp's 32 threads, and the rest of each warp sits idle. Make them larger.",
              case_watch.block_threads);
    }
}

void expect_kernel_work(size_t elements) {
    expect_several_blocks();
    allow(LONE_ACCESSES, elements / ELEMENTS_FOR_EACH_LONE_ACCESS,
          "While one thread does this, the other 31 of its warp sit idle. Share the work among them.");
    allow(ACCESSES, elements * ACCESSES_FOR_EACH_ELEMENT,
          "Each thread goes through far more than its part, so the same work is done many times over.");
    Tally accesses = tally_of(ACCESSES);
    if (accesses.in_busiest_block > MOST_FOR_ONE_BLOCK * accesses.total) {
        wrong("one block makes %zu of the %zu loads and stores. It runs on one SM, so share the work among many.",
              accesses.in_busiest_block, accesses.total);
    }
}

void expect_few_atomics(size_t elements, const char *advice) {
    allow_and_show(GLOBAL_ATOMICS, elements / ELEMENTS_FOR_EACH_ATOMIC, advice);
}

void expect_few_repeated_loads(size_t elements, const char *advice) {
    allow(REPEATED_LOADS, elements * REPEATED_LOADS_FOR_EACH_ELEMENT, advice);
}

void expect_no_lone_thread(const char *advice) {
    if (tally_of(LONE_RUNS).total == 0) return;
    fail_with(message_at(blame_for(LONE_RUNS).line, "one thread does the work of many",
                         "It runs this line again and again, while every other thread waits.\n%s", advice));
}

void expect_tensor_cores(size_t multiplications) {
    expect_several_blocks();
    size_t made = case_watch.matrix_products * MULTIPLICATIONS_IN_A_TILE;
    if (made < multiplications) {
        wrong("tensor cores make %zu of the %zu multiplications. Use wmma::mma_sync.", made, multiplications);
    }
}

static void require_sectors(Measure measure, size_t bytes) {
    size_t total = tally_of(measure).total;
    if (total >= bytes / SECTOR) return;
    run_report.deserves_estimate = false;  // what is not counted would seem to take no time
    fail_with(message_at(0, "the data does not pass through the kernels' loads and stores",
                         "There are %zu %s, but the data fills %zu.\n"
                         "Move it with plain loads and stores, which are what the checker counts.",
                         total, name_of(measure), bytes / SECTOR));
}

// A budget comes with a floor, or it could be met by moving the data in some way that is not counted.
void allow_sectors(Measure measure, double most, const char *advice) {
    if (case_watch.copies_on_device > 0) {
        wrong("it moves data with cudaMemcpy, which is not counted. Let kernels move it.");
    }
    require_sectors(SECTORS_READ, case_totals.bytes_given);
    require_sectors(SECTORS_WRITTEN, case_totals.bytes_expected);
    allow_and_show(measure, (size_t)most, advice);
}

void allow_no_bank_conflicts(const char *advice) { allow_and_show(BANK_CONFLICTS, 0, advice); }
