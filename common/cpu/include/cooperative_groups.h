// The basic cooperative groups: the block, tiles of a warp, the active lanes, and ranks in the grid.
#pragma once
#include <assert.h>
#include <stdint.h>
#include <stdio.h>

#include "cuda_runtime.h"

namespace cooperative_groups {

namespace details {
inline unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
inline unsigned rank_in_block() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }
inline unsigned lane() { return rank_in_block() % warpSize; }
inline unsigned tile_mask(unsigned size) { return ~0U >> (warpSize - size) << (lane() & -size); }

// A group's shuffles take a struct of up to 32 bytes, a piece at a time.
template <class T>
CUDA_CPU_INLINE T shuffle(cuda_cpu_warp_function function, unsigned mask, T value, unsigned operand, int width) {
    static_assert(sizeof(T) <= 32, "a shuffle moves at most 32 bytes");
    if constexpr (sizeof(T) <= sizeof(cuda_cpu_bits)) {
        return cuda_cpu::shuffle(function, mask, value, operand, width);
    } else {
        cuda_cpu_bits pieces[(sizeof(T) + sizeof(cuda_cpu_bits) - 1) / sizeof(cuda_cpu_bits)] = {};
        __builtin_memcpy(pieces, &value, sizeof value);
        for (cuda_cpu_bits &piece : pieces) piece = cuda_cpu_warp(function, mask, piece, operand, width);
        __builtin_memcpy((void *)&value, pieces, sizeof value);
        return value;
    }
}
}  // namespace details

// The whole block if the mask is 0, else those lanes of a warp.
class thread_group {
   public:
    explicit thread_group(unsigned mask) : mask(mask) {}
    unsigned size() const { return mask ? __popc(mask) : details::block_size(); }
    unsigned num_threads() const { return size(); }
    unsigned thread_rank() const {
        return mask ? __popc(mask & ((1U << details::lane()) - 1)) : details::rank_in_block();
    }
    CUDA_CPU_INLINE void sync() const { mask ? __syncwarp(mask) : __syncthreads(); }

   protected:
    unsigned mask;
};

class thread_block : public thread_group {
   public:
    thread_block() : thread_group(0) {}
    static dim3 group_index() { return blockIdx; }
    static dim3 thread_index() { return threadIdx; }
    static dim3 group_dim() { return blockDim; }
    static dim3 dim_threads() { return blockDim; }
};

// Lanes of one warp, ranked in order.
class coalesced_group : public thread_group {
   public:
    using thread_group::thread_group;

    template <class T>
    CUDA_CPU_INLINE T shfl(T value, unsigned rank) const {
        return details::shuffle(CUDA_CPU_SHUFFLE, mask, value, lane_of(rank % size()), 32);
    }
    template <class T>
    CUDA_CPU_INLINE T shfl_down(T value, unsigned distance) const {
        return shfl(value, thread_rank() + (distance < size() - thread_rank() ? distance : 0));
    }
    template <class T>
    CUDA_CPU_INLINE T shfl_up(T value, unsigned distance) const {
        return shfl(value, thread_rank() - (distance <= thread_rank() ? distance : 0));
    }
    CUDA_CPU_INLINE int any(int vote) const { return __any_sync(mask, vote); }
    CUDA_CPU_INLINE int all(int vote) const { return __all_sync(mask, vote); }
    CUDA_CPU_INLINE unsigned ballot(int vote) const { return ranks_of(__ballot_sync(mask, vote)); }
    template <class T>
    CUDA_CPU_INLINE unsigned match_any(T value) const {
        return ranks_of(__match_any_sync(mask, value));
    }
    template <class T>
    CUDA_CPU_INLINE unsigned match_all(T value, int &all_equal) const {
        return ranks_of(__match_all_sync(mask, value, &all_equal));
    }

    unsigned lanes() const { return mask; }

