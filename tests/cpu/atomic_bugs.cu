// Seeded races that atomics, volatile or a fence seem to cure, and do not. See cases.cuh.
// Each marker must stay on its line.
// clang-format off
#include "cases.cuh"

__global__ void count_by_exchange(int *count) {
    atomicExch(count, *count + 1);  // exchange_as_add: error: race in global memory
}
CASE(exchange_as_add) { count_by_exchange<<<1, 2>>>(zeroed_on_device<int>(1)); }

__global__ void raise_by_exchange(int *best) {
    if ((int)threadIdx.x > *best) atomicExch(best, threadIdx.x);  // exchange_as_maximum: error: lost update
}
CASE(exchange_as_maximum) { raise_by_exchange<<<1, 8>>>(zeroed_on_device<int>(1)); }

__global__ void load_then_exchange(int *count) {
    int old = atomicAdd(count, 0);  // atomic_load_then_store: error: race in global memory
    atomicExch(count, old + 1);
}
CASE(atomic_load_then_store) { load_then_exchange<<<1, 2>>>(zeroed_on_device<int>(1)); }

__global__ void swap_once(int *count, int n) {
    for (int i = threadIdx.x; i < n; i += blockDim.x) {
        int old = *count;  // swap_without_retry: error: race in global memory
        atomicCAS(count, old, old + 1);
    }
}
CASE(swap_without_retry) { swap_once<<<1, 2>>>(zeroed_on_device<int>(1), 8); }

__global__ void swap_if_larger(int *best) {
    int old = *best;
    if ((int)threadIdx.x > old) atomicCAS(best, old, threadIdx.x);  // tested_swap_without_retry: error: lost update
}
CASE(tested_swap_without_retry) { swap_if_larger<<<1, 8>>>(zeroed_on_device<int>(1)); }

__global__ void take_slot(int *count, int *slots) {
    int slot = *count;  // slot_before_add: error: race in global memory
    atomicAdd(count, 1);
    if (slot < 4) slots[slot] = 1;
}
CASE(slot_before_add) { take_slot<<<1, 2>>>(zeroed_on_device<int>(1), zeroed_on_device<int>(4)); }

__global__ void add_if_room(int *count, int *slots) {
    if (*count < 4) slots[atomicAdd(count, 1)] = 1;  // room_tested_before_add: error: race in global memory
}
CASE(room_tested_before_add) { add_if_room<<<1, 8>>>(zeroed_on_device<int>(1), zeroed_on_device<int>(4)); }

__global__ void find_winner(int *best, int *winner) {
    atomicMax(best, blockIdx.x);  // winner_before_the_end: error: race in global memory
    if (*best == (int)blockIdx.x) winner[blockIdx.x] = 1;
}
CASE(winner_before_the_end) { find_winner<<<2, 1>>>(zeroed_on_device<int>(1), zeroed_on_device<int>(2)); }

enum Read { PLAIN, VOLATILE, ATOMIC };
template <Read READ>
__global__ void mean_too_soon(int *total, int *mean) {
    atomicAdd(total, 1);
    __threadfence();
    __syncthreads();
    if (blockIdx.x + 1 < gridDim.x || threadIdx.x) return;
    if (READ == PLAIN) *mean = *total / 2;  // total_too_soon: error: race in global memory
    if (READ == VOLATILE) *mean = *(volatile int *)total / 2;  // volatile_total_too_soon: error: race in global memory
    if (READ == ATOMIC) *mean = atomicAdd(total, 0) / 2;  // atomic_total_too_soon: error: race in global memory
}
CASE(total_too_soon) { mean_too_soon<PLAIN><<<3, 64>>>(zeroed_on_device<int>(1), zeroed_on_device<int>(1)); }
CASE(volatile_total_too_soon) { mean_too_soon<VOLATILE><<<3, 64>>>(zeroed_on_device<int>(1), zeroed_on_device<int>(1)); }
CASE(atomic_total_too_soon) { mean_too_soon<ATOMIC><<<3, 64>>>(zeroed_on_device<int>(1), zeroed_on_device<int>(1)); }

__global__ void shared_total_too_soon(int *out) {
    __shared__ int total;
    if (threadIdx.x == 0) total = 0;
    __syncthreads();
    atomicAdd(&total, 1);
    if (threadIdx.x == 63) *out = total;  // last_thread_reads_total: error: race in shared memory
}
CASE(last_thread_reads_total) { shared_total_too_soon<<<1, 64>>>(zeroed_on_device<int>(1)); }

