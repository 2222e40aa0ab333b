// Small things that books use. Every case also holds on a GPU with no peer.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/scan.h>
#include <cuda_bf16.h>
#include <cuda_profiler_api.h>
#include <nvtx3/nvToolsExt.h>

#include "../cases.cuh"

#if !defined(__CUDA_RUNTIME_H__) || !defined(__DRIVER_TYPES_H__)
#error helper_cuda.h tests these
#endif

namespace cg = cooperative_groups;

CASE(settings_that_change_nothing) {
    cudaSharedMemConfig banks;
    unsigned flags;
    EXPECT(cudaSetDeviceFlags(cudaDeviceBlockingSync) == cudaSuccess && cudaGetDeviceFlags(&flags) == cudaSuccess);
    EXPECT((flags & cudaDeviceScheduleMask) == cudaDeviceScheduleBlockingSync);
    EXPECT(cudaDeviceSetSharedMemConfig(cudaSharedMemBankSizeEightByte) == cudaSuccess);
    EXPECT(cudaDeviceGetSharedMemConfig(&banks) == cudaSuccess && banks == cudaSharedMemBankSizeFourByte);
    EXPECT(cudaProfilerStart() == cudaSuccess && cudaProfilerStop() == cudaSuccess);
    nvtxRangePushA("range");
    nvtxRangePop();
}

CASE(there_is_no_peer) {
    int *p = counting<int>(2);
    EXPECT(cudaMemcpyPeer(p, 0, p + 1, 0, sizeof(int)) == cudaSuccess && fetch(p) == 1);
    EXPECT(cudaDeviceEnablePeerAccess(1, 0) == cudaErrorInvalidDevice);
}

__global__ void use_groups(int *out, const int *in) {
    __shared__ int staged[32];
    auto block = cg::this_thread_block();
    auto warp = cg::tiled_partition<32>(block);
    cg::memcpy_async(block, staged, in, sizeof staged);
    cg::wait(block);
    int t = staged[threadIdx.x], *own = out + 5 * t;
    own[0] = cg::inclusive_scan(warp, t);
    own[1] = cg::exclusive_scan(cg::binary_partition(warp, t % 2), 1);
    own[2] = cg::labeled_partition(warp, t % 3).size();
    own[3] = (int)warp.shfl_xor(make_float4(0, 0, 0, t), 1).w;
    own[4] = cg::inclusive_scan(cg::tiled_partition<4>(warp), 31 - t, cg::greater<int>());
}

CASE(groups_scan_part_and_shuffle_structs) {
    int *out = counting<int>(5 * 32);
    use_groups<<<1, 32>>>(out, counting<int>(32));
    cudaDeviceSynchronize();
    for (int t = 0; t < 32; t++, out += 5) {
        EXPECT(out[0] == t * (t + 1) / 2 && out[1] == t / 2 && out[2] == (t % 3 == 2 ? 10 : 11));
        EXPECT(out[3] == (t ^ 1) && out[4] == 31 - t / 4 * 4);
    }
}

__global__ void use_bfloat16(float *out, nv_bfloat16 *total) {
    nv_bfloat162 pair = __floats2bfloat162_rn(257, 1e30f);
    out[0] = __low2float(pair);
    out[1] = __high2float(pair * __float2bfloat162_rn(1e30f));
    out[2] = __hfma(nv_bfloat16(1.5f), nv_bfloat16(171.f), nv_bfloat16(0x1p-100f));  // 256.5 is no tie
    out[3] = __hfma(nv_bfloat16(7.f), nv_bfloat16(37.f), nv_bfloat16(-0x1p-100f));   // 259 is, but for the third number
    atomicAdd(total, nv_bfloat16(2.f));
}

CASE(bfloat16_keeps_8_bits_and_a_floats_range) {
    float *out = on_device<float>(4);
    nv_bfloat16 *total = zeroed_on_device<nv_bfloat16>(2);
    use_bfloat16<<<1, 1>>>(out, total);
    EXPECT(fetch(out) == 256 && fetch(out + 1) == INFINITY && fetch(out + 2) == 256 && fetch(out + 3) == 258);
    EXPECT((float)fetch(total) == 2);
}

struct Counted {
    int *count;
    __device__ explicit Counted(int *count) : count(count) { ++*count; }
    __device__ ~Counted() { *count *= 10; }
};
__global__ void make_and_delete(int *count) { delete new Counted(count); }

CASE(a_kernel_makes_and_deletes_an_object) {
    int *count = zeroed_on_device<int>(1);
    make_and_delete<<<1, 1>>>(count);
    EXPECT(fetch(count) == 10);
}
