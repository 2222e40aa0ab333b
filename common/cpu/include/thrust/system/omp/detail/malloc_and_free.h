// thrust::device_malloc's memory comes from cudaMalloc, so that kernels can use it.
#pragma once
#include <thrust/detail/raw_pointer_cast.h>
#include <thrust/system/omp/detail/execution_policy.h>

THRUST_NAMESPACE_BEGIN
namespace system::omp::detail {
template <class Derived>
void *malloc(execution_policy<Derived> &, size_t bytes) {
    void *memory;
    return cudaMalloc(&memory, bytes) == cudaSuccess ? memory : throw std::bad_alloc();
}

template <class Derived, class Pointer>
void free(execution_policy<Derived> &, Pointer memory) {
    cudaFree(THRUST_NS_QUALIFIER::raw_pointer_cast(memory));
}
}  // namespace system::omp::detail
THRUST_NAMESPACE_END
