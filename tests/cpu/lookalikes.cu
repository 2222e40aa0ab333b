// Correct programs that come close to those in atomic_bugs.cu and value_bugs.cu. Each must give the right answer and
// get no finding. See cases.cuh.
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <new>

#include "cases.cuh"

const unsigned ALL = 0xffffffff;

__device__ void raise_float(float *best, float value) {
    int *bits = (int *)best;
    for (int old = *bits, seen; __int_as_float(old) < value; old = seen) {
        seen = atomicCAS(bits, old, __float_as_int(value));
        if (seen == old) break;
    }
}
__device__ bool try_doubling(int *value, int old) { return atomicCAS(value, old, old % 1000 * 2 + 1) == old; }
__global__ void retry(float *best, int *value) {
    raise_float(best, blockIdx.x * blockDim.x + threadIdx.x);
    for (bool done = false; !done;) {
        int old = *value;
        if (try_doubling(value, old)) done = true;
    }
}
CASE(other_loops_of_compare_and_swap) {
    float *best = zeroed_on_device<float>(1);
    retry<<<3, 40>>>(best, zeroed_on_device<int>(1));
    EXPECT(fetch(best) == 119);
}

__global__ void claim(int *owners, int *visited, int *count) {
    int place = threadIdx.x % 4;
    if (owners[place] == 0) atomicCAS(&owners[place], 0, threadIdx.x + 1);
    if (!visited[place]) atomicExch(&visited[place], 1);
    if (*count >= 5) return;
    int slot = atomicAdd(count, 1);
    if (slot < 5) visited[4 + slot] = 1;
}
CASE(look_before_claiming) {
    int *visited = zeroed_on_device<int>(9);
    claim<<<2, 64>>>(zeroed_on_device<int>(4), visited, zeroed_on_device<int>(1));
    EXPECT(fetch(visited + 3) == 1 && fetch(visited + 8) == 1);
}

__global__ void search(volatile int *found) {
    __shared__ volatile bool found_here;
    if (threadIdx.x == 0) found_here = false;
    __syncthreads();
    if (*found || found_here) return;
    if (threadIdx.x == 40) found_here = true, *found = 1;
}
CASE(early_exit_flags) {
    int *found = zeroed_on_device<int>(1);
    search<<<3, 64>>>(found);
    EXPECT(fetch(found) == 1);
}

__global__ void add_by_ticket(unsigned *next, volatile unsigned *serving, int *total) {
    unsigned ticket = atomicAdd(next, 1);
    while (*serving != ticket) continue;
    __threadfence();
    *total += 1;
    __threadfence();
    *serving = ticket + 1;
}
CASE(ticket_lock) {
    int *total = zeroed_on_device<int>(1);
    add_by_ticket<<<3, 8>>>(zeroed_on_device<unsigned>(1), zeroed_on_device<unsigned>(1), total);
    EXPECT(fetch(total) == 24);
}

// One lock for each bin, taken by one thread of each block on behalf of all.
__global__ void add_under_locks(int *locks, int *bins) {
    int *lock = &locks[blockIdx.x % 2];
    while (threadIdx.x == 0 && (*(volatile int *)lock || atomicExch(lock, 1))) continue;
    __syncthreads();
    bins[blockIdx.x % 2 * blockDim.x + threadIdx.x] += 1;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) *(volatile int *)lock = 0;
}
CASE(lock_held_by_a_block) {
    int *bins = zeroed_on_device<int>(128);
    add_under_locks<<<10, 64>>>(zeroed_on_device<int>(2), bins);
    EXPECT(fetch(bins + 127) == 5);
}

// Each block publishes its sum and a flag in one word, and looks back for the blocks before it.
__device__ unsigned load(const volatile unsigned *word) { return *word; }
__global__ void look_back(unsigned *status) {
    unsigned before = 0;
    if (blockIdx.x > 0) {
        unsigned word;
        do word = load(&status[blockIdx.x - 1]);
        while (!(word >> 31));
        before = load(&status[blockIdx.x - 1]) << 1 >> 1;
    }
    atomicExch(&status[blockIdx.x], 1U << 31 | (before + 2));
}
CASE(value_and_flag_in_one_word) {
    unsigned *status = zeroed_on_device<unsigned>(50);
    look_back<<<50, 1>>>(status);
    EXPECT(fetch(status + 49) == (1U << 31 | 100));
}

