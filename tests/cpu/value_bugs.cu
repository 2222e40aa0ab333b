// Seeded bugs in what a program computes with: variables, numbers, formats, and things that only the host has.
// See cases.cuh. Each marker must stay on its line.
// clang-format off
#include <mma.h>

#include <new>
#include <vector>

#include "cases.cuh"

// The compilers see some of these bugs too.
#pragma GCC diagnostic ignored "-Wuninitialized"

__global__ void sum_from_garbage(float *out) {
    float twice = 2, sum, *nowhere = NULL;
    for (int i = 0; i < 4; i++) sum += twice;  // unset_sum: error: read of an uninitialised variable
    *out = nowhere ? 0 : sum;
}
CASE(unset_sum) { sum_from_garbage<<<1, 1>>>(zeroed_on_device<float>(1)); }

__global__ void set_on_one_path(char *out) {
    char value;
    if (threadIdx.x < 4) value = 1;
    out[threadIdx.x] = value;  // unset_on_one_path: error: read of an uninitialised variable
}
CASE(unset_on_one_path) { set_on_one_path<<<1, 5>>>(zeroed_on_device<char>(5)); }

__global__ void clear_too_few(int *out, int n) {
    int bins[4][2];
    for (int i = 0; i < n; i++) bins[i][0] = bins[i][1] = 0;
    *out = bins[3][1];  // unset_element: error: read of an uninitialised variable
}
CASE(unset_element) { clear_too_few<<<1, 1>>>(zeroed_on_device<int>(1), 3); }

__device__ void add_to(float2 &sum) { sum.x += 1, sum.y += 1; }  // unset_member: error: read of an uninitialised variable
__global__ void pass_half_set(float *out) {
    float2 sum;
    sum.x = 0;
    add_to(sum);
    *out = sum.y;
}
CASE(unset_member) { pass_half_set<<<1, 1>>>(zeroed_on_device<float>(1)); }

__global__ void count_from_garbage(int *out) {
    for (int i; i < 4; i++) *out += 1;  // unset_counter: error: read of an uninitialised variable
}
CASE(unset_counter) { count_from_garbage<<<1, 1>>>(zeroed_on_device<int>(1)); }

__global__ void keep_from_last_turn(int *out, int n) {
    for (int turn = 0; turn < n; turn++) {
        int kept;
        if (turn == 0) kept = 1;
        *out += kept;  // unset_again: error: read of an uninitialised variable
    }
}
CASE(unset_again) { keep_from_last_turn<<<1, 1>>>(zeroed_on_device<int>(1), 2); }

__device__ float element(const float *values, int i) { return values[i]; }  // past_local, before_local, past_scalar: error: out-of-bounds read in local memory
__global__ void read_local(float *out, int i) {
    const float weights[] = {1, 2, 3};
    float one = 1;
    *out = i == 1 ? element(&one, i) : element(weights, i);
}
CASE(past_local) { read_local<<<1, 1>>>(zeroed_on_device<float>(1), 3); }
CASE(before_local) { read_local<<<1, 1>>>(zeroed_on_device<float>(1), -1); }
CASE(past_scalar) { read_local<<<1, 1>>>(zeroed_on_device<float>(1), 1); }

__global__ void mask_below(unsigned *out, int more) {
    out[threadIdx.x] = (1U << (threadIdx.x + more)) - 1;  // shift_by_width, shift_backwards: error: undefined shift
}
CASE(shift_by_width) { mask_below<<<1, 32>>>(zeroed_on_device<unsigned>(32), 1); }
CASE(shift_backwards) { mask_below<<<1, 1>>>(zeroed_on_device<unsigned>(1), -1); }

__global__ void brighten(unsigned char *out, float value) {
    *out = value;  // cast_too_large, cast_negative, cast_of_nan: error: undefined cast
}
CASE(cast_too_large) { brighten<<<1, 1>>>(zeroed_on_device<unsigned char>(1), 256); }
CASE(cast_negative) { brighten<<<1, 1>>>(zeroed_on_device<unsigned char>(1), -1); }
CASE(cast_of_nan) { brighten<<<1, 1>>>(zeroed_on_device<unsigned char>(1), NAN); }

__global__ void index_rows(int *out, int row, int columns) {
    out[row * columns] = 1;  // index_overflows: error: integer overflow
}
CASE(index_overflows) { index_rows<<<1, 1>>>(zeroed_on_device<int>(1), 65536, 65536); }

__global__ void divide(int *out, int by) {
    *out = 1 / by;  // divided_by_zero: error: integer division by zero
}
CASE(divided_by_zero) { divide<<<1, 1>>>(zeroed_on_device<int>(1), 0); }

