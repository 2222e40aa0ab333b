#if !__has_include(<cub/device/device_transform.cuh>)
#error "This race needs the CUB of CUDA 12.8 or later. Run the others with make bench LESSON=..."
#endif
#include <cub/device/device_transform.cuh>

#include "bench.h"
// The lesson comes second.
#include "../../lessons/05_vecadd/main.cu"
#undef main

static void add_with_cub(float *c, const float *a, const float *b, size_t n) {
    CHECK(cub::DeviceTransform::Transform(cuda::std::make_tuple(a, b), c, n, cuda::std::plus<float>()));
}

static void copy_and_add_with_cub(float *c, const float *a, const float *b, size_t n) {
    CHECK(cudaMemcpyAsync(gpu_a, a, n * sizeof(float), cudaMemcpyHostToDevice));
    CHECK(cudaMemcpyAsync(gpu_b, b, n * sizeof(float), cudaMemcpyHostToDevice));
    add_with_cub(gpu_c, gpu_a, gpu_b, n);
    CHECK(cudaMemcpy(c, gpu_c, n * sizeof(float), cudaMemcpyDeviceToHost));
}

static void run_case(const char *name, const Gpu *gpu) {
    Size size = {0, size_in(name), 0};
    size_t bytes = 3 * size.n * sizeof(float);
    if (!has_room(name, Need{4.0 * sizeof(float) * size.n, (double)bytes}, gpu)) return;
    bool copies = strstr(name, "with copies") != NULL;
    Rung peer = copies ? Rung{"serial copies and cub", WITH_COPIES, copy_and_add_with_cub}
                       : Rung{"cub", ON_DEVICE, add_with_cub};
    const Rung *rung = rung_named(rungs, copies ? "overlapped" : "float4");
    float *memory = copies ? NULL : (float *)host_bytes(bytes);
    if (copies && cudaMallocHost(&memory, bytes) != cudaSuccess) {
        return (void)fprintf(stderr, "%s: skipped: %s\n", name, cudaGetErrorString(cudaGetLastError()));
    }
    Arrays host = make_arrays(memory, size.n);
    float *want = reference_sum(host);
    allocate_on_gpu(size.n);

    require_right(name, rung->name, run_and_check(rung, host, want));
    require_right(name, peer.name, run_and_check(&peer, host, want));
    auto ours = [&] { run_rung(rung, host); };
    auto theirs = [&] { run_rung(&peer, host); };
    race("05_vecadd", name, peer.name, rung->name, rung->place, ours, theirs);

    free_on_gpu();
    free(want);
    if (copies) return CHECK(cudaFreeHost(memory));
    free(memory);
}

static Text sweep_name(int i) { return format_text("%zu", sweep_size(i, 3, 512.0 * MIB, 5)); }

int main(int argc, char **argv) {
    static const char *const cases[] = {"64K", "256M", "256M pinned with copies", NULL};
    return run_races(argc, argv, cases, sweep_name, run_case);
}
