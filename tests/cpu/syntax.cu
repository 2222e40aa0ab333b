// Ways of writing CUDA that must survive rewriting, give the right answer and get no finding. See cases.cuh.
// The odd layouts are part of the test.
// clang-format off
#include <assert.h>
#include <cuda.h>
#include <device_launch_parameters.h>

#include <algorithm>
#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include "cases.cuh"
#include "included.cuh"

using namespace std;

__global__ void store(int *out, int value = 7) { if (out) *out = value; }
__global__ void convert(double *out, double x, const int *in) { *out = x + (in ? *in : 0); }
__global__ void overloaded(int *out) { *out = 1; }
__global__ void overloaded(float *out) { *out = 2; }
template <class T> __global__ void deduced(T *out, const T *in, const int *unused) { *out = *in + (unused != nullptr); }
template <int N, class T> __global__ void partly(T *out) { *out = N; }
template <class T> struct Box { T value; };
template <class T> __global__ void nested(int *out) { *out = sizeof(T); }
namespace outer { namespace { void __global__ inner(int *out) { *out = 11; } } }
extern "C" __global__ void declared_first(int *out);

CASE(launch_forms) {
    int *out = zeroed_on_device<int>(2);
    store<<<1, 1>>>(out);
    EXPECT(fetch(out) == 7);
    store << <1, 1 >> > (out, 8);
    EXPECT(fetch(out) == 8);
    ::store
        <<<dim3{1, 1},  // a comment with >>> in it
           4 >> 2, 0, 0>>>(
            out, 9.9F + sizeof "<<<" * 0 > 1 ? 9 : 0);
    EXPECT(fetch(out) == 9);
    store<<<1, 1>>>(NULL);
    store<<<1, 1>>>(0, 1);
    if (!out) store<<<1, 1>>>(out, 1); else ::outer::inner<<<1, 1>>>(out);
    EXPECT(fetch(out) == 11);
    partly<(3 > 2) + 4><<<1, 1>>>(out);
    EXPECT(fetch(out) == 5);
    nested<Box<Box<short>>><<<1, max<int>(1, 0)>>>(out);
    EXPECT(fetch(out) == 2);
    deduced<<<1, 1>>>(out + 1, out, NULL);
    EXPECT(fetch(out + 1) == 2);
    declared_first<<<1, 1>>>(out);
    EXPECT(fetch(out) == 13);
    overloaded<<<1, 1>>>((float *)out);
    EXPECT(fetch((float *)out) == 2);
    double *real = zeroed_on_device<double>(1);
    convert<<<1, 1>>>(real, 3, 0);
    EXPECT(fetch(real) == 3);
}
extern "C" __global__ void declared_first(int *out) { *out = 13; }

typedef void (*Store)(int *, int);
static Store pick(int *calls) { ++*calls; return store; }
template <class Kernel> void launch_with(Kernel kernel, int *out) { kernel<<<1, 1>>>(out, 4); }
struct Launcher {
    Store kernel;
    int *out;
    void operator()(int value) const { this->kernel<<<1, 1>>>(out, value); }
};

CASE(launch_through_pointers) {
    int *out = zeroed_on_device<int>(1), calls = 0;
    Launcher table[] = {{nullptr, nullptr}, {store, out}};
    table[1].kernel<<<1, 1>>>(out, 1);
    EXPECT(fetch(out) == 1);
    if (out) (*table[1].kernel)<<<1, 1>>>(out, 2);
    EXPECT(fetch(out) == 2);
    pick(&calls)<<<4, 8>>>(out, ++table[1].out - out + 2);
    EXPECT(fetch(out) == 3 && calls == 1 && table[1].out == out + 1);
    launch_with(store, out);
    EXPECT(fetch(out) == 4);
    Launcher{store, out}(5);
    EXPECT(fetch(out) == 5);
}

CASE(headers_and_macros) {
    int *values = counting<int>(100);
    LAUNCH(square_all, 100, values, 100);
    EXPECT(fetch(values + 99) == square(99));
}

