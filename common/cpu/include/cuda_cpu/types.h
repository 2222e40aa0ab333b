// Questions about types. <type_traits> has most of these, but would cost every program its time to compile.
#pragma once

namespace cuda_cpu {

template <bool condition>
struct only_if {};
template <>
struct only_if<true> {
    using type = int;
};

template <class X, class Y>
constexpr bool same = false;
template <class X>
constexpr bool same<X, X> = true;

template <class T>
constexpr bool is_real = same<T, float> || same<T, double> || same<T, long double>;

template <class T>
constexpr bool is_pointer = false;
template <class T>
constexpr bool is_pointer<T *> = true;
template <class T>
constexpr bool is_pointer<T *const> = true;

template <class T>
constexpr bool is_function_pointer = false;
template <class Result, class... Parameters>
constexpr bool is_function_pointer<Result (*)(Parameters...)> = true;

// Whether one instruction loads it. The vector and half types add themselves.
template <class T>
constexpr bool loads_at_once = !__is_class(T) && !__is_union(T) && !is_pointer<T>;

}  // namespace cuda_cpu
