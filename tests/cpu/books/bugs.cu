// Mistakes with libraries, textures and graphs, for the checker.
#include <cublas_v2.h>
#include <curand_kernel.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>

#include "../cases.cuh"

static float one = 1;

static cublasHandle_t new_handle() {
    cublasHandle_t handle;
    cublasCreate(&handle);
    return handle;
}

static void multiply(float *c, const float *a, int lda) {
    // clang-format off
    cublasSgemm(new_handle(), CUBLAS_OP_N, CUBLAS_OP_N, 4, 4, 2, &one, a, lda, a, 2, &one, c, 4);  // unset_output: error: read of unwritten memory
    // clang-format on
}

CASE(unset_output) { multiply(on_device<float>(16), counting<float>(8), 4); }

CASE(rows_for_columns) {
    float *p = counting<float>(8), *x = counting<float>(4);
    // clang-format off
    cublasSgemv(new_handle(), CUBLAS_OP_N, 4, 2, &one, p, 2, x, 1, &one, x, 1);  // rows_for_columns: error: argument that cuBLAS refuses
    // clang-format on
}

CASE(host_vector) {
    float x[4] = {};
    cublasSscal(new_handle(), 4, &one, x, 1);  // host_vector: error: host pointer given to a library
}

CASE(short_vector) {
    float *x = counting<float>(4);
    cublasSscal(new_handle(), 4, &one, x, 2);  // short_vector: error: out-of-bounds access in a library
}

CASE(early_look) {
    float *x = counting<float>(4);
    cublasSscal(new_handle(), 4, &one, x, 1);
    printf("%g\n", x[0]);  // early_look: error: result read before synchronising
}

__global__ void draw(float *out, curandState *state) {
    *out = curand_uniform(state);  // no_seed: error: read of unwritten memory
}
CASE(no_seed) { draw<<<1, 1>>>(on_device<float>(1), on_device<curandState>(1)); }

CASE(raw_pointer) {
    thrust::device_vector<int> numbers(4);
    int *raw = thrust::raw_pointer_cast(numbers.data());
    printf("%d\n", *raw);  // raw_pointer: error: device pointer used on the host
}

CASE(no_policy) {
    int *p = zeroed_on_device<int>(4);
    thrust::reduce(p, p + 4);  // no_policy: error: device pointer used on the host
}

CASE(short_output) {
    thrust::device_vector<int> from(8), to(4);
    thrust::copy(from.begin(), from.end(), to.begin());  // short_output: error: out-of-bounds access in a library
}

static cudaResourceDesc new_array() {
    cudaResourceDesc resource = {};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaMallocArray(&resource.res.array.array, &format, 4, 4, cudaArraySurfaceLoadStore);
    return resource;
}

__global__ void look(float *out, cudaTextureObject_t texture) {
    *out = tex2D<float>(texture, 1, 1);  // empty_array: error: read of unwritten memory
}
CASE(empty_array) {
    cudaResourceDesc resource = new_array();
    cudaTextureDesc how = {};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &how, NULL);
    look<<<1, 1>>>(on_device<float>(1), texture);
}

__global__ void paint(cudaSurfaceObject_t surface) {
    surf2Dwrite(1.f, surface, threadIdx.x, 0);  // elements_for_bytes: error: misaligned surface access
}
CASE(elements_for_bytes) {
    cudaResourceDesc resource = new_array();
    cudaSurfaceObject_t surface;
    cudaCreateSurfaceObject(&surface, &resource);
    paint<<<1, 4>>>(surface);
}

__global__ void bump(int *p) {
    ++*p;  // missing_edge: error: race
}

static cudaStream_t capturing() {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    return stream;
}

CASE(missing_edge) {
    int *p = zeroed_on_device<int>(1);
    void *arguments[] = {&p};
    cudaKernelNodeParams launch = {(void *)bump, 1, 1, 0, arguments};
    cudaGraph_t graph;
    cudaGraphNode_t node;
    cudaGraphExec_t ready;
    cudaGraphCreate(&graph, 0);
    for (int i = 0; i < 2; i++) cudaGraphAddKernelNode(&node, graph, NULL, 0, &launch);
    cudaGraphInstantiate(&ready, graph);
    cudaGraphLaunch(ready, 0);
}

CASE(forgotten_stream) {
    int *p = zeroed_on_device<int>(1);
    capturing();
    bump<<<1, 1>>>(p);  // forgotten_stream: error: call that a stream capture does not allow
}

CASE(wait_in_capture) {
    cudaStreamSynchronize(capturing());  // wait_in_capture: error: call that a stream capture does not allow
}

CASE(no_join) {
    int *p = zeroed_on_device<int>(1);
    cudaStream_t first = capturing(), second;
    cudaEvent_t event;
    cudaGraph_t graph;
    cudaStreamCreate(&second);
    cudaEventCreate(&event);
    cudaEventRecord(event, first);
    cudaStreamWaitEvent(second, event);
    bump<<<1, 1, 0, second>>>(p);
    cudaStreamEndCapture(first, &graph);  // no_join: error: capture that ends before its other streams
}
