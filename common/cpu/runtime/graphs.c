// Making graphs a node at a time. Such a node holds a small graph of its own, captured from the matching stream call.
#include "graph.h"

cudaGraph_t cpu_new_graph(void) { return cpu_allocate(sizeof(struct CUgraph_st)); }

cudaGraphNode_t cpu_add_node(cudaGraph_t graph, const node_numbers *after) {
    cudaGraphNode_t node = cpu_allocate(sizeof *node);
    node->number = graph->nodes.count;
    FOR_EACH(number, *after) APPEND(node->after, *number);
    APPEND(graph->nodes, node);
    return node;
}

cudaGraph_t cpu_clone_graph(cudaGraph_t graph) {
    cudaGraph_t clone = cpu_new_graph();
    FOR_EACH(node, graph->nodes) {
        cudaGraphNode_t copy = cpu_add_node(clone, &(*node)->after);
        if ((*node)->work) copy->work = cpu_copy_work((*node)->work, (*node)->work->size);
        if ((*node)->child) copy->child = cpu_clone_graph((*node)->child);
    }
    return clone;
}

void cpu_free_graph(cudaGraph_t graph) {
    FOR_EACH(each, graph->nodes) {
        cudaGraphNode_t node = *each;
        if (node->child) cpu_free_graph(node->child);
        if (node->opens_lane && node->lane) cudaStreamDestroy(node->lane);
        if (node->done) cudaEventDestroy(node->done);
        free(node->work);
        free(node->after.items);
        free(node);
    }
    if (graph->started) cudaEventDestroy(graph->started);
    free(graph->nodes.items);
    free(graph);
}

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags) {
    if (!graph || flags) return cpu_fail(cudaErrorInvalidValue);
    *graph = cpu_remember(GRAPH, cpu_new_graph());
    return cudaSuccess;
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph) {
    RETURN_IF_FAILED(cpu_validate(GRAPH, graph));
    if (!clone) return cpu_fail(cudaErrorInvalidValue);
    *clone = cpu_remember(GRAPH, cpu_clone_graph(graph));
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    RETURN_IF_FAILED(cpu_validate(GRAPH, graph));
    cpu_forget(GRAPH, graph);
    cpu_free_graph(graph);
    return cudaSuccess;
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
    RETURN_IF_FAILED(cpu_validate(GRAPH, graph));
    if (!count) return cpu_fail(cudaErrorInvalidValue);
    for (size_t i = 0; nodes && i < *count; i++) nodes[i] = i < graph->nodes.count ? graph->nodes.items[i] : NULL;
    *count = nodes ? smaller(*count, graph->nodes.count) : graph->nodes.count;
    return cudaSuccess;
}

cudaError_t cudaGraphAddEmptyNode(CUDA_CPU_NEW_NODE) {
    RETURN_IF_FAILED(cpu_validate(GRAPH, graph));
    if (!node || (count && !after)) return cpu_fail(cudaErrorInvalidValue);
    for (size_t i = 0; i < count; i++) {
        if (!after[i] || after[i]->number >= graph->nodes.count || graph->nodes.items[after[i]->number] != after[i])
            return cpu_break_rule(cudaErrorInvalidValue, "node of another graph",
                                  "A node can wait only for nodes of its own graph.");
    }
    cudaGraphNode_t added = cpu_add_node(graph, &(node_numbers){0});
    for (size_t i = 0; i < count; i++) APPEND(added->after, after[i]->number);
    *node = added;
    return cudaSuccess;
}

static cudaError_t add_child(CUDA_CPU_NEW_NODE, cudaGraph_t child) {
    cudaError_t error = cudaGraphAddEmptyNode(node, graph, after, count);
    if (error) {
        cpu_free_graph(child);
    } else {
        (*node)->child = child;
    }
    return error;
}

