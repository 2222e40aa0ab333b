// work queues something for the GPU, in the default stream, and returns. time_ms should say how many milliseconds the
// GPU takes over it, but says that everything takes a few microseconds. Mend it. The GPU may still be busy with
// something older when you are called, and that must not count. host_clock_ms reads the CPU's clock.
#include "../common/timer.h"

double time_ms(void (*work)(void)) {
    double start = host_clock_ms();
    work();
    return host_clock_ms() - start;
}
