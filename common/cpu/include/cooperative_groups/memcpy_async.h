// A group copies to shared memory together. The copy is done at once here, and wait is the barrier that makes it seen.
#pragma once
#include "../cooperative_groups.h"

namespace cooperative_groups {

template <class Group, class T>
CUDA_CPU_INLINE void memcpy_async(const Group &group, T *to, const T *from, size_t bytes) {
    typedef std::conditional_t<std::is_void_v<T>, char, T> Piece;
    for (size_t i = group.thread_rank(); i < bytes / sizeof(Piece); i += group.size())
        ((Piece *)to)[i] = ((const Piece *)from)[i];
}

template <class Group>
CUDA_CPU_INLINE void wait(const Group &group) {
    group.sync();
}

}  // namespace cooperative_groups
