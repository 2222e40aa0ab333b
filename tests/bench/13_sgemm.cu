#include "sgemm.h"
// The lesson comes second.
#include "../../lessons/13_sgemm/main.cu"
#undef main

// Built without any flags, this races the one case that is about such a build.
#ifdef BUILT_WITHOUT_FLAGS
static const char *const cases[] = {"4096 no flags", NULL};
static Text (*const sweep)(int) = NULL;
#else
static const char *const cases[] = {"512",
                                    "1024",
                                    "2048",
                                    "4096",
                                    "8192",
                                    "3001x2999x4097",
                                    "8192x8192x128",
                                    "256x256x65536",
                                    "64x64x100000",
                                    "4096 wide",
                                    "4096 very sparse",
                                    "4096 cancelling",
                                    "4096 heavy tailed",
                                    NULL};
static Text (*const sweep)(int) = sweep_shape;
#endif

// The words after a case's shape name its data, with spaces for dashes.
static int data_in(const char *name) {
    Text words = format_text("%s", name);
    for (char *space; (space = strchr(words.text, ' ')) != NULL;) *space = '-';
    for (int kind = 0; data_kinds[kind]; kind++) {
        if (strstr(words.text, data_kinds[kind])) return kind;
    }
    return UNIFORM;
}

static void run_case(const char *name, const Gpu *gpu) {
    Size size = shape_in(name);
    if (!has_room(name, need(size), gpu)) return;
    const Rung *rung = rung_named(rungs, "best");
    Rung peer = {"cublasSgemm", [](Matrices p, Workspace) { multiply_with_cublas(p.c, p.a, p.b, p.m, p.n, p.k); }};
    Product product = make_product(size, data_in(name));
    Matrices p = upload(&product);
    Workspace work = open_workspace(size, gpu->sms);
    auto check = [&](bool ours, double *error) { return run_and_check(ours ? rung : &peer, p, work, &product, error); };
    auto ours = [&] { rung->multiply(p, work); };
    auto theirs = [&] { peer.multiply(p, work); };
    race_products("13_sgemm", name, peer.name, rung->name, check, ours, theirs);
    free_on_gpu(p, work);
    free_product(&product);
}

int main(int argc, char **argv) { return run_races(argc, argv, cases, sweep, run_case, 5 * SWEEP_CASES); }
