// What generated code and the other headers call in the runtime. Programs do not use these names themselves.
#pragma once
#include <stdbool.h>

#include "api.h"
#include "program.h"
#include "uses.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef __UINT64_TYPE__ cuda_cpu_bits;

// Launches. As under nvcc, <<< >>> sets a configuration aside, and the kernel's stub picks it up.

struct cuda_cpu_configuration {
    dim3 grid, block;
    size_t dynamic_shared;
    cudaStream_t stream;
    const char *site;
    struct cuda_cpu_configuration *outer;
};
void cuda_cpu_configure(struct cuda_cpu_configuration *configuration);
void cuda_cpu_unconfigure(struct cuda_cpu_configuration *configuration);
typedef void cuda_cpu_thread(const void *kernel, void *arguments);
void cuda_cpu_launch(cuda_cpu_thread *run_thread, const void *arguments, size_t size);
enum cuda_cpu_argument { CUDA_CPU_DATA_POINTER, CUDA_CPU_FUNCTION_POINTER, CUDA_CPU_MAY_HOLD_POINTERS };
void cuda_cpu_pass_pointers(void *argument, size_t size, enum cuda_cpu_argument kind);
void cuda_cpu_host_code_reached(void) __attribute__((noreturn));

// Shared memory. Each core keeps that of the block which it runs in one stretch of addresses.

void *cuda_cpu_static_shared(size_t size, const char *name);
void *cuda_cpu_dynamic_shared(void);
enum { CUDA_CPU_SHARED_ADDRESSES = 1 << 28 };
extern __thread char *cuda_cpu_shared_memory;
static inline bool cuda_cpu_is_shared(const volatile void *address) {
    return (size_t)address - (size_t)cuda_cpu_shared_memory < CUDA_CPU_SHARED_ADDRESSES;
}

// Threads that wait for each other

enum cuda_cpu_warp_function {
    CUDA_CPU_SHUFFLE,
    CUDA_CPU_SHUFFLE_UP,
    CUDA_CPU_SHUFFLE_DOWN,
    CUDA_CPU_SHUFFLE_XOR,
    CUDA_CPU_BALLOT,
    CUDA_CPU_MATCH_ANY,
    CUDA_CPU_MATCH_ALL,
    CUDA_CPU_REDUCE_ADD,
    CUDA_CPU_REDUCE_MIN,
    CUDA_CPU_REDUCE_MAX,
    CUDA_CPU_REDUCE_AND,
    CUDA_CPU_REDUCE_OR,
    CUDA_CPU_REDUCE_XOR,
    CUDA_CPU_SYNCWARP,
    CUDA_CPU_MATRIX_ACCESS,
    CUDA_CPU_MATRIX_PRODUCT
};
cuda_cpu_bits cuda_cpu_warp(enum cuda_cpu_warp_function function, unsigned mask, cuda_cpu_bits value, unsigned operand,
                            int width);
void cuda_cpu_syncwarp(unsigned mask);
unsigned cuda_cpu_active_mask(void);
int cuda_cpu_barrier(int vote);  // returns how many threads voted
void cuda_cpu_poll(void);        // this thread looked at memory that only another thread can change
void cuda_cpu_fence(bool whole_device);

// The C library, as device code sees it. ../../join sends its calls here.

int cuda_cpu_printf(const char *format, ...);
void cuda_cpu_assert_fail(const char *condition, const char *file, unsigned line, const char *function)
    __attribute__((noreturn));
void cuda_cpu_trap(void) __attribute__((noreturn));
void *cuda_cpu_malloc(size_t size);
void cuda_cpu_free(void *pointer);
long cuda_cpu_clock(void);

// Half precision and tensor cores

float cuda_cpu_half_to_float(unsigned short bits);
enum cuda_cpu_format { CUDA_CPU_HALF = 10, CUDA_CPU_BFLOAT16 = 7 };  // the bits of its fraction
unsigned short cuda_cpu_half_from_double(double value, enum cuda_cpu_format format, int rounding);  // as in <fenv.h>
double cuda_cpu_sticky_sum(double x, double y);  // odd if it is inexact, so that a second rounding sees no false tie

