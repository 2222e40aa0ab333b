// A device_vector's memory comes from cudaMalloc, and a universal_vector's is managed, so that kernels can use them.
#pragma once
#include <thrust/detail/config.h>
#include <thrust/detail/execution_policy.h>
#include <thrust/mr/fancy_pointer_resource.h>
#include <thrust/system/omp/pointer.h>

THRUST_NAMESPACE_BEGIN
namespace system::omp {
template <bool is_managed>
struct from_cuda final : mr::memory_resource<> {
    void *do_allocate(size_t bytes, size_t) override {
        THRUST_NS_QUALIFIER::detail::in_place_of_device so_that_findings_name_the_vector;
        void *memory;
        if (is_managed ? cudaMallocManaged(&memory, bytes) : cudaMalloc(&memory, bytes)) throw std::bad_alloc();
        return memory;
    }
    void do_deallocate(void *memory, size_t, size_t) override {
        THRUST_NS_QUALIFIER::detail::in_place_of_device so_that_findings_name_the_vector;
        cudaFree(memory);
    }
};

using memory_resource = mr::fancy_pointer_resource<from_cuda<false>, pointer<void>>;
using universal_memory_resource = mr::fancy_pointer_resource<from_cuda<true>, universal_pointer<void>>;
using universal_host_pinned_memory_resource = universal_memory_resource;
}  // namespace system::omp
THRUST_NAMESPACE_END
