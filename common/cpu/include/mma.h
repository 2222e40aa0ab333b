// Tensor cores through nvcuda::wmma: 16 x 16 x 16, with half inputs and float accumulators.
#pragma once
#include "cuda_fp16.h"

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

template <class Use, int m, int n, int k, class T, class Layout = void>
struct fragment {
    static constexpr bool accumulates = std::is_same_v<Use, accumulator>;
    static_assert(m == 16 && n == 16 && k == 16 && (accumulates ? std::is_same_v<T, float> : std::is_same_v<T, half>),
                  "the CPU back end supports only 16x16x16 wmma fragments, of half with float accumulators");

    typedef T element_type;
    enum { num_elements = accumulates ? 8 : 16, num_storage_elements = num_elements };
    T x[num_elements];
};

typedef fragment<accumulator, 16, 16, 16, float> float_accumulator;

template <class Fragment>
CUDA_CPU_INTRINSIC void fill_fragment(Fragment &tile, typename Fragment::element_type value) {
    for (auto &element : tile.x) element = value;
}

template <class Use, class Layout>
CUDA_CPU_INTRINSIC void load_matrix_sync(fragment<Use, 16, 16, 16, half, Layout> &tile, const half *memory,
                                         unsigned stride) {
    cuda_cpu_matrix_load(tile.x, memory, stride, sizeof(half), std::is_same_v<Layout, col_major>);
}

CUDA_CPU_INTRINSIC void load_matrix_sync(float_accumulator &tile, const float *memory, unsigned stride,
                                         layout_t layout) {
    cuda_cpu_matrix_load(tile.x, memory, stride, sizeof(float), layout == mem_col_major);
}

CUDA_CPU_INTRINSIC void store_matrix_sync(float *memory, const float_accumulator &tile, unsigned stride,
                                          layout_t layout) {
    cuda_cpu_matrix_store(memory, tile.x, stride, layout == mem_col_major);
}

template <class LayoutA, class LayoutB>
CUDA_CPU_INTRINSIC void mma_sync(float_accumulator &d, const fragment<matrix_a, 16, 16, 16, half, LayoutA> &a,
                                 const fragment<matrix_b, 16, 16, 16, half, LayoutB> &b, const float_accumulator &c) {
    cuda_cpu_matrix_product(d.x, a.x, b.x, c.x);
}

}  // namespace wmma
}  // namespace nvcuda
