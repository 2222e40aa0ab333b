// What ../../frontend turns launches, kernels and __shared__ variables into.
#pragma once
#include "hooks.h"
#include "threads.h"

extern "C" char cuda_cpu_hint_wide, cuda_cpu_hint_restrict;  // only the outline mentions them

namespace cuda_cpu {

// kernel<<<grid, block>>>(x) becomes (Configuration(grid, block), kernel(x)).
struct Configuration : cuda_cpu_configuration {
    CUDA_CPU_INLINE Configuration(dim3 grid, dim3 block = 1, size_t dynamic_shared = 0, cudaStream_t stream = 0)
        : cuda_cpu_configuration{grid, block, dynamic_shared, stream, nullptr, nullptr} {
        cuda_cpu_configure(this);
    }
    CUDA_CPU_INLINE ~Configuration() { cuda_cpu_unconfigure(this); }
};

// A GPU copies an argument's bytes, and runs no constructor or destructor. C++ passes a type that has one by its
// address, so the kernel is called as if it took that.
template <class T>
constexpr bool passed_by_address =
    !std::is_reference_v<T> && (!std::is_trivially_destructible_v<T> ||
                                std::is_copy_constructible_v<T> != std::is_trivially_copy_constructible_v<T> ||
                                !std::is_trivially_move_constructible_v<T>);

template <class T>
struct Bytes {
    alignas(T) char bytes[sizeof(T)];
    CUDA_CPU_INLINE explicit Bytes(const T &value) {
        __builtin_memcpy(bytes, (const void *)__builtin_addressof(value), sizeof bytes);
        if (std::is_pointer_v<T>) {
            cuda_cpu_pass_pointers(
                bytes, sizeof bytes,
                std::is_function_v<std::remove_pointer_t<T>> ? CUDA_CPU_FUNCTION_POINTER : CUDA_CPU_DATA_POINTER);
        } else if (std::is_class_v<T> && alignof(T) >= alignof(void *)) {
            cuda_cpu_pass_pointers(bytes, sizeof bytes, CUDA_CPU_MAY_HOLD_POINTERS);
        }
    }
};

template <class T, bool = passed_by_address<T>>
struct Argument : Bytes<T> {
    using Bytes<T>::Bytes;
    using Passed = T;
    CUDA_CPU_INLINE T &&pass() { return static_cast<T &&>(*(T *)this->bytes); }
};
template <class T>
struct Argument<T, true> : Bytes<T> {
    using Bytes<T>::Bytes;
    using Passed = void *;
    CUDA_CPU_INLINE void *pass() { return this->bytes; }
};
template <class T>
struct Argument<T &, false> : Argument<T *> {
    CUDA_CPU_INLINE explicit Argument(T &object) : Argument<T *>(__builtin_addressof(object)) {}
};

template <class... Arguments>
CUDA_CPU_INLINE void submit(Arguments... arguments) {
    // Each thread gets copies of its own.
    auto thread = [=](const void *kernel) CUDA_CPU_NO_ACCESSES {
        ((void (*)(typename Arguments::Passed...))kernel)(Arguments(arguments).pass()...);
    };
    auto run_thread = [](const void *kernel, void *copy)
                          CUDA_CPU_NO_ACCESSES { (*static_cast<decltype(thread) *>(copy))(kernel); };
    cuda_cpu_launch(run_thread, &thread, sizeof thread);
}

template <class... Parameters, size_t... i>
CUDA_CPU_INLINE void call_stub(const void *stub, [[maybe_unused]] void **values, std::index_sequence<i...>) {
    ((void (*)(typename Argument<Parameters>::Passed...))stub)(
        Argument<Parameters>(*(std::remove_reference_t<Parameters> *)values[i]).pass()...);
}

// cudaLaunchKernel has only pointers to the arguments, and does not know their types.
template <class... Parameters>
void unpack(const void *stub, void **values) {
    call_stub<Parameters...>(stub, values, std::index_sequence_for<Parameters...>());
}

// On the host, a kernel's body is replaced by a call of this.
template <class... Parameters>
CUDA_CPU_INLINE void launch(Parameters &...values) {
    cuda_cpu::submit(Argument<Parameters>(values)...);
    // ../../join looks for this mention. It also keeps the launch from being a tail call: the runtime knows the kernel
    // by the address that the call returns to.
    asm volatile("" : : "r"(&unpack<Parameters...>));
}

// On the host, other functions begin with this.
CUDA_CPU_UNWATCHED void on_host() {
    if (__builtin_expect(blockDim.x != 0, 0)) cuda_cpu_host_code_reached();
}

template <class... Parameters>
constexpr size_t argument_bytes() {
    const size_t sizes[] = {0, sizeof(Argument<Parameters>)...}, alignments[] = {1, alignof(Argument<Parameters>)...};
    size_t bytes = 0;
    for (size_t i = 0; i <= sizeof...(Parameters); i++)
        bytes = (bytes + alignments[i] - 1) / alignments[i] * alignments[i] + sizes[i];
    return bytes;
}

// Makes the function that calls it refer to a variable, in the outline.
inline void mention(const volatile void *) {}

template <int line, int count, class Lambda>
struct Tagged : Lambda {};
template <int line, int count, class Lambda>
CUDA_CPU_INLINE Tagged<line, count, Lambda> tag(Lambda lambda) {
    return {lambda};
}

constexpr int first(int value, int = 0, int = 0) { return value; }

// Whether the generation that is played takes these __launch_bounds__. A third one is about clusters.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 900
constexpr bool takes_bounds(int, int = 0) { return true; }
constexpr bool takes_bounds(int, int, int) { return false; }
#else
constexpr bool takes_bounds(int, int = 0, int = 0) { return true; }
#endif

}  // namespace cuda_cpu
