// The device's system. Thrust's own OpenMP system may stand in for the host's at any time. Like CUDA's, this one may
// not, so whatever touches the device's memory comes with the device's policy.
#pragma once
#include <thrust/detail/config.h>
#include <thrust/system/cpp/detail/execution_policy.h>
#include <thrust/system/detail/sequential/execution_policy.h>

THRUST_NAMESPACE_BEGIN
namespace system::omp {
namespace detail {
struct tag;

template <class Derived>
struct execution_policy : system::detail::sequential::execution_policy<Derived> {
    using tag_type = tag;
    operator tag() const;
};
template <>
struct execution_policy<tag> : system::detail::sequential::execution_policy<tag> {};
struct tag : execution_policy<tag> {};

template <class Derived>
execution_policy<Derived>::operator tag() const {
    return {};
}

// A copy between the two is the device's work.
template <class Device, class Host>
tag select_system(const execution_policy<Device> &, const cpp::detail::execution_policy<Host> &) {
    return {};
}
template <class Host, class Device>
tag select_system(const cpp::detail::execution_policy<Host> &, const execution_policy<Device> &) {
    return {};
}
}  // namespace detail

using detail::execution_policy;
using detail::tag;
}  // namespace system::omp

namespace omp {
using system::omp::execution_policy;
using system::omp::tag;
}  // namespace omp
THRUST_NAMESPACE_END
