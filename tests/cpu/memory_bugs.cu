// Seeded bugs in the use of memory and of the host's calls. See cases.cuh.
// Each marker must stay on its line.
// clang-format off
#include <cuda_fp16.h>

#include "cases.cuh"

__global__ void fill(int *out) {
    out[blockIdx.x * blockDim.x + threadIdx.x] = 1;  // missing_guard: error: out-of-bounds write in global memory
}
CASE(missing_guard) { fill<<<4, 256>>>(zeroed_on_device<int>(1000)); }

__global__ void left_neighbour(int *out, const int *in) {
    out[threadIdx.x] = in[(int)threadIdx.x - 1];  // before_start: error: out-of-bounds read in global memory
}
CASE(before_start) { left_neighbour<<<1, 32>>>(zeroed_on_device<int>(32), zeroed_on_device<int>(32)); }

__global__ void jump(int *out, int row) {
    out[row * 1024] = 1;  // far_overrun, wild_index: error: out-of-bounds
}
CASE(far_overrun) {
    int *first = zeroed_on_device<int>(1);
    zeroed_on_device<int>(1 << 20);
    jump<<<1, 1>>>(first, 1000);
}
CASE(wild_index) { jump<<<1, 1>>>(zeroed_on_device<int>(1), 1000000); }

struct Particle { float x, y, z; };
__global__ void copy_particle(Particle *all) {
    all[0] = all[8];  // struct_overrun: error: out-of-bounds read in global memory
}
CASE(struct_overrun) { copy_particle<<<1, 1>>>(zeroed_on_device<Particle>(8)); }

__device__ float height(Particle particle);
__global__ void pass_particle(float *out, const Particle *all) {
    *out = height(all[8]);  // struct_argument: error: out-of-bounds read in global memory
}
__device__ float height(Particle particle) { return particle.z; }
CASE(struct_argument) { pass_particle<<<1, 1>>>(zeroed_on_device<float>(1), zeroed_on_device<Particle>(8)); }

__device__ float2 operator+(float2 p, float2 q) { return make_float2(p.x + q.x, p.y + q.y); }
__global__ void add_pairs(float2 *pairs) {
    pairs[0] = pairs[0] + pairs[1];  // vector_operand: error: out-of-bounds read in global memory
}
CASE(vector_operand) { add_pairs<<<1, 1>>>(zeroed_on_device<float2>(1)); }

__global__ void widen(float *out, const half *in) {
    *out = __half2float(in[1]);  // half_argument: error: out-of-bounds read in global memory
}
CASE(half_argument) { widen<<<1, 1>>>(zeroed_on_device<float>(1), zeroed_on_device<half>(1)); }

struct Row { float values[100]; };
__device__ Row make_row() { Row row = {}; return row; }
__global__ void store_row(Row *rows) {
    rows[1] = make_row();  // struct_result: error: out-of-bounds write in global memory
}
CASE(struct_result) { store_row<<<1, 1>>>(zeroed_on_device<Row>(1)); }

__device__ Particle make_particle() { return {1, 2, 3}; }
__global__ void store_particle(Particle *all) {
    all[1] = make_particle();  // small_struct_result: error: out-of-bounds write in global memory
}
CASE(small_struct_result) { store_particle<<<1, 1>>>(zeroed_on_device<Particle>(1)); }

__global__ void read_through_cache(int *values) {
    values[0] = __ldg(values + 8);  // inside_library: error: out-of-bounds read in global memory
}
CASE(inside_library) { read_through_cache<<<1, 1>>>(zeroed_on_device<int>(8)); }

__global__ void whole_part(float *out, float x) {
    modff(x, out + 1);  // maths_result: error: out-of-bounds write in global memory
}
CASE(maths_result) { whole_part<<<1, 1>>>(zeroed_on_device<float>(1), 1.5F); }

__global__ void small_tile(const int *in) {
    __shared__ int tile[32];
    tile[threadIdx.x] = in[threadIdx.x];  // shared_overrun: error: out-of-bounds write in shared memory
}
CASE(shared_overrun) { small_tile<<<1, 64>>>(zeroed_on_device<int>(64)); }

__global__ void dynamic_tile() {
    extern __shared__ int tile[];
    tile[threadIdx.x] = 1;  // elements_for_bytes: error: out-of-bounds write in shared memory
}
CASE(elements_for_bytes) { dynamic_tile<<<1, 64, 64>>>(); }

__global__ void past_row() {
    __shared__ int tile[4][8];
    tile[0][threadIdx.x] = 1;  // row_overrun: error: out-of-bounds index into a local or shared array
}
CASE(row_overrun) { past_row<<<1, 9>>>(); }

__global__ void past_local(int *out, int last) {
    int values[4] = {};
    *out = values[last];  // local_overrun: error: out-of-bounds index into a local or shared array
}
CASE(local_overrun) { past_local<<<1, 1>>>(zeroed_on_device<int>(1), 4); }

