// Correct programs that look like bugs. Each must give the right answer and get no finding. See cases.cuh.
#include <pthread.h>
#include <stdint.h>

#include "cases.cuh"

const unsigned ALL = 0xffffffff;

__global__ void find(const int *values, int *found) {
    if (values[blockIdx.x * blockDim.x + threadIdx.x] % 3 == 0) *found = 1;
}
CASE(many_store_the_same_value) {
    int *found = zeroed_on_device<int>(1);
    find<<<4, 64>>>(counting<int>(256), found);
    EXPECT(fetch(found) == 1);
}

__global__ void add_by_swapping(double *total) {
    unsigned long long *bits = (unsigned long long *)total;
    unsigned long long old = *bits;
    unsigned long long assumed;
    do {
        assumed = old;
        old = atomicCAS(bits, assumed, __double_as_longlong(__longlong_as_double(assumed) + 0.5));
    } while (assumed != old);
}
CASE(compare_and_swap_loop) {
    double *total = zeroed_on_device<double>(1);
    add_by_swapping<<<8, 64>>>(total);
    EXPECT(fetch(total) == 256);
}

__global__ void raise_maximum(const int *values, int *maximum) {
    for (int i = threadIdx.x; i < 20000; i += blockDim.x) {
        if (values[i] % 1000 > *maximum) atomicMax(maximum, values[i] % 1000);
        atomicMin(maximum + 1, 5);
    }
}
CASE(test_before_atomic) {
    int *maximum = zeroed_on_device<int>(2);
    raise_maximum<<<2, 4>>>(counting<int>(20000), maximum);
    EXPECT(fetch(maximum) == 999);
}

// The shuffle inside the lock's holder's warp makes others run while it is held.
__global__ void add_under_lock(int *lock, int *total) {
    while (atomicCAS(lock, 0, 1) != 0) continue;
    __threadfence();
    int old = *total;
    __syncwarp(1U << threadIdx.x % 32);
    *total = old + 1;
    __threadfence();
    atomicExch(lock, 0);
}
CASE(spin_lock) {
    int *total = zeroed_on_device<int>(1);
    add_under_lock<<<4, 64>>>(zeroed_on_device<int>(1), total);
    EXPECT(fetch(total) == 256);
}

__global__ void wait_for_last_thread(int *out) {
    __shared__ volatile int ready;
    __shared__ int message;
    if (threadIdx.x == 0) ready = 0;
    __syncthreads();
    if (threadIdx.x == blockDim.x - 1) {
        message = 42;
        __threadfence_block();
        ready = 1;
    }
    while (!ready) continue;
    __threadfence_block();
    out[threadIdx.x] = message;
}
CASE(volatile_flag) {
    int *out = zeroed_on_device<int>(64);
    wait_for_last_thread<<<1, 64>>>(out);
    EXPECT(fetch(out) == 42);
}

__global__ void chain(int *sums, int *flags) {
    while (blockIdx.x > 0 && atomicAdd(&flags[blockIdx.x - 1], 0) == 0) continue;
    __threadfence();
    sums[blockIdx.x] = 1 + (blockIdx.x > 0 ? sums[blockIdx.x - 1] : 0);
    __threadfence();
    atomicExch(&flags[blockIdx.x], 1);
}
CASE(wait_for_earlier_block) {
    int *sums = zeroed_on_device<int>(600);
    chain<<<600, 1>>>(sums, zeroed_on_device<int>(600));
    EXPECT(fetch(sums + 599) == 600);
}

__device__ unsigned blocks_done;
__global__ void last_block_sums(int *parts, int *total) {
    __shared__ bool is_last;
    parts[blockIdx.x * blockDim.x + threadIdx.x] = 1;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) is_last = atomicAdd(&blocks_done, 1) == gridDim.x - 1;
    __syncthreads();
    if (!is_last) return;
    for (unsigned block = 0; block < gridDim.x; block++)
        atomicAdd(total, __ldcg(&parts[block * blockDim.x + threadIdx.x]));
    if (threadIdx.x == 1) blocks_done = 0;
}
CASE(last_block_done) {
    int *parts = zeroed_on_device<int>(5 * 64);
    int *total = zeroed_on_device<int>(1);
    for (int i = 0; i < 2; i++) last_block_sums<<<5, 64>>>(parts, total);
    EXPECT(fetch(total) == 2 * 5 * 64);
}

__global__ void sum_with_syncwarp(int *out) {
    __shared__ int sums[32];
    sums[threadIdx.x] = threadIdx.x;
    __syncwarp();
    for (unsigned half = 16; threadIdx.x < half; half /= 2) {
        sums[threadIdx.x] += sums[threadIdx.x + half];
        __syncwarp((1U << half) - 1);
    }
    if (threadIdx.x == 0) *out = sums[0];
}
CASE(shrinking_syncwarp) {
    int *out = zeroed_on_device<int>(1);
    sum_with_syncwarp<<<1, 32>>>(out);
    EXPECT(fetch(out) == 31 * 16);
}