__global__ void finish_in_last_block(int *total, unsigned *done, int *mean) {
    atomicAdd(total, 2);
    __syncthreads();
    unsigned ticket = 0;
    if (threadIdx.x == 0) {
        __threadfence();
        ticket = atomicInc(done, gridDim.x);
    }
    if (threadIdx.x >= 32 || __shfl_sync(ALL, ticket, 0) < gridDim.x - 1) return;
    mean[threadIdx.x] = *total / (gridDim.x * blockDim.x);
    if (threadIdx.x == 0) *done = 0;
}
__global__ void reset_when_last(unsigned *done) {
    if (atomicAdd(done, 1) == gridDim.x - 1) *done = 0;
}
CASE(last_block_reads_a_total) {
    int *mean = zeroed_on_device<int>(32);
    unsigned *done = zeroed_on_device<unsigned>(1);
    finish_in_last_block<<<7, 64>>>(zeroed_on_device<int>(1), done, mean);
    reset_when_last<<<5, 1>>>(done);
    EXPECT(fetch(mean + 31) == 2 && fetch(done) == 0);
}

struct Flags {
    unsigned low : 3, high : 5;
};
struct Empty {};
__device__ int broadcast(int value) { return __shfl_sync(ALL, value, 0); }
__device__ void set_both(float *sine, float &cosine) { sincosf(0, sine, &cosine); }
__global__ void leave_unset(int *count, int *out) {
    int base, other;
    if (threadIdx.x == 0) base = other = atomicAdd(count, 32);
    base = __shfl_sync(ALL, base, 0);
    other = broadcast(other);
    float sine, cosine, pair[2], copy[2];
    set_both(&sine, cosine);
    pair[0] = sine;
    memcpy(copy, pair, sizeof pair);
    Flags flags;
    flags.low = 1;
    Empty empty;
    [[maybe_unused]] Empty again = empty;
    decltype(base) same = base;
    same++;
    switch (threadIdx.x % 2) {
        int jumped_over;
    case 0: jumped_over = 0, same += jumped_over; break;
    default: break;
    }
    out[threadIdx.x] = base + other + (int)(copy[0] + cosine) + flags.low + same;
}
CASE(variables_that_are_set_late) {
    int *out = zeroed_on_device<int>(32);
    leave_unset<<<1, 32>>>(zeroed_on_device<int>(1), out);
    EXPECT(fetch(out + 31) == 3);
}

__global__ void share_one_array(float *out) {
    extern __shared__ float reals[];
    extern __shared__ int wholes[];
    reals[0] = 1;
    wholes[1] = wholes[0];
    *out = reals[0] + reals[1];
    wholes[0] = 3;
    *out += wholes[0];
}
CASE(two_names_on_purpose) {
    float *out = zeroed_on_device<float>(1);
    share_one_array<<<1, 1, 8>>>(out);
    EXPECT(fetch(out) == 5);
}

__global__ void go_to_the_edges(int *out, unsigned bits, float x) {
    unsigned hash = bits * 2654435761U;
    atomicAdd(out, INT_MAX);
    atomicAdd(out, 1 << bits);
    out[1] = (unsigned char)(x + 256) + (unsigned)x + __float2int_rz(1e20F) % 2 + (hash >> bits);
    printf("%5.1f %c %s %lu %llx %*d %p 100%% %zu\n", x, 'c', "text", sizeof x, 1ULL, 2, (short)1, out, sizeof x);
}
CASE(defined_arithmetic_and_formats) {
    int *out = zeroed_on_device<int>(2);
    for (int byte : {0, -1, 0xff, 0x7f, 0x7f7f7f7f}) cudaMemset(out, byte, 8);
    cudaMemset((char *)out, 1, 8);
    cudaMemset((float *)out, 0.0F, 8);
    go_to_the_edges<<<1, 1>>>(out, 31, -0.5F);
    EXPECT(fetch(out) == -1 && fetch(out + 1) == 256);
}

struct Shape {
    __device__ virtual int sides() const { return 0; }
};
struct Square : Shape {
    __device__ int sides() const override { return 4; }
};
__device__ int twice(int x) { return 2 * x; }
__device__ int (*operation)(int) = twice;
__global__ void build(Shape **shape, const char **text) { *shape = new Square, *text = "device"; }
__global__ void use(int *out, Shape *shape, const char *text, int (*function)(int)) {
    *out = function(shape->sides()) + text[0];
}
CASE(pointers_that_the_device_made) {
    int *out = zeroed_on_device<int>(1), (*function)(int);
    Shape **shape = on_device<Shape *>(1);
    const char **text = on_device<const char *>(1);
    build<<<1, 1>>>(shape, text);
    cudaMemcpyFromSymbol(&function, operation, sizeof function);
    use<<<1, 1>>>(out, fetch(shape), fetch(text), function);
    EXPECT(fetch(out) == 8 + 'd');
}

