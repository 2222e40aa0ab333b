// On a GPU, this brings thrust::cuda::par and thrust::system_error too.
#pragma once
#include_next <thrust/execution_policy.h>
#include <thrust/system/cuda/execution_policy.h>
#include <thrust/system_error.h>