__global__ void sum_sixteen(int *out, unsigned mask) {
    if (threadIdx.x >= 16) return;
    int sum = threadIdx.x;
    for (int distance = 8; distance > 0; distance /= 2) sum += __shfl_down_sync(mask, sum, distance);
    if (threadIdx.x == 0) *out += sum;
}
CASE(shuffles_past_the_edge) {
    int *out = zeroed_on_device<int>(1);
    sum_sixteen<<<1, 32>>>(out, 0xffff);
    sum_sixteen<<<1, 16>>>(out, ALL);
    EXPECT(fetch(out) == 240);
}

__global__ void count_odd_lanes(int *count) {
    if (threadIdx.x % 2) {
        unsigned active = __activemask();
        if (threadIdx.x % 32 == __ffs(active) - 1U) atomicAdd(count, __popc(active));
    }
}
CASE(aggregated_atomic) {
    int *count = zeroed_on_device<int>(1);
    count_odd_lanes<<<3, 70>>>(count);
    EXPECT(fetch(count) == 105);
}

struct Padded {
    char tag;
    double value;
};
struct Offset {
    double first;
    struct {
        double x, y;
    } pair;
};
__global__ void copy_structs(Padded *padded, Offset *offset, char *bytes) {
    bytes[threadIdx.x] = (char)threadIdx.x;
    if (threadIdx.x != 0) return;
    padded[0].tag = 1;
    padded[0].value = 2;
    padded[1] = padded[0];
    offset[0].pair = offset[2].pair;
}
CASE(padding_and_neighbouring_bytes) {
    Padded *padded;
    Padded host[2];
    cudaMalloc(&padded, sizeof host);
    copy_structs<<<1, 7>>>(padded, zeroed_on_device<Offset>(3), zeroed_on_device<char>(7));
    cudaMemcpy(host, padded, sizeof host, cudaMemcpyDeviceToHost);
    EXPECT(host[1].value == 2);
}

__global__ void add_one(int *values) { values[threadIdx.x] += 1; }

CASE(managed_filled_by_the_library) {
    int *values;
    cudaMallocManaged(&values, 8 * sizeof *values);
    FILE *zeros = fopen("/dev/zero", "r");
    EXPECT(fread(values, sizeof *values, 8, zeros) == 8);
    add_one<<<1, 8>>>(values);
    EXPECT(fetch(values + 7) == 1 && values[0] == 1);
}

__global__ void add_bytes(const unsigned char *bytes, int *total) { atomicAdd(total, bytes[threadIdx.x]); }
CASE(managed_bytes_of_every_value) {
    int *total = zeroed_on_device<int>(1);
    for (int value = 0; value < 256; value++) {
        unsigned char *byte;
        cudaMallocManaged(&byte, 1);
        *byte = value;
        add_bytes<<<1, 1>>>(byte, total);
        cudaFree(byte);
    }
    EXPECT(fetch(total) == 255 * 128);
}

template <class T>
__global__ void split(T x, T *reals, int *wholes, int *total) {
    if (sizeof(T) == sizeof(float)) {
        sincosf(x - x, (float *)reals, (float *)reals + 1);
    } else {
        sincos(x - x, (double *)reals, (double *)reals + 1);
    }
    modf(x, reals + 2);
    frexp(x, wholes);
    remquo(x, (T)2, wholes + 1);
    *total += (int)(reals[0] + reals[1] + reals[2]) + wholes[0] + wholes[1];
}
CASE(maths_that_stores_its_results) {
    int *total = zeroed_on_device<int>(1);
    split<<<1, 1>>>(6.5F, on_device<float>(3), on_device<int>(2), total);
    split<<<1, 1>>>(6.5, on_device<double>(3), on_device<int>(2), total);
    EXPECT(fetch(total) == 2 * (0 + 1 + 6 + 3 + 3));
}

__global__ void change_bits(long long *bits) {
    atomicOr(bits, -2LL);
    atomicAnd(bits, -5LL);
    atomicXor(bits, 1LL);
}
CASE(bitwise_atomics_on_long_long) {
    long long *bits = zeroed_on_device<long long>(1);
    change_bits<<<1, 1>>>(bits);
    EXPECT(fetch(bits) == -5);
}

__device__ int table[2];
__global__ void find_table(int **address) { *address = table; }
CASE(address_of_a_variable_from_a_kernel) {
    int **address = on_device<int *>(1);
    find_table<<<1, 1>>>(address);
    add_one<<<1, 2>>>(fetch(address));
    EXPECT(fetch(fetch(address) + 1) == 1);
}