void cuda_cpu_matrix_load(void *elements, const void *memory, unsigned stride, size_t element_size, bool column_major);
void cuda_cpu_matrix_store(void *memory, const float *elements, unsigned stride, bool column_major);
void cuda_cpu_matrix_product(float *d, const void *a, const void *b, const float *c);

// Textures and surfaces

enum cuda_cpu_lookup { CUDA_CPU_BY_INDEX, CUDA_CPU_IN_1D, CUDA_CPU_IN_2D, CUDA_CPU_IN_3D, CUDA_CPU_ON_CUBE };
// `index` is an element's, or else a layer's.
void cuda_cpu_sample(void *four_words, cudaTextureObject_t texture, enum cuda_cpu_lookup lookup, int index,
                     bool as_floats, float x, float y, float z);
// Null beyond the edge.
void *cuda_cpu_surface_address(cudaSurfaceObject_t surface, int x_bytes, int y, int z, size_t size,
                               enum cudaSurfaceBoundaryMode mode);

// Thrust's algorithms run on the host's thread, which plays the device between these two calls. They nest.

void cuda_cpu_begin_algorithm(void);
void cuda_cpu_end_algorithm(void);

// Atomics

enum cuda_cpu_atomic_function {
    CUDA_CPU_ACCUMULATE,  // atomicAdd, Sub, Inc, Dec and Xor: each call counts
    CUDA_CPU_SETTLE,      // atomicMin, Max, And and Or: a second call with the same value changes nothing
    CUDA_CPU_EXCHANGE,
    CUDA_CPU_COMPARE_AND_SWAP
};
struct cuda_cpu_atomic_kind {
    enum cuda_cpu_atomic_function function;
    unsigned char size;
    bool is_real;
};
typedef cuda_cpu_bits cuda_cpu_update(cuda_cpu_bits old, cuda_cpu_bits value, cuda_cpu_bits expected);
// In code that can be traced, an atomic is one call, as it is one instruction on a GPU. It returns the old value.
cuda_cpu_bits cuda_cpu_traced_atomic(void *address, cuda_cpu_bits value, cuda_cpu_bits expected,
                                     cuda_cpu_update *update, struct cuda_cpu_atomic_kind kind);

// The rest is called only in a checking build, where one thread runs at a time. Each call becomes an event.

void cuda_cpu_kernel_ends(void);  // at its closing brace, not at a `return`
bool cuda_cpu_loop(bool goes_on);

cuda_cpu_bits cuda_cpu_atomic_load(const void *address, size_t size, enum cuda_cpu_atomic_function function);
void cuda_cpu_atomic_store(void *address, size_t size, cuda_cpu_bits bits, bool one_block);

void cuda_cpu_begin_use(unsigned use);
bool cuda_cpu_end_use(bool result);  // returns that

// A variable on the stack, or a host array. `margin` bytes on each side of it belong to nothing else.
struct cuda_cpu_local {
    char *address;
    size_t size, margin;
    const char *name;
    bool unset;
};
void cuda_cpu_local_begins(const volatile void *address, size_t size, size_t margin, const char *name, bool unset);
void cuda_cpu_local_ends(const volatile void *address);

void cuda_cpu_dynamic_name(const volatile void *element, const char *name);  // by which it is about to be used

struct cuda_cpu_print_argument {
    enum { CUDA_CPU_INTEGER, CUDA_CPU_REAL, CUDA_CPU_POINTER, CUDA_CPU_STRUCT } type;
    size_t size;
    const void *pointer;
};
void cuda_cpu_printing(const char *format, const struct cuda_cpu_print_argument *arguments, size_t count);
enum cuda_cpu_element { CUDA_CPU_BYTES, CUDA_CPU_INTEGERS, CUDA_CPU_REALS };
void cuda_cpu_filling(double value, bool is_real, enum cuda_cpu_element element);  // by cudaMemset

#ifdef __cplusplus
}
#endif