struct Matrix {
    int width;
    char tag;
    int *elements;
    __host__ __device__ Matrix(int width, int *elements) : width{width}, tag('m'), elements{elements} { assert(width > 0); }
    __device__ __forceinline__ int &operator()(int row, int column) const { return elements[row * width + column]; }
};
__global__ void change_own_copy(Matrix matrix, int3 offset) {
    matrix.elements += threadIdx.x;
    matrix(1, 0) = offset.z;
}
CASE(structs_by_value) {
    int *values = counting<int>(16);
    change_own_copy<<<1, 8>>>(Matrix(8, values), {1, 2, 3});
    EXPECT(fetch(values + 15) == 3 && values[7] == 7);
}

__global__ void by_reference(int &value, const Matrix &matrix) { value += matrix.width; }
int cpu_count = 2, cpu_seconds = 1;  // the runtime has these names too
[[maybe_unused]] __device__ int with_attribute = 3;
__global__ void old_habits(int *out) { register int i = with_attribute; *out += i; }
CASE(references_and_old_habits) {
    int *value = counting<int>(1);
    Matrix *matrix = (Matrix *)counting<char>(sizeof(Matrix));
    matrix->width = cpu_count;
    by_reference<<<1, 1>>>(*value, *matrix);
    old_habits<<<dim3{cpu_seconds}, 1>>>(value);
    EXPECT(fetch(value) == 5);
}

__shared__ int at_file_scope[32];
extern __shared__ char dynamic_at_file_scope[];
template <class First, class Second> struct Pair { First first; Second second; };
template <class T> __device__ T *dynamic_as() { extern __shared__ __align__(16) unsigned char bytes[]; return (T *)bytes; }
__device__ int through_own_tile(int value) {
    static __shared__ int tile[32];
    tile[threadIdx.x] = value;
    __syncthreads();
    return tile[31 - threadIdx.x];
}
template <int N> __global__ void __launch_bounds__(N, 1) shared_forms(int *out) {
    __shared__ int first[N], second[2][N], *pointer;
    __shared__ struct { int x[N]; } record;
    __shared__ union Either { int whole[N]; float real[N]; } either;
    alignas(16) __shared__ Pair<int, char> pairs[N];
    __device__ __shared__ unsigned long long wide;
    const int t = threadIdx.x;
    first[t] = second[1][t] = record.x[t] = either.whole[t] = pairs[t].first = at_file_scope[t] = dynamic_as<int>()[t] = t;
    if (t == 0) pointer = first, wide = 1;
    __syncthreads();
    auto from_tile = [=](int i) { return second[1][i]; };
    const int u = N - 1 - t;
    Pair<int, char> pair = pairs[u];
    out[t] = pointer[u] + from_tile(u) + record.x[u] + either.whole[u] + pair.first + at_file_scope[u] + ((int *)dynamic_at_file_scope)[u] + through_own_tile(t) + wide;
}
CASE(shared_declarations) {
    int *out = zeroed_on_device<int>(32);
    shared_forms<32><<<1, 32, 128>>>(out);
    EXPECT(fetch(out + 1) == 8 * 30 + 1);
}

namespace tables {
__constant__ float scale = 2, offsets[2] = {1, 3};
__device__ __constant__ const int primes[] = {2, 3, 5};
}
__device__ __managed__ int managed_total;
static __device__ int *device_pointer;
__device__ int twice(int x) { return 2 * x; }
__device__ int (*operation)(int) = twice;
constexpr int LIMIT = 4;
const double RATIO = 0.5;
__global__ void use_variables() {
    static int launches;
    static const int table[] = {10, 20};
    using namespace tables;
    launches++;
    *device_pointer = launches + table[launches % 2];
    managed_total += operation(primes[launches]) + (int)(scale * offsets[1] * RATIO) + min(LIMIT, 9);
}
CASE(variables) {
    int *out = zeroed_on_device<int>(1);
    cudaMemcpyToSymbol(device_pointer, &out, sizeof out);
    managed_total = 100;
    use_variables<<<1, 1>>>();
    use_variables<<<1, 1>>>();
    EXPECT(fetch(out) == 12 && managed_total == 100 + 13 + 17);
}

