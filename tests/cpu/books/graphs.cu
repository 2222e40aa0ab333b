// Graphs, and launches by a pointer. Every case also holds on a GPU.
#include "../cases.cuh"

#define OK(call) EXPECT((call) == cudaSuccess)

__global__ void affine(int *p, int factor, char offset) { p[threadIdx.x] = p[threadIdx.x] * factor + offset; }
__global__ void add(int *sum, const int *x, const int *y) { *sum = *x + *y; }

static cudaStream_t new_stream() {
    cudaStream_t stream;
    OK(cudaStreamCreate(&stream));
    return stream;
}

static void launch_times(cudaGraph_t graph, cudaStream_t stream, int times) {
    cudaGraphExec_t ready;
    OK(cudaGraphInstantiate(&ready, graph, NULL, NULL, 0));
    OK(cudaGraphDestroy(graph));
    while (times--) OK(cudaGraphLaunch(ready, stream));
    OK(cudaGraphExecDestroy(ready));
    OK(cudaStreamSynchronize(stream));
}

static void count_call(void *calls) { ++*(int *)calls; }

CASE(capture_runs_nothing_and_each_launch_runs_it_all) {
    cudaStream_t stream = new_stream();
    cudaGraph_t graph;
    cudaStreamCaptureStatus status;
    int *p = zeroed_on_device<int>(1), result = -1, calls = 0;
    size_t nodes;
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    for (int factor = 2; factor <= 3; factor++) affine<<<1, 1, 0, stream>>>(p, factor, 1);
    OK(cudaMemcpyAsync(&result, p, sizeof result, cudaMemcpyDeviceToHost, stream));
    OK(cudaLaunchHostFunc(stream, count_call, &calls));
    EXPECT(cudaStreamIsCapturing(stream, &status) == cudaSuccess && status == cudaStreamCaptureStatusActive);
    OK(cudaStreamEndCapture(stream, &graph));
    EXPECT(cudaGraphGetNodes(graph, NULL, &nodes) == cudaSuccess && nodes == 4);
    EXPECT(fetch(p) == 0 && result == -1 && calls == 0);
    launch_times(graph, stream, 3);
    EXPECT(result == (4 * 6 + 4) * 6 + 4 && calls == 3);
}

CASE(a_second_stream_forks_and_joins) {
    cudaStream_t first = new_stream(), second = new_stream();
    cudaEvent_t event;
    cudaGraph_t graph;
    int *p = zeroed_on_device<int>(2);
    OK(cudaEventCreate(&event));
    OK(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
    affine<<<1, 2, 0, first>>>(p, 1, 1);
    OK(cudaEventRecord(event, first));
    OK(cudaStreamWaitEvent(second, event));
    affine<<<1, 1, 0, first>>>(p, 2, 0);
    affine<<<1, 1, 0, second>>>(p + 1, 3, 0);
    OK(cudaEventRecord(event, second));
    OK(cudaStreamWaitEvent(first, event));
    add<<<1, 1, 0, first>>>(p, p, p + 1);
    OK(cudaStreamEndCapture(first, &graph));
    launch_times(graph, 0, 2);
    EXPECT(fetch(p) == 24 && fetch(p + 1) == 12);
}

CASE(nodes_are_added_by_hand_and_keep_their_arguments) {
    cudaGraph_t graph, outer;
    cudaGraphNode_t roots[2], sum, copy, child;
    int *p = on_device<int>(3), *x = p + 1, *y = p + 2, result = 0;
    OK(cudaGraphCreate(&graph, 0));
    for (int i = 0; i < 2; i++) {
        cudaMemsetParams fill = {};
        fill.dst = x + i, fill.value = 1000 + i, fill.elementSize = sizeof(int), fill.width = fill.height = 1;
        OK(cudaGraphAddMemsetNode(&roots[i], graph, NULL, 0, &fill));
    }
    void *arguments[] = {&p, &x, &y};
    cudaKernelNodeParams launch = {};
    launch.func = (void *)add, launch.gridDim = launch.blockDim = dim3(1), launch.kernelParams = arguments;
    OK(cudaGraphAddKernelNode(&sum, graph, roots, 2, &launch));
    x = y = NULL;
    OK(cudaGraphCreate(&outer, 0));
    OK(cudaGraphAddChildGraphNode(&child, outer, NULL, 0, graph));
    OK(cudaGraphAddMemcpyNode1D(&copy, outer, &child, 1, &result, p, sizeof result, cudaMemcpyDeviceToHost));
    launch_times(outer, new_stream(), 2);
    EXPECT(result == 2001);
}

static cudaGraph_t captured(cudaStream_t stream, int *p, int launches, char offset) {
    cudaGraph_t graph;
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    while (launches--) affine<<<1, 1, 0, stream>>>(p, 1, offset);
    OK(cudaStreamEndCapture(stream, &graph));
    return graph;
}

CASE(an_update_changes_arguments_and_not_the_shape) {
    cudaStream_t stream = new_stream();
    cudaGraphExec_t ready;
    cudaGraphExecUpdateResultInfo info;
    int *p = zeroed_on_device<int>(1);
    OK(cudaGraphInstantiate(&ready, captured(stream, p, 2, 1)));
    OK(cudaGraphLaunch(ready, stream));
    OK(cudaGraphExecUpdate(ready, captured(stream, p, 2, 10), &info));
    EXPECT(cudaGraphExecUpdate(ready, captured(stream, p, 3, 100), &info) == cudaErrorGraphExecUpdateFailure);
    EXPECT(info.result == cudaGraphExecUpdateErrorTopologyChanged && cudaGetLastError() != cudaSuccess);
    OK(cudaGraphLaunch(ready, stream));
    EXPECT(fetch(p) == 22);
}

struct Wide {
    double numbers[20];
};
template <class T>
__global__ void pick(double *out, T wide, short index) {
    *out = wide.numbers[index];
}

CASE(a_kernel_is_launched_with_an_array_of_arguments) {
    double *out = on_device<double>(1);
    Wide wide = {};
    short index = 19;
    wide.numbers[index] = 2.5;
    void *arguments[] = {&out, &wide, &index};
    OK(cudaLaunchKernel((void *)pick<Wide>, 1, 1, arguments, 0, 0));
    EXPECT(fetch(out) == 2.5);
}
