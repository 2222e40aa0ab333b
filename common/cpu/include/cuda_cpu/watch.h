// What ../../frontend adds to a checking build, to tell the runtime what the compiler's own reports leave out.
#pragma once
#include "hooks.h"

#ifdef CUDA_ON_CPU_CHECK
namespace cuda_cpu {

// Announces a variable for as long as it is in scope.
struct Watch {
    const volatile void *address;
    CUDA_CPU_UNWATCHED Watch(const volatile void *address, size_t size, const char *name, size_t margin = 0,
                             bool unset = false)
        : address(address) {
        cuda_cpu_local_begins(address, size, margin, name, unset);
    }
    CUDA_CPU_UNWATCHED ~Watch() { cuda_cpu_local_ends(address); }
};

// A thread's variable, moved to where an overrun meets no other. One that is large, or may know its own address, stays.
template <class T, bool unset,
          bool moves = (unset ? std::is_trivially_default_constructible_v<T>
                              : std::is_trivial_v<T>)&&std::is_trivially_destructible_v<T> &&
                       sizeof(T) <= 4096>
struct Local {
    enum { MARGIN = 128 };
    alignas(T) alignas(16) char room[MARGIN + sizeof(T) + MARGIN];
    Watch watch;
    CUDA_CPU_UNWATCHED Local(T &declared, const char *name)
        : watch(room + MARGIN, sizeof(T), name, MARGIN, unset && !std::is_empty_v<T>) {
        if (!unset) __builtin_memcpy(room + MARGIN, (const void *)__builtin_addressof(declared), sizeof(T));
    }
    CUDA_CPU_UNWATCHED T &variable() { return *(T *)(room + MARGIN); }
};
template <class T, bool unset>
struct Local<T, unset, false> {
    Watch watch;
    CUDA_CPU_UNWATCHED Local(T &declared, const char *name)
        : watch(__builtin_addressof(declared), sizeof(T), name, 0,
                unset && std::is_trivially_default_constructible_v<T> && !std::is_empty_v<T>) {}
    CUDA_CPU_UNWATCHED T &variable() { return *(T *)watch.address; }
};

// A variable that may have a constructor. That runs once the room is watched, so what it leaves unset is known.
template <class T>
struct Built {
    typedef T Type;
    static T declared;  // for decltype
    enum { MARGIN = 128 };
    alignas(T) alignas(16) char room[MARGIN + sizeof(T) + MARGIN];
    Watch watch;
    CUDA_CPU_UNWATCHED Built(const char *name) : watch(room + MARGIN, sizeof(T), name, MARGIN, !std::is_empty_v<T>) {}
    CUDA_CPU_UNWATCHED ~Built() {
        typedef std::remove_all_extents_t<T> Element;
        if constexpr (std::is_destructible_v<Element> && !std::is_trivially_destructible_v<Element>) {
            for (size_t i = sizeof(T); i > 0; i -= sizeof(Element)) ((Element *)(room + MARGIN + i) - 1)->~Element();
        }
    }
    CUDA_CPU_UNWATCHED T &variable() { return *(T *)(room + MARGIN); }
};

template <class T>
CUDA_CPU_INLINE T &named(T &element, const char *name) {
    cuda_cpu_dynamic_name(__builtin_addressof(element), name);
    return element;
}

// gcc does not report the load in f(array[i]) when f takes a struct by value. It reports this one.
template <class T, std::enable_if_t<
                       (std::is_class_v<T> || std::is_union_v<T>)&&std::is_trivially_constructible_v<T, T &>, int> = 0>
CUDA_CPU_INLINE T loaded(T &value) {
    return value;
}
template <class T>
CUDA_CPU_INLINE T &&loaded(T &&value) {
    return static_cast<T &&>(value);
}

template <class T>
CUDA_CPU_UNWATCHED cuda_cpu_print_argument describe(const T &) {
    using Argument = cuda_cpu_print_argument;
    if (std::is_class_v<T> || std::is_union_v<T>) return {Argument::CUDA_CPU_STRUCT, sizeof(T), nullptr};
    return {std::is_floating_point_v<T> ? Argument::CUDA_CPU_REAL : Argument::CUDA_CPU_INTEGER, sizeof(T), nullptr};
}
template <class T>
CUDA_CPU_UNWATCHED cuda_cpu_print_argument describe(T *pointer) {
    return {cuda_cpu_print_argument::CUDA_CPU_POINTER, sizeof pointer, (const void *)pointer};
}

template <class... Types>
CUDA_CPU_INLINE int checked_printf(const char *format, Types... values) {
    const cuda_cpu_print_argument arguments[] = {cuda_cpu::describe(values)..., {}};
    cuda_cpu_printing(format, arguments, sizeof...(Types));
    return __builtin_printf(format, values..., 0);
}

template <class T>
constexpr cuda_cpu_element element_of(const T *) {
    if (std::is_floating_point_v<T>) return CUDA_CPU_REALS;
    return std::is_integral_v<T> && sizeof(T) > 1 ? CUDA_CPU_INTEGERS : CUDA_CPU_BYTES;
}
constexpr cuda_cpu_element element_of(const void *) { return CUDA_CPU_BYTES; }

}  // namespace cuda_cpu

// These see the value before it is cut down to a byte.
template <class T, class Value>
CUDA_CPU_INLINE cudaError_t cudaMemset(T *to, Value value, size_t size) {
    cuda_cpu_filling(value, std::is_floating_point_v<Value>, cuda_cpu::element_of(to));
    return cudaMemset((void *)to, (int)value, size);
}
template <class T, class Value>
CUDA_CPU_INLINE cudaError_t cudaMemsetAsync(T *to, Value value, size_t size, cudaStream_t stream = 0) {
    cuda_cpu_filling(value, std::is_floating_point_v<Value>, cuda_cpu::element_of(to));
    return cudaMemsetAsync((void *)to, (int)value, size, stream);
}
template <class T, class Value>
CUDA_CPU_INLINE cudaError_t cudaMemset2D(T *to, size_t pitch, Value value, size_t width, size_t height) {
    cuda_cpu_filling(value, std::is_floating_point_v<Value>, cuda_cpu::element_of(to));
    return cudaMemset2D((void *)to, pitch, (int)value, width, height);
}
#endif
