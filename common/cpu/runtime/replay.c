// Launches a graph. Nodes that need not wait for each other go in different streams, called lanes here, and each edge
// between two lanes becomes an event. So a listener sees just the order that the graph promises.
#include "graph.h"

struct CUgraphExec_st {
    cudaGraph_t graph;
};

static void make_event(cudaEvent_t *event) {
    if (!*event) cudaEventCreateWithFlags(event, cudaEventDisableTiming);
}

// A node carries on the lane of one that it waits for, if no other node has. The first lane is the launch's own stream,
// written as null, so a graph that is one chain needs no event.
static void plan(cudaGraph_t graph) {
    cudaGraphNode_t *nodes = graph->nodes.items;
    FOR_EACH(each, graph->nodes) {
        cudaGraphNode_t node = *each;
        node->opens_lane = true;
        FOR_EACH(number, node->after) {
            if (!node->opens_lane || nodes[*number]->is_followed) continue;
            node->lane = nodes[*number]->lane;
            node->opens_lane = false;
            nodes[*number]->is_followed = true;
        }
        if (node->opens_lane && node->number > 0) cudaStreamCreateWithFlags(&node->lane, cudaStreamNonBlocking);
        if (node->lane && !node->after.count) make_event(&graph->started);
        FOR_EACH(number, node->after) {
            if (nodes[*number]->lane != node->lane) make_event(&nodes[*number]->done);
        }
    }
    FOR_EACH(node, graph->nodes) {
        if ((*node)->lane && !(*node)->is_followed) make_event(&(*node)->done);
    }
    graph->is_planned = true;
}

// `handle` is the stream as the calls take it.
static void replay(cudaGraph_t graph, cudaStream_t handle) {
    if (!graph->is_planned) plan(graph);
    if (graph->started) cudaEventRecord(graph->started, handle);
    FOR_EACH(each, graph->nodes) {
        cudaGraphNode_t node = *each;
        cudaStream_t lane = node->lane ? node->lane : handle;
        if (node->lane && !node->after.count) cudaStreamWaitEvent(lane, graph->started, 0);
        FOR_EACH(number, node->after) {
            cudaGraphNode_t earlier = graph->nodes.items[*number];
            if (earlier->lane != node->lane) cudaStreamWaitEvent(lane, earlier->done, 0);
        }
        if (node->child) replay(node->child, lane);
        if (node->work) {
            node->work->stream = lane;
            if (!cpu_find_stream(&node->work->stream)) cpu_submit(node->work, node->work->size);
        }
        if (node->done) cudaEventRecord(node->done, lane);
    }
    FOR_EACH(node, graph->nodes) {
        if ((*node)->lane && !(*node)->is_followed) cudaStreamWaitEvent(handle, (*node)->done, 0);
    }
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t ready, cudaStream_t stream) {
    cudaStream_t handle = stream;
    RETURN_IF_FAILED(cpu_validate(READY_GRAPH, ready));
    RETURN_IF_FAILED(cpu_resolve_stream(&stream));
    RETURN_IF_FAILED(cpu_refuse_in_capture(stream, __func__));
    replay(ready->graph, handle);
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *ready, cudaGraph_t graph, unsigned long long flags) {
    RETURN_IF_FAILED(cpu_validate(GRAPH, graph));
    if (!ready || flags) return cpu_fail(cudaErrorInvalidValue);
    *ready = cpu_remember(READY_GRAPH, cpu_allocate(sizeof **ready));
    (*ready)->graph = cpu_clone_graph(graph);
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *ready, cudaGraph_t graph, unsigned long long flags) {
    return cudaGraphInstantiate(ready, graph, flags);
}

static bool have_same_shape(cudaGraph_t x, cudaGraph_t y) {
    if (x->nodes.count != y->nodes.count) return false;
    for (size_t i = 0; i < x->nodes.count; i++) {
        const node_numbers *ours = &x->nodes.items[i]->after, *theirs = &y->nodes.items[i]->after;
        if (ours->count != theirs->count) return false;
        if (ours->count && memcmp(ours->items, theirs->items, ours->count * sizeof(size_t)) != 0) return false;
    }
    return true;
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t ready, cudaGraph_t graph, cudaGraphExecUpdateResultInfo *result) {
    RETURN_IF_FAILED(cpu_validate(READY_GRAPH, ready));
    RETURN_IF_FAILED(cpu_validate(GRAPH, graph));
    if (!result) return cpu_fail(cudaErrorInvalidValue);
    bool fits = have_same_shape(ready->graph, graph);
    *result =
        (cudaGraphExecUpdateResultInfo){fits ? cudaGraphExecUpdateSuccess : cudaGraphExecUpdateErrorTopologyChanged};
    if (!fits) return cpu_fail(cudaErrorGraphExecUpdateFailure);
    cpu_free_graph(ready->graph);
    ready->graph = cpu_clone_graph(graph);
    return cudaSuccess;
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t ready, cudaGraphNode_t node,
                                             const cudaKernelNodeParams *launch) {
    RETURN_IF_FAILED(cpu_validate(READY_GRAPH, ready));
    if (!node || node->number >= ready->graph->nodes.count) return cpu_fail(cudaErrorInvalidValue);
    cudaGraph_t child;
    RETURN_IF_FAILED(cpu_graph_of_launch(&child, launch, CALL_SITE));
    cudaGraphNode_t own = ready->graph->nodes.items[node->number];
    if (own->child) cpu_free_graph(own->child);
    free(own->work);
    own->work = NULL;
    own->child = child;
    return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t ready) {
    RETURN_IF_FAILED(cpu_validate(READY_GRAPH, ready));
    cpu_forget(READY_GRAPH, ready);
    cpu_free_graph(ready->graph);
    free(ready);
    return cudaSuccess;
}
