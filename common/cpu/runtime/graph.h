// What a graph is made of.
#pragma once
#include "runtime.h"

typedef LIST(size_t) node_numbers;

// It holds one operation, or a whole graph.
struct CUgraphNode_st {
    struct operation *work;
    cudaGraph_t child;
    size_t number;
    node_numbers after;  // all lower than its own

    // How it is launched: see replay.c
    cudaStream_t lane;
    cudaEvent_t done;
    bool opens_lane, is_followed;
};

struct CUgraph_st {
    LIST(cudaGraphNode_t) nodes;
    cudaEvent_t started;
    bool is_planned;
};

cudaGraph_t cpu_new_graph(void);
cudaGraphNode_t cpu_add_node(cudaGraph_t graph, const node_numbers *after);
cudaGraph_t cpu_clone_graph(cudaGraph_t graph);
void cpu_free_graph(cudaGraph_t graph);
cudaError_t cpu_graph_of_launch(cudaGraph_t *graph, const cudaKernelNodeParams *launch, const char *site);