__device__ void clear(int *values, int count) { for (int i = 0; i < count; i++) values[i] = 0; }  // local_by_pointer: error: out-of-bounds write in local memory
__global__ void past_local_by_pointer(int n) { int values[4]; clear(values, n); }
CASE(local_by_pointer) { past_local_by_pointer<<<1, 1>>>(8); }

__constant__ int weights[4];
__global__ void past_constant(int *out) {
    out[threadIdx.x] = weights[threadIdx.x];  // constant_overrun: error: out-of-bounds
}
CASE(constant_overrun) { past_constant<<<1, 5>>>(zeroed_on_device<int>(5)); }

__global__ void change_constant() {
    weights[0] = 1;  // constant_write: error: write to constant memory
}
CASE(constant_write) { change_constant<<<1, 1>>>(); }

__global__ void increment(int *value) {
    ++*value;  // use_after_free: error: use after free
}
CASE(use_after_free) {
    int *old = zeroed_on_device<int>(1);
    cudaFree(old);
    zeroed_on_device<int>(1);
    increment<<<1, 1>>>(old);
}

__global__ void accumulate(int *total) {
    atomicAdd(total, 1);  // total_not_zeroed: error: read of unwritten memory
}
CASE(total_not_zeroed) {
    int *total;
    cudaMalloc(&total, sizeof *total);
    accumulate<<<2, 32>>>(total);
}

__global__ void double_all(int *values) {
    values[threadIdx.x] *= 2;  // partly_copied: error: read of unwritten memory
}
CASE(partly_copied) {
    int host[32] = {}, *first, *second;
    cudaMalloc(&first, sizeof host);
    cudaMalloc(&second, sizeof host);
    cudaMemcpy(first, host, 32, cudaMemcpyHostToDevice);
    cudaMemcpy(second, first, sizeof host, cudaMemcpyDeviceToDevice);
    double_all<<<1, 32>>>(second);
}

__global__ void negate(int *value) {
    *value = -*value;  // managed_unwritten: error: read of unwritten memory
}
CASE(managed_unwritten) {
    int *values;
    cudaMallocManaged(&values, 2 * sizeof *values);
    values[0] = 1;
    negate<<<1, 1>>>(values + 1);
}

__global__ void stale_bins() {
    __shared__ int bins[32];
    if (blockIdx.x == 0) bins[threadIdx.x] = 0;
    bins[threadIdx.x]++;  // shared_unwritten: error: read of unwritten memory
}
CASE(shared_unwritten) { stale_bins<<<2, 32>>>(); }

CASE(nothing_written) {
    int host[8], *device;
    cudaMalloc(&device, sizeof host);
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);  // nothing_written: error: copy of unwritten memory
}

CASE(grid_too_small) {
    int host[100], *device;
    cudaMalloc(&device, sizeof host);
    fill<<<100 / 32, 32>>>(device);
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);  // grid_too_small: warning: copy of partly unwritten memory
}

__global__ void load_four(float *out, const float *in) {
    float4 four = *(const float4 *)in;  // misaligned_float4: error: misaligned access
    *out = four.x;
}
CASE(misaligned_float4) { load_four<<<1, 1>>>(zeroed_on_device<float>(1), zeroed_on_device<float>(8) + 2); }

__global__ void move_pair(int2 *out, const int2 *in) {
    *out = *in;  // misaligned_source, misaligned_target: error: misaligned access
}
CASE(misaligned_source) { move_pair<<<1, 1>>>(zeroed_on_device<int2>(1), (int2 *)(zeroed_on_device<int>(3) + 1)); }
CASE(misaligned_target) { move_pair<<<1, 1>>>((int2 *)(zeroed_on_device<int>(3) + 1), zeroed_on_device<int2>(1)); }

__global__ void doubles_after_an_int() {
    extern __shared__ int memory[];
    ((double *)(memory + 1))[threadIdx.x] = 1;  // misaligned_shared: error: misaligned access
}
CASE(misaligned_shared) { doubles_after_an_int<<<1, 1, 64>>>(); }

__global__ void store_one(int *out) {
    *out = 1;  // heap_pointer, stack_pointer, static_pointer: error: host pointer used in a kernel
}
static int host_variable[256];
CASE(heap_pointer) { store_one<<<1, 1>>>((int *)malloc(4)); }
CASE(stack_pointer) { int local; store_one<<<1, 1>>>(&local); cudaDeviceSynchronize(); }
CASE(static_pointer) { store_one<<<1, 1>>>(host_variable + 128); }

__global__ void store_two(int *out) {
    out[2] = 2;  // null_pointer: error: null pointer used in a kernel
}
CASE(null_pointer) { store_two<<<1, 1>>>(NULL); }

