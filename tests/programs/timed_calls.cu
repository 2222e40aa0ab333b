// Times calls that take as long as they are told to, in the way that a GPU build does.
//
//     timed_calls host|device MS...   the first call takes the first MS, and so on; the last one repeats
//     timed_calls table [--csv]       reports a ladder of made-up times, on a GPU whose limit is 2000 GB/s
//     timed_calls race                races a call of 2 ms against one of 5 ms
#include "stand_in_clock.h"

#undef CUDA_ON_CPU
#include "../bench/bench.h"
#undef main

// A launch returns at once, so work on the device leaves the host's clock where it was.
static void work_for(Place place, double ms) {
    if (place == ON_DEVICE) device_ms += ms;
    if (place != ON_DEVICE) host_ns += llround(ms * 1e6);
}

static void time_calls(Place place, char **durations) {
    int calls = 0;
    Timer timer = start_timer(place);
    for (; timer_running(&timer); calls++) {
        work_for(place, atof(*durations));
        if (durations[1]) durations++;
    }
    printf("%.6g ms from %d calls\n", timer.ms, calls);
}

static int report_ladder(bool csv) {
    Lesson lesson = {"made_up", ""};
    Run run = {&lesson};
    run.options.csv = csv;
    run.gpu = Gpu{"Card"};
    run.gpu.peak_gb_per_s = 2000;
    run.size.n = 1000;
    open_report(&run);
    report(&run, Row{"cpu", ON_HOST, right_with(7), 250}, memory_work(&run, 5e8));
    report(&run, Row{"slow", ON_DEVICE, right_with(7), 2}, memory_work(&run, 5e8));
    report(&run, Row{"fast", ON_DEVICE, right_with(7), 0.5}, memory_work(&run, 5e8));
    return finish_lesson(&run);
}

int main(int argc, char **argv) {
    ns_per_reading = 0;
    ms_per_event = 0;
    if (strcmp(argv[1], "table") == 0) return report_ladder(argc > 2);
    if (strcmp(argv[1], "race") == 0) {
        race(
            "made_up", "case", "peer", "fast", ON_DEVICE, [] { device_ms += 2; }, [] { device_ms += 5; });
    } else {
        time_calls(strcmp(argv[1], "host") == 0 ? ON_HOST : ON_DEVICE, argv + 2);
    }
    return 0;
}
