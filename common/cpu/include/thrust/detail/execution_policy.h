// Tells the runtime when an algorithm for the device begins and ends, so that it waits for kernels and may use their
// memory.
//
// Every algorithm, and every use of a device vector's element, hands its policy on through derived_cast. A temporary
// that is made there lives until the algorithm has returned.
#pragma once
#include_next <thrust/detail/execution_policy.h>

THRUST_NAMESPACE_BEGIN
namespace system::omp::detail {
template <class Derived>
struct execution_policy;
}

namespace detail {
struct on_host_alone {};
struct in_place_of_device {
    in_place_of_device() { cuda_cpu_begin_algorithm(); }
    ~in_place_of_device() { cuda_cpu_end_algorithm(); }
};

template <class Policy>
using place_for = std::conditional_t<std::is_base_of_v<system::omp::detail::execution_policy<Policy>, Policy>,
                                     in_place_of_device, on_host_alone>;

template <class Policy>
constexpr Policy &announced(Policy &policy, const place_for<std::remove_const_t<Policy>> & = {}) {
    return policy;
}
}  // namespace detail
THRUST_NAMESPACE_END

#define derived_cast(...) announced(THRUST_NS_QUALIFIER::detail::derived_cast(__VA_ARGS__))
