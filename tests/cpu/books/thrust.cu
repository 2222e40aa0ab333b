// Thrust beside kernels. Every case also holds on a GPU.
#include <thrust/device_free.h>
#include <thrust/device_malloc.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/host_vector.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

#include "../cases.cuh"

__constant__ int factor;
struct Scale {
    __device__ int operator()(int x) const { return x * factor; }
};

__global__ void increment(int *p) { p[blockIdx.x * blockDim.x + threadIdx.x]++; }

CASE(an_algorithm_waits_for_earlier_launches) {
    enum { COUNT = 1 << 18 };
    int *p = counting<int>(COUNT);
    cudaMemset(p, 0, COUNT * sizeof(int));
    increment<<<COUNT / 256, 256>>>(p);
    EXPECT(thrust::reduce(thrust::device, p, p + COUNT) == COUNT);
}

CASE(kernels_and_functors_share_vectors_and_variables) {
    thrust::device_vector<int> numbers(4);
    int minus_two = -2;
    thrust::sequence(numbers.begin(), numbers.end());
    numbers[0] = 9;
    increment<<<1, 4>>>(thrust::raw_pointer_cast(numbers.data()));
    cudaMemcpyToSymbol(factor, &minus_two, sizeof(int));
    thrust::transform(numbers.begin(), numbers.end(), numbers.begin(), Scale());
    thrust::sort(numbers.begin(), numbers.end());
    thrust::host_vector<int> got = numbers;
    EXPECT(got[0] == -20 && got[1] == -8 && got[3] == -4 && numbers[2] == -6);
}

struct Boxed {
    int value;
    __host__ __device__ Boxed(int value = 0) : value(value) {}
    __host__ __device__ Boxed(const Boxed &other) : value(other.value) {}
    Boxed &operator=(const Boxed &) = default;
    __host__ __device__ bool operator==(const Boxed &other) const { return value == other.value; }
};

CASE(objects_go_both_ways_and_are_compared) {
    thrust::host_vector<Boxed> sent(3, Boxed(7));
    thrust::device_vector<Boxed> there = sent;
    thrust::host_vector<Boxed> back = there;
    EXPECT(back[2].value == 7 && back == there);
    there.insert(there.begin(), sent.begin(), sent.end());
    there.push_back(8);
    back = there;
    EXPECT(back.size() == 7 && back[6].value == 8 && there == back);
}

CASE(an_algorithm_in_a_stream_may_use_atomics) {
    thrust::device_ptr<int> total = thrust::device_malloc<int>(1);
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    *total = 0;
    int *raw = total.get();
    thrust::for_each_n(thrust::cuda::par.on(stream), counting<int>(10), 10,
                       [=] __device__(int i) { atomicAdd(raw, i); });
    EXPECT(fetch(raw) == 45);
    thrust::device_free(total);
}

CASE(a_long_sum_of_floats_keeps_its_digits) {
    thrust::device_vector<float> tenths(1 << 18, 0.1f);
    EXPECT(fabsf(thrust::reduce(tenths.begin(), tenths.end()) - 26214.4f) < 0.5f);
}