__global__ void add_within_block(int *total) {
    atomicAdd_block(total, 1);  // block_atomic_across_blocks: error: race in global memory
}
CASE(block_atomic_across_blocks) { add_within_block<<<2, 2>>>(zeroed_on_device<int>(1)); }

template <bool FENCE>
__global__ void pass_on(int *out) {
    __shared__ volatile int tile[64];
    tile[threadIdx.x] = 1;
    if (FENCE) __threadfence_block();
    out[threadIdx.x] = tile[threadIdx.x % 32];  // volatile_for_barrier, fence_for_barrier: error: race in shared memory
}
CASE(volatile_for_barrier) { pass_on<false><<<1, 64>>>(zeroed_on_device<int>(64)); }
CASE(fence_for_barrier) { pass_on<true><<<1, 64>>>(zeroed_on_device<int>(64)); }

__global__ void largest_in_step(int *out) {
    __shared__ volatile int tile[64];
    tile[threadIdx.x] = 1;
    if (threadIdx.x >= 32 && tile[threadIdx.x - 32] > 1) *out = 1;  // volatile_compared: error: race in shared memory
}
CASE(volatile_compared) { largest_in_step<<<1, 64>>>(zeroed_on_device<int>(1)); }

__global__ void count_volatile(volatile int *count) {
    __threadfence();
    *count = *count + 1;  // volatile_for_atomic: error: race in global memory
}
CASE(volatile_for_atomic) { count_volatile<<<2, 1>>>(zeroed_on_device<int>(1)); }

__global__ void raise_volatile(volatile int *best) {
    if ((int)blockIdx.x > *best) *best = blockIdx.x;  // volatile_maximum: error: race in global memory
}
CASE(volatile_maximum) { raise_volatile<<<3, 1>>>(zeroed_on_device<int>(1)); }

__global__ void read_earlier_block(int *parts) {
    parts[blockIdx.x] = 1;
    __threadfence();
    if (blockIdx.x == 1) parts[2] = parts[0];  // fence_for_grid_barrier: error: race in global memory
}
CASE(fence_for_grid_barrier) { read_earlier_block<<<2, 1>>>(zeroed_on_device<int>(3)); }

__global__ void watch_wrong_flag(int *data, int *flags) {
    if (blockIdx.x < 2) {
        data[blockIdx.x] = 1;
        __threadfence();
        atomicExch(&flags[blockIdx.x], 1);
    } else {
        while (atomicAdd(&flags[1], 0) == 0) {}
        data[2] = data[0];  // wrong_flag: error: race in global memory
    }
}
CASE(wrong_flag) { watch_wrong_flag<<<3, 1>>>(zeroed_on_device<int>(3), zeroed_on_device<int>(2)); }

__global__ void announce_for_all(int *parts, unsigned *done) {
    if (blockIdx.x == 0 && threadIdx.x == 0) parts[0] = 1;
    if (threadIdx.x != 1) return;
    __threadfence();
    if (atomicAdd(done, 1) == 1) parts[1] = parts[0];  // fence_by_another_thread: error: race in global memory
}
CASE(fence_by_another_thread) { announce_for_all<<<2, 2>>>(zeroed_on_device<int>(2), zeroed_on_device<unsigned>(1)); }

__global__ void fence_one_block(int *parts, unsigned *done) {
    parts[blockIdx.x] = 1;
    __threadfence_block();
    if (atomicAdd(done, 1) == 1) parts[2] = parts[0];  // fence_too_narrow: error: race in global memory
}
CASE(fence_too_narrow) { fence_one_block<<<2, 1>>>(zeroed_on_device<int>(3), zeroed_on_device<unsigned>(1)); }

// Of five readers, only the one in the middle does not say that it is done.
__global__ void overwrite_after_most(int *value, int *copies, int *done) {
    if (blockIdx.x < 5) {
        copies[blockIdx.x] = *value;
        __threadfence();
        if (blockIdx.x != 2) atomicAdd(done, 1);
    } else {
        while (atomicAdd(done, 0) < 4) {}
        *value = 7;  // one_reader_of_many: error: race in global memory
    }
}
CASE(one_reader_of_many) { overwrite_after_most<<<6, 1>>>(zeroed_on_device<int>(1), zeroed_on_device<int>(5), zeroed_on_device<int>(1)); }

__global__ void overwrite_after_most_lanes(int *copies) {
    __shared__ int value;
    if (threadIdx.x == 0) value = 1;
    __syncthreads();
    copies[threadIdx.x] = value;
    if (threadIdx.x != 5) __syncwarp(0xff & ~(1 << 5));
    if (threadIdx.x == 0) value = 2;  // one_lane_of_many: error: race in shared memory
}
CASE(one_lane_of_many) { overwrite_after_most_lanes<<<1, 8>>>(zeroed_on_device<int>(8)); }