#pragma GCC diagnostic ignored "-Wformat"
__global__ void print(int which, float x, size_t n, const char *text) {
    if (which == 0) printf("%d\n", x);  // float_as_int: error: printf's format
    if (which == 1) printf("%f\n", which);  // int_as_float: error: printf's format
    if (which == 2) printf("%d of %d\n", n, which);  // size_as_int: error: printf's format
    if (which == 3) printf("%d %d\n", which);  // value_missing: error: printf's format
    if (which == 4) printf("%zu %d\n", n, which);  // size_unknown_to_cuda: error: printf's format
    if (which == 5) printf("%s\n", text);  // host_string: error: host constant used in a kernel
}
CASE(float_as_int) { print<<<1, 1>>>(0, 1, 1, NULL); }
CASE(int_as_float) { print<<<1, 1>>>(1, 1, 1, NULL); }
CASE(size_as_int) { print<<<1, 1>>>(2, 1, 1, NULL); }
CASE(value_missing) { print<<<1, 1>>>(3, 1, 1, NULL); }
CASE(size_unknown_to_cuda) { print<<<1, 1>>>(4, 1, 1, NULL); }
CASE(host_string) { print<<<1, 1>>>(5, 1, 1, "%s\n"); }
CASE(float_as_int_on_host) { printf("%d\n", 1.5); }  // float_as_int_on_host: error: printf's format

CASE(memset_of_float) { cudaMemset(on_device<float>(4), 1.0F, 16); }  // memset_of_float: error: cudaMemset with a value that is no byte
CASE(memset_of_int_max) { cudaMemsetAsync(on_device<int>(4), INT_MAX, 16); }  // memset_of_int_max: error: cudaMemset with a value that is no byte
CASE(memset_of_one) { cudaMemset(on_device<int>(4), 1, 16); }  // memset_of_one: warning: cudaMemset of elements wider than a byte

__global__ void look_up(float *out, const float *table) {
    *out = table[1];  // host_table: error: host constant used in a kernel
}
static const float table[] = {1, 2};
CASE(host_table) { look_up<<<1, 1>>>(zeroed_on_device<float>(1), table); }

struct Operation { float (*function)(float); };
__host__ __device__ float square(float x) { return x * x; }
__global__ void apply(float *out, Operation operation, float (*function)(float)) {
    *out = function ? function(2) : operation.function(2);  // function_pointer, library_pointer, pointer_in_struct: error: host function called from a kernel
}
CASE(function_pointer) { apply<<<1, 1>>>(zeroed_on_device<float>(1), {}, square); }
CASE(library_pointer) { apply<<<1, 1>>>(zeroed_on_device<float>(1), {}, sinf); }
CASE(pointer_in_struct) { apply<<<1, 1>>>(zeroed_on_device<float>(1), {square}, NULL); }

struct Shape { __host__ __device__ virtual int sides() const { return 0; } };
__global__ void ask(int *out, const Shape *shape) {
    *out = shape->sides();  // host_vtable: error: host
}
CASE(host_vtable) { ask<<<1, 1>>>(zeroed_on_device<int>(1), new (counting<char>(sizeof(Shape))) Shape); }

static float at_file_scope[4];
static void upload(const float *from, size_t count) {
    cudaMemcpy(on_device<float>(8), from, count * sizeof *from, cudaMemcpyHostToDevice);  // short_array, short_global, short_malloc, short_vector: error: out-of-bounds copy on the host
}
CASE(short_array) { float values[4] = {}; upload(values + 1, 4); }
CASE(short_global) { upload(at_file_scope, 5); }
CASE(short_malloc) { upload((float *)malloc(8), 8); }
CASE(short_vector) { upload(std::vector<float>(7).data(), 8); }
CASE(short_scalar) {
    int count;
    cudaMemcpy(&count, zeroed_on_device<size_t>(1), sizeof(size_t), cudaMemcpyDeviceToHost);  // short_scalar: error: out-of-bounds copy on the host
}

__global__ void keep_two(float *out) {
    extern __shared__ float keys[];
    extern __shared__ int values[];
    keys[threadIdx.x] = 1;
    values[threadIdx.x] = 2;
    *out = keys[threadIdx.x];  // two_dynamic_arrays: error: two dynamic shared arrays in one place
}
CASE(two_dynamic_arrays) { keep_two<<<1, 1, 8>>>(zeroed_on_device<float>(1)); }

__global__ void store_at(int *first, ptrdiff_t distance) {
    first[(int)distance] = 1;  // into_another_allocation: error: out-of-bounds
}
CASE(into_another_allocation) {
    int *first = zeroed_on_device<int>(1), *second = zeroed_on_device<int>(1);
    store_at<<<1, 1>>>(first, second - first + ((int)(second - first) == 0));
}