__device__ int count_odd(int2 state);
static __device__ int count_even(const int2 state) { return state.x ? count_odd({state.x - 1, state.y}) : state.y; }
__device__ int count_odd(int2 state) { return count_even({state.x, state.y + 1}); }
template <class T> inline __host__ __device__ T power(T x, int n) { return n ? x * power(x, n - 1) : 1; }
struct Scaler { __device__ __forceinline__ int operator()(int2 pair) const { return pair.x * pair.y; } };
template <class T> __device__ int length(T state);
template <> __device__ int length<int2>(int2 state) { return state.x ? 1 + length<int2>({state.x - 1, 0}) : 0; }
__global__ void recurse(int *out) { *out = Scaler()({count_even({length<int2>({3, 0}), 0}), power(2, 3)}); }
CASE(recursion_with_structs) {
    int *out = zeroed_on_device<int>(1);
    recurse<<<1, 1>>>(out);
    EXPECT(fetch(out) == 24);
}

template <class T> __inline__ __device__ T same(T x) { return x; }
static inline Box<int> __device__ boxed(int2 pair) { return {pair.x}; }
Box<int> __device__ box_in_memory = {2};
int *__device__ second_of(Box<int *> box) { return box.value + 1; }
__global__ void keywords_late(int *out) {
    int *__shared__ pointer;
    pointer = second_of({out});
    *pointer = same(boxed({3, 0}).value) + box_in_memory.value;
}
CASE(keywords_in_any_order) {
    int *out = zeroed_on_device<int>(2);
    keywords_late<<<1, 1>>>(out);
    EXPECT(fetch(out + 1) == 5);
}

__host__ __device__ constexpr int triangle(int n) { int sum = 0; while (n > 0) sum += n--; return sum; }
__global__ void loop_forms(int *out) {
    static_assert(triangle(3) == 6, "");
    int sum = 0, left = 3, values[] = {1, 2};
    for (int value : values) sum += value;
    for (;;) if (++sum > 4) break;
    for (int i = 0, j = 4; i++, i <= j; ) sum++;
    while (int step = left--) sum += step;
    do sum++; while (sum < 17);
    do { if (sum == 18) break; sum++; } while (true);
    if (sum) while (out + sum < out + 20) sum++; else sum = 0;
    *out = sum;
}
CASE(loops) {
    int *out = zeroed_on_device<int>(1);
    loop_forms<<<1, 1>>>(out);
    EXPECT(fetch(out) == 20);
}

