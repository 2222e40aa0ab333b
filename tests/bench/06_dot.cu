#include "cublas.h"
// The lesson comes second.
#include "../../lessons/06_dot/main.cu"
#undef main

// Like the lesson's top rung, cuBLAS leaves its answer on the device.
static void dot_with_cublas(double *total, const double *x, const double *y, size_t n) {
    check_cublas(cublasDdot(cublas(), (int)n, x, 1, y, 1, total));
}

static void run_case(const char *name, const Gpu *gpu) {
    Size size = {0, size_in(name), 0};
    if (!has_room(name, need(size), gpu)) return;
    check_cublas(cublasSetPointerMode(cublas(), CUBLAS_POINTER_MODE_DEVICE));
    Rung peer = {"cublasDdot", ON_DEVICE, dot_with_cublas};
    const Rung *rung = rung_named(rungs, "one-launch");
    Vectors v = open_vectors(size.n, RANDOM);
    open_scratch(gpu->device);

    require_right(name, rung->name, run_and_check(rung, &v));
    require_right(name, peer.name, run_and_check(&peer, &v));
    auto ours = [&] { run_rung(rung, &v, NULL); };
    auto theirs = [&] { run_rung(&peer, &v, NULL); };
    race("06_dot", name, peer.name, rung->name, rung->place, ours, theirs);
    close_scratch();
    close_vectors(&v);
}

static Text sweep_name(int i) { return format_text("%zu", sweep_size(i, 3, 512.0 * MIB, 6)); }

int main(int argc, char **argv) {
    static const char *const cases[] = {"4K", "64K", "1M", "128M", NULL};
    return run_races(argc, argv, cases, sweep_name, run_case);
}