   private:
    unsigned lane_of(unsigned rank) const {
        unsigned rest = mask;
        while (rank--) rest &= rest - 1;
        return __ffs(rest) - 1;
    }
    unsigned ranks_of(unsigned lanes) const {
        unsigned ranks = 0;
        for (unsigned rank = 0; rank < size(); rank++) ranks |= (lanes >> lane_of(rank) & 1) << rank;
        return ranks;
    }
};

template <unsigned Size, class Parent = void>
class thread_block_tile : public coalesced_group {
    static_assert(Size >= 1 && Size <= 32 && (Size & (Size - 1)) == 0,
                  "the CPU back end supports tiles of 1, 2, 4, 8, 16 or 32 threads");

   public:
    explicit thread_block_tile(const thread_group &parent)
        : coalesced_group(details::tile_mask(Size)),
          rank(parent.thread_rank() / Size),
          count((parent.size() + Size - 1) / Size) {}
    static constexpr unsigned size() { return Size; }
    static constexpr unsigned num_threads() { return Size; }
    unsigned meta_group_rank() const { return rank; }
    unsigned meta_group_size() const { return count; }

    template <class T>
    CUDA_CPU_INLINE T shfl(T value, unsigned source) const {
        return details::shuffle(CUDA_CPU_SHUFFLE, mask, value, source, Size);
    }
    template <class T>
    CUDA_CPU_INLINE T shfl_down(T value, unsigned distance) const {
        return details::shuffle(CUDA_CPU_SHUFFLE_DOWN, mask, value, distance, Size);
    }
    template <class T>
    CUDA_CPU_INLINE T shfl_up(T value, unsigned distance) const {
        return details::shuffle(CUDA_CPU_SHUFFLE_UP, mask, value, distance, Size);
    }
    template <class T>
    CUDA_CPU_INLINE T shfl_xor(T value, unsigned bits) const {
        return details::shuffle(CUDA_CPU_SHUFFLE_XOR, mask, value, bits, Size);
    }

   private:
    unsigned rank, count;
};

class grid_group {
   public:
    static unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
    static unsigned long long block_rank() {
        return blockIdx.x + gridDim.x * (blockIdx.y + 1ULL * gridDim.y * blockIdx.z);
    }
    static unsigned long long size() { return num_blocks() * details::block_size(); }
    static unsigned long long num_threads() { return size(); }
    static unsigned long long thread_rank() { return block_rank() * details::block_size() + details::rank_in_block(); }
    static dim3 dim_blocks() { return gridDim; }
    static dim3 group_dim() { return gridDim; }
    static dim3 block_index() { return blockIdx; }
    template <bool supported = false>
    static void sync() {
        static_assert(supported, "the CPU back end does not support grid.sync(): use a second launch");
    }
};

CUDA_CPU_INTRINSIC thread_block this_thread_block() { return {}; }
CUDA_CPU_INTRINSIC grid_group this_grid() { return {}; }
CUDA_CPU_INLINE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <unsigned Size>
thread_block_tile<Size> tiled_partition(const thread_group &parent) {
    return thread_block_tile<Size>(parent);
}

CUDA_CPU_INLINE thread_group tiled_partition(const thread_group &, unsigned size) {
    if (size < 1 || size > 32 || (size & (size - 1)))
        cuda_cpu_assert_fail("a tile has 1, 2, 4, 8, 16 or 32 threads", "", 0, "");
    return thread_group(details::tile_mask(size));
}

// The lanes of `parent` that give the same label as this one.
template <class Label>
CUDA_CPU_INLINE coalesced_group labeled_partition(const coalesced_group &parent, Label label) {
    return coalesced_group(__match_any_sync(parent.lanes(), label));
}

CUDA_CPU_INLINE coalesced_group binary_partition(const coalesced_group &parent, bool side) {
    return labeled_partition(parent, (int)side);
}

CUDA_CPU_INLINE thread_block_tile<1> this_thread() { return tiled_partition<1>(this_thread_block()); }

template <class Group>
CUDA_CPU_INLINE void sync(const Group &group) {
    group.sync();
}

}  // namespace cooperative_groups