template <class Function> __global__ void apply(int *values, Function function) { values[threadIdx.x] = function(values[threadIdx.x]); }
__device__ __noinline__ int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
CASE(host_library_and_lambdas) {
    vector<int> host(8, 3);
    auto owner = make_shared<string>(R"(a raw string with k<<<1, 1>>>() and "__shared__
# 1 "on two lines")");
    int *device = zeroed_on_device<int>(8), step = 1'000;
    cudaMemcpy(device, host.data(), 32, cudaMemcpyHostToDevice);
    apply<<<1, 8>>>(device, [=] __device__(int x) { return factorial(x) + step; });
    cudaMemcpy(host.data(), device, 32, cudaMemcpyDeviceToHost);
    dim3 blockDim(4), gridDim(2);
    cout << (blockDim.x * gridDim.x << 1) << '"' << endl;
    EXPECT(count(host.begin(), host.end(), 1006) == 8 && owner->size() == 66);
}

// Nearly the 512 KB that a thread may have. A GPU would set that aside for every thread that it can hold.
#ifdef CUDA_ON_CPU
enum { LOCALS = 125000 };
#else
enum { LOCALS = 250 };
#endif
__global__ void big_locals(int *out) {
    int values[LOCALS];
#pragma unroll 4
    for (int i = 0; i < LOCALS; i++) values[i] = i + threadIdx.x;
    __syncthreads();
    int *scratch = (int *)malloc(2 * sizeof(int));
    memcpy(scratch, values + LOCALS - 2, 2 * sizeof(int));
    out[threadIdx.x] = scratch[1];
    free(scratch);
}
CASE(large_locals_and_device_heap) {
    int *out = zeroed_on_device<int>(4);
    big_locals<<<1, 4>>>(out);
    EXPECT(fetch(out + 3) == LOCALS + 2);
}

#ifdef __CUDA_ARCH__
#define SIDE 40
#else
#define SIDE 2
#endif
__host__ __device__ int side() { return SIDE; }
template <class T> __host__ __device__ T place() {
#ifdef __CUDA_ARCH__
    return threadIdx.x + 100;
#else
    return atoi("200");
#endif
}
__host__ __device__ int count_calls() { static int calls; return ++calls; }
__global__ void both_sides(int *out, int from_host) { *out = side() + place<int>() + count_calls() + from_host; }
CASE(each_side_has_its_own_code) {
    int *out = zeroed_on_device<int>(1);
    count_calls();
    both_sides<<<1, 1>>>(out, side() + place<int>() + count_calls());
    EXPECT(fetch(out) == 141 + 204);
}

constexpr int FORTY = 40;
__device__ int in_brackets(FORTY);
extern __shared__ int declared_twice[];
extern __shared__ int declared_twice[];
struct Pool {
    int kept;
    __device__ void free(int value) { kept = value + clock() + printf(); }
    __device__ int clock() { return 1; }
    __device__ int printf() { return 0; }
};
template <bool SMALL> __global__ void names_in_scope(int *out, float, int (*)[2]) {
    __shared__ int shared;
    int first,second,*third = &second;
    first = declared_twice[0] = shared = in_brackets;
    decltype(shared) copy = first;
    copy++;
    Pool pool;
    pool.free(shared);
    for (int i, j = 0; j < 1; j++) i = pool.kept, *third = i;
    while (bool more{second < 42}) second += more;
    *out = second + SMALL;
}
CASE(names_mean_what_is_in_scope) {
    int *out = zeroed_on_device<int>(1);
    constexpr int N = 3;
    names_in_scope<N <= 4><<<1, 1, 4>>>(out, 0, 0);
    EXPECT(fetch(out) == 43);
    names_in_scope<4 < N><<<N < 4, 1, 4>>>(out, {}, {});
    EXPECT(fetch(out) == 42);
}

struct Owner {
    int *memory = zeroed_on_device<int>(1), *copies;
    explicit Owner(int *copies) : copies(copies) {}
    Owner(const Owner &other) : memory(other.memory), copies(other.copies) { ++*copies; }
    ~Owner() { --*copies; }
};
template <class... Numbers> __global__ void add_all(Owner owner, Numbers... numbers) { *owner.memory = (numbers + ...); }
struct Polynomial { int degree; };
__device__ Polynomial operator*(Polynomial p, Polynomial q) { return q.degree ? Polynomial{p.degree + 1} * Polynomial{q.degree - 1} : p; }
CASE(arguments_with_destructors_and_packs) {
    int copies = 1, *out;
    {
        Owner owner(&copies);
        add_all<<<2, 2>>>(owner, 1, 2.0, 'a');
        EXPECT(fetch(out = owner.memory) == 100 && copies == 1);
    }
    apply<<<1, 1>>>(out, [] __device__(int x) mutable -> int { return (Polynomial{x} * Polynomial{2}).degree; });
    apply<<<1, 1>>>(out, [] __device__(int x) { return -x; });
    EXPECT(fetch(out) == -102);
}

__global__ void multiply_and_add(float *out, float x) { out[0] = __fadd_rn(__fmul_rn(x, x), -1), out[1] = __powf(-x, 2); }
CASE(intrinsics_keep_their_rounding) {
    float *out = zeroed_on_device<float>(2), x = 1 + 0x1p-12F;
    multiply_and_add<<<1, 1>>>(out, x);
    EXPECT(fetch(out) == 0x1p-11F && isnan(fetch(out + 1)));
}

__device__ int first_value = 3;
__global__ void square_with_help(int *out) { *out = through_own_tile(*out); }
__global__ void change_first_value() { first_value++; }
CASE(reset_restores_variables_and_limits) {
    int value;
    size_t heap;
    cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20);
    change_first_value<<<1, 1>>>();
    cudaDeviceReset();
    cudaMemcpyFromSymbol(&value, first_value, sizeof value);
    cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize);
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, square_with_help);
    EXPECT(value == 3 && heap == 8 << 20 && attributes.sharedSizeBytes == 128);
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 600
__global__ void by_architecture(int *out) { *out = 1; }
#else
__global__ void by_architecture(int *) {}
#endif
CASE(architecture_macro) {
    int *out = zeroed_on_device<int>(1);
    by_architecture<<<1, 1>>>(out);
    EXPECT(fetch(out) == 1);
}
