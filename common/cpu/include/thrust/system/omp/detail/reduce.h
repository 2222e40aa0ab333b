// A GPU adds in a tree. One long loop would lose far more of a float's digits, so this halves the range too.
#pragma once
#include <thrust/detail/raw_reference_cast.h>
#include <thrust/system/cpp/detail/reduce.h>
#include <thrust/system/omp/detail/execution_policy.h>

THRUST_NAMESPACE_BEGIN
namespace system::omp::detail {
template <class Derived, class Iterator, class T, class Combine>
T reduce(execution_policy<Derived> &policy, Iterator first, Iterator last, T start, Combine combine) {
    if (last - first <= 64) return system::detail::sequential::reduce(policy, first, last, start, combine);
    Iterator middle = first + (last - first) / 2;
    T left = detail::reduce(policy, first, middle, start, combine);
    T right = detail::reduce(policy, middle + 1, last, T(THRUST_NS_QUALIFIER::raw_reference_cast(*middle)), combine);
    return combine(left, right);
}
}  // namespace system::omp::detail
THRUST_NAMESPACE_END
