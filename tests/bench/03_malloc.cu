#include "bench.h"
// The lesson comes second.
#include "../../lessons/03_malloc/main.cu"
#undef main

static void run_case(const char *name, const Gpu *gpu) {
    size_t bytes = size_in(name);
    if (!has_room(name, Need{2.0 * bytes, 2.0 * bytes}, gpu)) return;
    if (!let_pool_keep_memory(gpu->device)) return (void)fprintf(stderr, "%s: skipped: no pools\n", name);
    void *memory = allocate_from_pool(bytes), *pattern = host_bytes(bytes), *back = host_bytes(bytes);
    fill_random_bytes(pattern, bytes, 1);
    require_right(name, "the pool", check_memory(memory, bytes, pattern, back));
    free_to_pool(memory);

    auto pool = [&] { free_to_pool(allocate_from_pool(bytes)); };
    auto plain = [&] { free_device(allocate_device(bytes)); };
    race("03_malloc", name, "cudaMalloc", "pool", ON_HOST, pool, plain);
    free(pattern);
    free(back);
}

int main(int argc, char **argv) {
    static const char *const cases[] = {"1G alloc and free", NULL};
    return run_races(argc, argv, cases, NULL, run_case);
}