CASE(streams_ordered_by_events) {
    cudaStream_t first, second;
    cudaEvent_t done;
    cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
    cudaEventCreate(&done);
    int *values = counting<int>(16);
    add_one<<<1, 8, 0, first>>>(values);
    values[8] = 0;  // the kernel does not touch this one
    cudaEventRecord(done, first);
    cudaStreamWaitEvent(second, done);
    add_one<<<1, 8, 0, second>>>(values);
    cudaEventRecord(done, second);
    while (cudaEventQuery(done) == cudaErrorNotReady) continue;
    EXPECT(values[3] == 5);
}

CASE(default_stream_orders_the_others) {
    cudaStream_t streams[100];
    int *values = zeroed_on_device<int>(100);
    for (int i = 0; i < 100; i++) {
        cudaStreamCreate(&streams[i]);
        add_one<<<1, 1, 0, streams[i]>>>(values + i);
    }
    add_one<<<1, 100>>>(values);
    add_one<<<1, 100, 0, streams[7]>>>(values);
    for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
    EXPECT(fetch(values + 99) == 3);
}

CASE(asynchronous_copies_of_ordinary_memory) {
    int host = 5;
    int *device = zeroed_on_device<int>(1);
    cudaMemcpyAsync(device, &host, sizeof host, cudaMemcpyHostToDevice);
    host = 0;
    add_one<<<1, 1>>>(device);
    cudaMemcpyAsync(&host, device, sizeof host, cudaMemcpyDeviceToHost);
    EXPECT(host == 6);
}

static void *use_own_stream(void *) {
    for (int round = 0; round < 50; round++) {
        int *pinned, *device;
        cudaMallocHost(&pinned, sizeof *pinned);
        cudaMallocAsync(&device, sizeof *device, cudaStreamPerThread);
        *pinned = round;
        cudaMemcpyAsync(device, pinned, sizeof *pinned, cudaMemcpyHostToDevice, cudaStreamPerThread);
        add_one<<<1, 1, 0, cudaStreamPerThread>>>(device);
        cudaMemcpyAsync(pinned, device, sizeof *pinned, cudaMemcpyDeviceToHost, cudaStreamPerThread);
        cudaFreeAsync(device, cudaStreamPerThread);
        EXPECT(cudaStreamSynchronize(cudaStreamPerThread) == cudaSuccess && *pinned == round + 1);
        cudaFreeHost(pinned);
    }
    return NULL;
}
CASE(several_host_threads) {
    pthread_t threads[4];
    for (pthread_t &thread : threads) pthread_create(&thread, NULL, use_own_stream, NULL);
    for (pthread_t thread : threads) pthread_join(thread, NULL);
}

CASE(destroying_an_event_is_not_work) {
    for (int round = 0; round < 100; round++) {
        cudaEvent_t event;
        cudaEventCreate(&event);
        cudaEventDestroy(event);
        EXPECT(cudaStreamQuery(0) == cudaSuccess);
    }
}

CASE(failed_launch_that_is_checked) {
    add_one<<<1, 2048>>>(NULL);
    EXPECT(cudaGetLastError() != cudaSuccess);
}

CASE(freed_memory_is_reused) {
    size_t free_bytes, total;
    char *memory;
    cudaMemGetInfo(&free_bytes, &total);
    EXPECT(cudaMalloc(&memory, total + 1) == cudaErrorMemoryAllocation &&
           cudaGetLastError() == cudaErrorMemoryAllocation);
    for (int round = 0; round < 200; round++) {
        EXPECT(cudaMalloc(&memory, total / 3 * 2) == cudaSuccess);
        cudaMemset(memory + round, 1, 1);
        EXPECT(fetch(memory + round) == 1);
        cudaFree(memory);
    }
    cudaMalloc(&memory, total / 2);
    cudaDeviceReset();
    cudaMemGetInfo(&free_bytes, &total);
    EXPECT(free_bytes == total);
}

__global__ void take_most_of_the_heap(bool *got) { *got = malloc(5 << 20) != NULL; }
CASE(reset_gives_back_all_but_the_pool) {
    static char buffer[4096];
    for (int round = 0; round < 2; round++) {
        bool *got;
        cudaMemPool_t pool;
        uint64_t used;
        cudaMallocAsync(&got, sizeof *got, 0);
        cudaDeviceGetDefaultMemPool(&pool, 0);
        cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used);
        EXPECT(used == (round + 1) * sizeof *got);
        take_most_of_the_heap<<<1, 1>>>(got);
        EXPECT(fetch(got));
        EXPECT(cudaHostRegister(buffer, sizeof buffer, 0) == cudaSuccess);
        cudaDeviceReset();
    }
}
