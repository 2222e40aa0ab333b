// What the files behind grader.h share.
#pragma once
#include "grader.h"
#include "report.h"

// cases.cu

static const size_t SAMPLED_BLOCKS = 16;
extern bool rehearsing;  // launches are noted, and not carried out
extern bool sampling;    // only their first blocks are, and outputs are counted instead of compared
size_t steps_left_for_large_sizes(void);
__attribute__((noreturn)) void fail_with(Message complaint);
__attribute__((noreturn)) void run_out_of_memory(void);
__attribute__((format(printf, 1, 2))) void add_to_summary(const char *format, ...);

// arrays.cu

// Of the latest case, from hand_over on.
typedef struct {
    size_t elements, most_elements;  // in all its arrays, and in the largest
    size_t bytes_given, bytes_expected;
    bool all_on_device;
} Totals;
extern Totals case_totals;

void place_arrays(void);
void check_inputs(void);
void release_arrays(void);