CASE(device_pointer) {
    int *device = zeroed_on_device<int>(1);
    printf("%d\n", *device);  // device_pointer: error: device pointer used on the host
}
CASE(device_pointer_in_library) {
    char *device = zeroed_on_device<char>(8);
    cudaDeviceSynchronize();
    printf("[%s]", device);  // device_pointer_in_library: error: device pointer used on the host
}

__device__ int counter;
CASE(device_variable) {
    counter = 1;  // device_variable: error: device variable used on the host
}
CASE(device_variable_as_argument) {
    increment<<<1, 1>>>(&counter);  // device_variable_as_argument: error: host address of a device variable
}
CASE(copy_to_device_variable) {
    cudaMemcpy(&counter, host_variable, 4, cudaMemcpyHostToDevice);  // copy_to_device_variable: error: host address of a device variable
}
CASE(copy_from_device_variable) {
    cudaMemcpy(host_variable, weights, 4, cudaMemcpyDeviceToHost);  // copy_from_device_variable: error: host address of a device variable
}
CASE(copy_between_device_variables) {
    cudaMemcpyToSymbol(counter, weights, 4, 0, cudaMemcpyDeviceToDevice);  // copy_between_device_variables: error: host address of a device variable
}
CASE(memset_of_device_variable) {
    cudaMemset(&counter, 0, 4);  // memset_of_device_variable: error: host address of a device variable
}
CASE(address_of_symbol) {
    cudaMemcpyToSymbol(&counter, host_variable, 4);  // address_of_symbol: error: not a device variable
}
CASE(wrong_direction) {
    cudaMemcpy(host_variable, zeroed_on_device<int>(1), 4, cudaMemcpyHostToDevice);  // wrong_direction: error: copy in the wrong direction
}
CASE(copy_too_long) {
    cudaMemcpy(zeroed_on_device<int>(2), host_variable, 12, cudaMemcpyHostToDevice);  // copy_too_long: error: out-of-bounds copy
}
CASE(memset_of_host) {
    cudaMemset(host_variable, 0, 4);  // memset_of_host: error: host pointer given to cudaMemset
}
CASE(free_of_host) {
    cudaFree(host_variable);  // free_of_host: error: host pointer freed by CUDA
}
CASE(double_free) {
    int *device = zeroed_on_device<int>(1);
    cudaFree(device);
    cudaFree(device);  // double_free: error: double free
}
CASE(managed_overrun_on_host) {
    counting<int>(4)[4] = 1;  // managed_overrun_on_host: error: out-of-bounds access on the host
}
CASE(ignored_launch) {
    fill<<<1, 2048>>>(zeroed_on_device<int>(2048));  // ignored_launch: error: failed launch ignored
    EXPECT(cudaDeviceSynchronize() == cudaSuccess);
}
CASE(ignored_launch_then_abort) {
    fill<<<0, 32>>>(NULL);  // ignored_launch_then_abort: error: failed launch ignored
    abort();
}
CASE(not_launched) {
    void (*kernel)(int *) = fill;
    kernel(host_variable);  // not_launched: error: kernel called like a function
}

CASE(managed_too_early) {
    int *values = counting<int>(32);
    fill<<<1, 32>>>(values);
    printf("%d\n", values[3]);  // managed_too_early: error: result read before synchronising
}
CASE(copy_read_too_early) {
    int *pinned;
    cudaMallocHost(&pinned, 4);
    cudaMemcpyAsync(pinned, zeroed_on_device<int>(1), 4, cudaMemcpyDeviceToHost);
    memcpy(host_variable, pinned, 4);  // copy_read_too_early: error: result read before synchronising
}
CASE(buffer_reused_too_early) {
    int *pinned;
    cudaMallocHost(&pinned, 4);
    *pinned = 1;
    cudaMemcpyAsync(zeroed_on_device<int>(1), pinned, 4, cudaMemcpyHostToDevice);
    *pinned = 2;  // buffer_reused_too_early: error: host write before synchronising
}
CASE(wrong_stream_synchronised) {
    cudaStream_t first, second;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    int *values = counting<int>(32);
    fill<<<1, 32, 0, first>>>(values);
    cudaStreamSynchronize(second);
    printf("%d\n", values[3]);  // wrong_stream_synchronised: error: result read before synchronising
}
CASE(copy_in_another_stream) {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    int *device = zeroed_on_device<int>(32);
    cudaDeviceSynchronize();
    fill<<<1, 32, 0, stream>>>(device);
    cudaMemcpy(host_variable, device, 4, cudaMemcpyDeviceToHost);  // copy_in_another_stream: error: race between streams
}
CASE(timer_does_not_wait) {
    cudaEvent_t start, stop;
    float ms;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start);
    cudaEventRecord(stop);
    cudaEventElapsedTime(&ms, start, stop);  // timer_does_not_wait: error: timer read before synchronising
}

__global__ void greet() { printf("hello\n"); }
CASE(output_lost) {
    greet<<<1, 1>>>();  // output_lost: error: kernel output lost
    exit(0);
}