__global__ void answer(int *out) { *out = 42; }
CASE(callbacks_that_wake_the_host) {
    static std::atomic<bool> done;
    static sem_t semaphore;
    int *values = counting<int>(2);
    sem_init(&semaphore, 0, 0);
    answer<<<1, 1>>>(values);
    cudaLaunchHostFunc(
        0, [](void *) { done = true; }, NULL);
    while (!done) continue;
    EXPECT(values[0] == 42);
    answer<<<1, 1>>>(values + 1);
    cudaLaunchHostFunc(
        0, [](void *) { sem_post(&semaphore); }, NULL);
    sem_wait(&semaphore);
    EXPECT(values[1] == 42);
}

static void *read_answer(void *values) { exit(*(int *)values == 42 ? 0 : 9); }
CASE(callback_that_starts_a_thread) {
    static pthread_t thread;
    int *values = counting<int>(1);
    answer<<<1, 1>>>(values);
    cudaLaunchHostFunc(
        0, [](void *values) { pthread_create(&thread, NULL, read_answer, values); }, values);
    sleep(60);
}

__global__ void publish(int *values) {
    atomicMax_system(values, 5);
    values[1] = 42;
    __threadfence_system();
    *(volatile int *)(values + 2) = -1;
}
CASE(host_and_device_at_once) {
    int *values = counting<int>(3), seen;
    publish<<<1, 1>>>(values);
    do seen = *values;
    while (!__sync_bool_compare_and_swap(values, seen, seen > 9 ? seen : 9));
    while (*(volatile int *)(values + 2) != -1) continue;
    EXPECT(values[1] == 42);
}

__device__ void raise_unless_beaten(int *best, int value) {
    if (*best >= value) return;
    int old = *best, assumed;
    do old = atomicCAS(best, assumed = old, max(old, value));
    while (old != assumed);
}
__global__ void look_before_raising(int *best, int *changed) {
    int value = blockIdx.x * blockDim.x + threadIdx.x;
    raise_unless_beaten(&best[0], value);
    if (value > best[1]) atomicMax(&best[1], value);
    if (-value > best[1]) atomicMax(&best[1], -value);
    if (value > best[2]) {
        atomicMax(&best[2], value);
        atomicExch(changed, 1);
    }
}
CASE(reads_that_only_save_an_atomic) {
    int *best = zeroed_on_device<int>(3);
    look_before_raising<<<2, 64>>>(best, zeroed_on_device<int>(1));
    EXPECT(fetch(best) == 127 && fetch(best + 1) == 127 && fetch(best + 2) == 127);
}

struct Owner {
    int *value, spare;
    __device__ Owner() : value(new int(1)) {}
    __device__ Owner(Owner &&other) : value(other.value) { other.value = nullptr; }
    __device__ ~Owner() { delete value; }
};
__device__ int alive;
struct Counted {
    __device__ Counted() { alive++; }
    __device__ ~Counted() { alive--; }
};
__device__ Owner make_owner() {
    Owner owner;
    ++*owner.value;
    return owner;
}
__global__ void build_objects(float *out) {
    {
        Counted one, several[2][2];
        decltype(one) another;
        out[0] = alive;
    }
    __builtin_assume(alive == 0);
    out[1] = max(0.5F, 0.25) + min(2.0, 1.0F) + alive + *make_owner().value;
}
CASE(objects_with_constructors) {
    float *out = zeroed_on_device<float>(2);
    build_objects<<<1, 1>>>(out);
    EXPECT(fetch(out) == 6 && fetch(out + 1) == 3.5F);
}

__global__ void use_last(int *out, int count) {
    extern __shared__ int values[];
    values[count - 1] = count;
    *out = values[count - 1];
}
CASE(more_dynamic_shared_memory_later) {
    int *out = zeroed_on_device<int>(1);
    for (int count : {1, 12000}) use_last<<<1, 1, count * sizeof(int)>>>(out, count);
    EXPECT(fetch(out) == 12000);
}