__global__ void read_first_byte(char *bytes, char *out) {
    bytes[threadIdx.x] = 1;
    if (threadIdx.x == 3) *out = bytes[0];  // byte_behind_others: error: race in global memory
}
CASE(byte_behind_others) { read_first_byte<<<1, 4>>>(zeroed_on_device<char>(4), zeroed_on_device<char>(1)); }

__device__ void meet() { __syncthreads(); }
__global__ void meet_apart() {
    if (threadIdx.x < 32) meet();  // one_barrier_two_branches: error: divergent barrier
    else meet();
}
CASE(one_barrier_two_branches) { meet_apart<<<1, 64>>>(); }

__global__ void visit_once(int *seen, int *count) {
    if (*seen == 0) {  // test_then_claim_then_count: error: race in global memory
        atomicExch(seen, 1);
        atomicAdd(count, 1);
    }
}
CASE(test_then_claim_then_count) { visit_once<<<1, 2>>>(zeroed_on_device<int>(1), zeroed_on_device<int>(1)); }

__global__ void note_largest(int *best, int *where) {
    if ((int)threadIdx.x > *best) {
        atomicMax(best, threadIdx.x);  // maximum_then_its_place: error: race in global memory
        atomicExch(where, threadIdx.x);
    }
}
CASE(maximum_then_its_place) { note_largest<<<1, 2>>>(zeroed_on_device<int>(1), zeroed_on_device<int>(1)); }

__global__ void insert_unchecked(int *table) {
    int slot = 0;
    while (table[slot]) slot++;  // probe_then_ignored_swap: error: race in global memory
    atomicCAS(&table[slot], 0, 1);
}
CASE(probe_then_ignored_swap) { insert_unchecked<<<1, 2>>>(zeroed_on_device<int>(4)); }

__global__ void retry_without_reading(int *count) {
    int old = *count;
    while (atomicCAS(count, old, old + 1) != old) {}  // retry_with_stale_value: error: the kernel can never finish
}
CASE(retry_with_stale_value) { retry_without_reading<<<1, 2>>>(zeroed_on_device<int>(1)); }

__global__ void wait_then_take(volatile int *lock, int *count, bool by_atomic) {
    while (*lock) {}
    if (by_atomic) atomicExch((int *)lock, 1);  // lock_by_blind_exchange: error: lock taken in two steps
    else *lock = 1;  // lock_by_volatile: error: lock taken in two steps
    __threadfence();
    *count += 1;
    __threadfence();
    *lock = 0;
}
CASE(lock_by_volatile) { wait_then_take<<<2, 1>>>(zeroed_on_device<int>(1), zeroed_on_device<int>(1), false); }
CASE(lock_by_blind_exchange) { wait_then_take<<<2, 1>>>(zeroed_on_device<int>(1), zeroed_on_device<int>(1), true); }

__global__ void lock_in_each_block(int *count) {
    __shared__ int lock;
    lock = 0;
    while (atomicCAS(&lock, 0, 1)) {}
    *count += 1;  // shared_lock_for_global_data: error: race in global memory
    __threadfence();
    atomicExch(&lock, 0);
}
CASE(shared_lock_for_global_data) { lock_in_each_block<<<2, 1>>>(zeroed_on_device<int>(1)); }

__global__ void zero_while_adding(int *total, bool by_atomic) {
    if (blockIdx.x == 0 && by_atomic) atomicExch(total, 0);
    if (blockIdx.x == 0 && !by_atomic) *(volatile int *)total = 0;
    __threadfence();
    atomicAdd(total, 1);  // zeroed_by_exchange, zeroed_by_volatile: error: race in global memory
}
CASE(zeroed_by_exchange) { zero_while_adding<<<2, 1>>>(zeroed_on_device<int>(1), true); }
CASE(zeroed_by_volatile) { zero_while_adding<<<2, 1>>>(zeroed_on_device<int>(1), false); }

__global__ void mark_largest(volatile int *best, bool *is_best) {
    atomicMax((int *)best, blockIdx.x);  // compared_too_soon: error: race in global memory
    is_best[blockIdx.x] = *best == (int)blockIdx.x;
}
CASE(compared_too_soon) { mark_largest<<<2, 1>>>(zeroed_on_device<int>(1), zeroed_on_device<bool>(2)); }
