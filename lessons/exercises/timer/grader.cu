// The bounds on the time are ones that a right answer meets however busy the machine is.
#include <unistd.h>

#include "../../../common/grading/grader.h"
#include "../../../common/timer.h"

double time_ms(void (*work)(void));

enum { OLDER_MS = 25, SLACK_MS = 2 };  // the slack is for the difference between a GPU's clock and the host's

typedef struct {
    int ms;
    volatile double ended;  // by the host's clock; 0 until then
} Delay;

static Delay older, newer;

static void CUDART_CB serve(void *argument) {
    Delay *delay = (Delay *)argument;
    usleep(1000 * delay->ms);
    delay->ended = host_clock_ms();
}

// A host function holds up its stream as a kernel does, and for a time that is the same on every GPU.
static void queue(Delay *delay) {
    delay->ended = 0;
    CHECK(cudaLaunchHostFunc(0, serve, delay));
}

static void work(void) { queue(&newer); }

static void try_work(int ms) {
    begin_case("%d ms of work, behind %d ms of older work", ms, OLDER_MS);
    older.ms = OLDER_MS;
    newer.ms = ms;
    newer.ended = 0;
    hand_over();
    queue(&older);
    double got = time_ms(work), returned = host_clock_ms();
    if (newer.ended == 0) wrong("it returns %.3f ms, before the work has ended.", got);
    if (!(got >= ms - SLACK_MS)) wrong("it returns %.3f ms, which is less than the work takes.", got);
    if (got > returned - older.ended + SLACK_MS) wrong("it returns %.3f ms, which counts the older work.", got);
    take_back();
    end_case();
}

void grade_results(void) { FOR_EACH(ms, 10, 20, 5) try_work(ms); }

void grade_technique(void) {}
void grade_sizes(void) {}