__device__ int first_table[4], second_table[4];
__device__ void clear(int *values, int i) { values[i] = 0; }  // into_another_variable: error: out-of-bounds write in global memory
__global__ void clear_tables() { clear(second_table, 0), clear(first_table, 4); }
CASE(into_another_variable) { clear_tables<<<1, 1>>>(); }

struct Point { float x, y, z; };
__device__ float depth(Point point, int n) { return n ? depth(point, n - 1) : point.z; }
__global__ void pass_points(float *out, const Point *points, int which) {
    auto height = [](Point point) { return point.y; };
    if (which == 0) *out = depth(points[1], 2);  // struct_to_recursion: error: out-of-bounds read in global memory
    if (which == 1) *out = height(points[1]);  // struct_to_lambda: error: out-of-bounds read in global memory
}
CASE(struct_to_recursion) { pass_points<<<1, 1>>>(zeroed_on_device<float>(1), zeroed_on_device<Point>(1), 0); }
CASE(struct_to_lambda) { pass_points<<<1, 1>>>(zeroed_on_device<float>(1), zeroed_on_device<Point>(1), 1); }

CASE(event_after_reset) {
    cudaEvent_t event;
    cudaEventCreate(&event);
    cudaDeviceReset();
    cudaEventRecord(event);  // event_after_reset: error: stream or event that does not exist
}

struct Mean {
    float sum, count;
    __device__ Mean() : count(0) {}
    __device__ void add(float x) { sum += x, count++; }  // unset_by_constructor: error: read of an uninitialised variable
};
__global__ void average(float *out) {
    Mean means[2];
    means[1].add(*out);
}
CASE(unset_by_constructor) { average<<<1, 1>>>(zeroed_on_device<float>(1)); }

__device__ Point half_made() {
    Point point;
    point.x = point.y = 1;
    return point;
}
__global__ void make_point(Point *point) { *point = half_made(); }
__global__ void use_point(const Point *point, float *out) { *out = point->z; }  // unset_member_stored: error: read of an uninitialised variable
CASE(unset_member_stored) {
    Point *point = zeroed_on_device<Point>(1);
    make_point<<<1, 1>>>(point);
    use_point<<<1, 1>>>(point, zeroed_on_device<float>(1));
}

__device__ int pair_sum(int x) { return x + __shfl_down_sync(3, x, 1); }
__global__ void add_idle_lane(int *out) {
    int value;
    if (threadIdx.x == 0) value = 1;
    out[threadIdx.x] = pair_sum(value);  // unset_in_idle_lane: error: read of an uninitialised variable
}
CASE(unset_in_idle_lane) { add_idle_lane<<<1, 2>>>(zeroed_on_device<int>(2)); }

__global__ void multiply_into_garbage(const half *tile) {
    namespace wmma = nvcuda::wmma;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> c;
    wmma::load_matrix_sync(a, tile, 16);
    wmma::load_matrix_sync(b, tile, 16);
    wmma::mma_sync(c, a, b, c);  // unset_accumulator: error: read of an uninitialised variable
}
CASE(unset_accumulator) { multiply_into_garbage<<<1, 32>>>(zeroed_on_device<half>(256)); }

__device__ float *doubled(float x) {
    float both[] = {x, x}, *result = both;
    return result;
}
__global__ void use_after_return(float *out) { *out = doubled(1)[1]; }  // local_after_return: error: use of a local variable after its function has returned
CASE(local_after_return) { use_after_return<<<1, 1>>>(zeroed_on_device<float>(1)); }

CASE(memset_of_hundred) { cudaMemset(on_device<int>(4), 100, 16); }  // memset_of_hundred: warning: cudaMemset of elements wider than a byte
CASE(memset_of_float_minus_one) { cudaMemset(on_device<float>(4), -1, 16); }  // memset_of_float_minus_one: warning: cudaMemset of elements wider than a byte

CASE(freed_by_the_host) { free(on_device<int>(1)); }  // freed_by_the_host: error: CUDA's memory freed by the host

__global__ void store_one(int *out) { *out = 1; }
CASE(freed_in_another_stream) {
    cudaStream_t streams[2];
    for (cudaStream_t &stream : streams) cudaStreamCreate(&stream);
    int *value = on_device<int>(1);
    store_one<<<1, 1, 0, streams[0]>>>(value);
    cudaFreeAsync(value, streams[1]);  // freed_in_another_stream: error: race between streams
}

__global__ void add_one(int *total) { *total += 1; }  // garbage_from_malloc, garbage_from_variable: error: read of unwritten memory
static void start_from(const int *first) {
    int *total = on_device<int>(1);
    cudaMemcpy(total, first, sizeof *first, cudaMemcpyHostToDevice);
    add_one<<<1, 1>>>(total);
}
CASE(garbage_from_malloc) { start_from((int *)malloc(sizeof(int))); }
CASE(garbage_from_variable) { int first; start_from(&first); }
