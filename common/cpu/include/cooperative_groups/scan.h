// cooperative_groups' prefix sums, over a tile or the active lanes.
#pragma once
#include "reduce.h"

namespace cooperative_groups {

template <class Group, class T, class Operator = plus<T>>
CUDA_CPU_INLINE T inclusive_scan(const Group &group, T value, Operator combine = {}) {
    for (unsigned distance = 1; distance < group.size(); distance *= 2) {
        T earlier = group.shfl_up(value, distance);
        if (group.thread_rank() >= distance) value = combine(value, earlier);
    }
    return value;
}

template <class Group, class T, class Operator = plus<T>>
CUDA_CPU_INLINE T exclusive_scan(const Group &group, T value, Operator combine = {}) {
    T earlier = group.shfl_up(inclusive_scan(group, value, combine), 1);
    return group.thread_rank() ? earlier : T{};
}

}  // namespace cooperative_groups
