#include "bench.h"
// The lesson comes second.
#include "../../lessons/04_memcpy/main.cu"
#undef main

static void run_case(const char *name, const Gpu *gpu) {
    Size size = {0, size_in(name), 0};
    if (!has_room(name, need(size), gpu)) return;
    bool up = strstr(name, " up") != NULL;
    const Rung *rung = up ? rung_named(rungs, "staged-up") : rung_named(rungs, "staged-down");
    const Rung *peer = up ? rung_named(rungs, "pageable-up") : rung_named(rungs, "pageable-down");
    Buffers buffers = open_buffers(size.n, false);
    open_workers();

    require_right(name, rung->name, run_and_check(rung, &buffers));
    require_right(name, "cudaMemcpy", run_and_check(peer, &buffers));
    auto ours = [&] { run_rung(rung, &buffers); };
    auto theirs = [&] { run_rung(peer, &buffers); };
    race("04_memcpy", name, "cudaMemcpy", rung->name, rung->place, ours, theirs);
    close_workers();
    close_buffers(&buffers);
}

static Text sweep_name(int i) {
    return format_text("%zu pageable %s", sweep_size(i, 16, 4.0 * GIB, 4), i % 2 ? "up" : "down");
}

int main(int argc, char **argv) {
    static const char *const cases[] = {"1G pageable up", "1G pageable down", NULL};
    return run_races(argc, argv, cases, sweep_name, run_case);
}
