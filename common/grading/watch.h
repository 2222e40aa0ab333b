// What an answer asks of CUDA in one case, as the listeners in listeners/ hear it. On a GPU, unwatched.c stands in.
#pragma once
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { RESULTS, CHECKER, TECHNIQUE, WITHOUT_KERNELS, SIZES, ON_GPU, ESTIMATE } Stage;

// A *step* is one thread's run up to a barrier, a warp function or its end. Steps stand in for the time that the back
// end takes, and are the same on every machine.
typedef struct {
    // The grader sets these
    size_t most_blocks_run;  // of each launch
    bool keep_on_device;     // the data has no reason to visit the host
    bool expects_failure;    // a launch that is refused, or crashes, is the grader's own doing
    size_t earlier_steps;    // in the cases before this one
    size_t most_steps;       // and then the run ends

    // The listeners set these
    size_t steps, matrix_products;
    size_t spins;                       // times that a block could only wait, which depends on the machine
    size_t launch_count, threads;       // in all
    size_t most_blocks, block_threads;  // of the launch with the most blocks
    char launches[400];                 // the first few, as they would be written
    size_t copies_on_device, copies_to_host, bytes_to_host;
    size_t most_bytes_allocated;  // at one time
} Watch;

extern Stage graded_stage;
extern Watch case_watch;

// What a checking build counts, in the stage TECHNIQUE.
typedef enum {
    SECTORS_READ,     // of global memory. An atomic is a read and a write
    SECTORS_WRITTEN,  // likewise
    BANK_CONFLICTS,   // in shared memory
    GLOBAL_ATOMICS,   // but for those that add 0
    ACCESSES,         // by each thread, to global or shared memory
    LONE_ACCESSES,    // those in which no other thread of the warp takes part
    LONE_RUNS,        // the lone accesses that lengthen a run of them which is too long already
    REPEATED_LOADS,   // by each lane of a whole warp, from one and the same sector
    MEASURES
} Measure;

typedef struct {
    size_t total;
    size_t in_busiest_block;
    size_t overhead;  // the part of it that any block may spend, even one that has no work to do
} Tally;

typedef struct {
    int line;
    size_t count;
} Blame;

void prepare_watch(void);  // once
void name_memory(const void *memory, const char *name);
void start_watch(void);  // from here on it is the answer that runs, not the grader
void stop_watch(void);
void report_leaks(void);  // as findings
Tally tally_of(Measure measure);
Blame blame_for(Measure measure);  // the line that has the most of it

// The grader's, for a listener to call before it ends the run.
void report_out_of_steps(int launch_line);

#ifdef __cplusplus
}
#endif
