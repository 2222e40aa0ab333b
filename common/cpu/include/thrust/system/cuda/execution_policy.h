// thrust::cuda::par.on(stream). An algorithm waits for every stream here, so which one it names makes no difference.
#pragma once
#include <thrust/system/omp/execution_policy.h>

THRUST_NAMESPACE_BEGIN
namespace cuda {
struct policy : system::omp::detail::execution_policy<policy> {
    policy on(cudaStream_t) const { return *this; }
};
inline constexpr policy par{}, par_nosync{};
}  // namespace cuda
THRUST_NAMESPACE_END
