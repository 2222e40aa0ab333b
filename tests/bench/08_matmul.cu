#include "sgemm.h"
// The lesson comes second.
#include "../../lessons/08_matmul/main.cu"
#undef main

static void run_case(const char *name, const Gpu *gpu) {
    Size size = shape_in(name);
    if (!has_room(name, product_need(size), gpu)) return;
    const Rung *rung = rung_named(rungs, "fitted"), peer = {"cublasSgemm", ON_DEVICE, multiply_with_cublas};
    Product product = random_product(size, 0);
    upload(&product);
    open_scratch(gpu->sms);
    auto check = [&](bool ours, double *error) { return run_and_check(ours ? rung : &peer, &product, size.m, error); };
    auto ours = [&] { run_rung(rung, &product, size.m); };
    auto theirs = [&] { run_rung(&peer, &product, size.m); };
    race_products("08_matmul", name, peer.name, rung->name, check, ours, theirs);
    free_on_gpu();
    free_product(&product);
}

int main(int argc, char **argv) {
    static const char *const cases[] = {"512", "4096", "3001x2999x4097", "256x256x65536", NULL};
    return run_races(argc, argv, cases, sweep_shape, run_case);
}
