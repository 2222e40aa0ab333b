// cudaCreateChannelDesc<T>(): how an array stores a number or a vector of them.
#pragma once
#include "vectors.h"

namespace cuda_cpu {
template <class T, bool = std::is_arithmetic_v<T>>
struct Channel {
    typedef T type;
};
template <class T>
struct Channel<T, false> {
    typedef decltype(T::x) type;
};

template <class T>
constexpr cudaChannelFormatKind kind_of = std::is_floating_point_v<T> ? cudaChannelFormatKindFloat
                                          : std::is_signed_v<T>       ? cudaChannelFormatKindSigned
                                                                      : cudaChannelFormatKindUnsigned;
}  // namespace cuda_cpu

template <class T>
inline cudaChannelFormatDesc cudaCreateChannelDesc() {
    typedef typename cuda_cpu::Channel<T>::type Channel;
    constexpr int bits = 8 * sizeof(Channel),
                  count = sizeof(T) / sizeof(Channel);  // NOLINT(bugprone-sizeof-expression)
    return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0, cuda_cpu::kind_of<Channel>};
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf() { return {16, 0, 0, 0, cudaChannelFormatKindFloat}; }