cudaError_t cudaGraphAddChildGraphNode(CUDA_CPU_NEW_NODE, cudaGraph_t child) {
    RETURN_IF_FAILED(cpu_validate(GRAPH, child));
    return add_child(node, graph, after, count, cpu_clone_graph(child));
}

static cudaError_t begin_recording(cudaStream_t *stream, const void *parameters) {
    RETURN_IF_FAILED(parameters ? cudaSuccess : cudaErrorInvalidValue);
    RETURN_IF_FAILED(cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking));
    return cudaStreamBeginCapture(*stream, cudaStreamCaptureModeRelaxed);
}

// `error` is what the recorded call returned. Its work is put down to the learner's call at `site`.
static cudaError_t end_recording(cudaStream_t stream, cudaError_t error, const char *site, cudaGraph_t *recorded) {
    RETURN_IF_FAILED(cudaStreamEndCapture(stream, recorded));
    cudaStreamDestroy(stream);
    cpu_forget(GRAPH, *recorded);
    for (size_t i = 0; i < (*recorded)->nodes.count; i++) (*recorded)->nodes.items[i]->work->site = site;
    if (error) cpu_free_graph(*recorded);
    return error;
}

cudaError_t cpu_graph_of_launch(cudaGraph_t *graph, const cudaKernelNodeParams *launch, const char *site) {
    cudaStream_t stream;
    RETURN_IF_FAILED(begin_recording(&stream, launch));
    struct cuda_cpu_configuration shape = {launch->gridDim, launch->blockDim, launch->sharedMemBytes, stream, site};
    return end_recording(stream, cpu_launch_stub(launch->func, shape, launch->kernelParams), site, graph);
}

cudaError_t cudaGraphAddKernelNode(CUDA_CPU_NEW_NODE, const cudaKernelNodeParams *launch) {
    cudaGraph_t child;
    RETURN_IF_FAILED(cpu_graph_of_launch(&child, launch, CALL_SITE));
    return add_child(node, graph, after, count, child);
}

// `call` puts the node's work in `stream`.
#define RETURN_NODE_FOR(parameters, call)                             \
    cudaStream_t stream;                                              \
    cudaGraph_t child;                                                \
    RETURN_IF_FAILED(begin_recording(&stream, parameters));           \
    RETURN_IF_FAILED(end_recording(stream, call, CALL_SITE, &child)); \
    return add_child(node, graph, after, count, child)

cudaError_t cudaGraphAddMemcpyNode(CUDA_CPU_NEW_NODE, const cudaMemcpy3DParms *copy) {
    RETURN_NODE_FOR(copy, cudaMemcpy3DAsync(copy, stream));
}

cudaError_t cudaGraphAddMemcpyNode1D(CUDA_CPU_NEW_NODE, void *to, const void *from, size_t size, cudaMemcpyKind kind) {
    RETURN_NODE_FOR(to, cudaMemcpyAsync(to, from, size, kind, stream));
}

cudaError_t cudaGraphAddHostNode(CUDA_CPU_NEW_NODE, const cudaHostNodeParams *call) {
    RETURN_NODE_FOR(call, cudaLaunchHostFunc(stream, call->fn, call->userData));
}

// Unlike cudaMemset, this sets elements of 1, 2 or 4 bytes.
static cudaError_t fill_elements(const cudaMemsetParams *fill, cudaStream_t stream) {
    size_t size = fill->elementSize, width = fill->width * size;
    if (size != 1 && size != 2 && size != 4) return cpu_fail(cudaErrorInvalidValue);
    struct operation operation = {.name = "a memset node", .stream = stream};
    return cpu_start_memset((struct copy){operation, fill->dst, NULL, fill->height > 1 ? fill->pitch : width, 0, width,
                                          fill->height, (int)fill->value, .element_size = size});
}

cudaError_t cudaGraphAddMemsetNode(CUDA_CPU_NEW_NODE, const cudaMemsetParams *fill) {
    RETURN_NODE_FOR(fill, fill_elements(fill, stream));
}
