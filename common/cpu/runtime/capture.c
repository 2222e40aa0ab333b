// Stream capture. While it lasts, a stream's work becomes the nodes of a graph, and does not run.
#include "graph.h"

struct capture {
    cudaGraph_t graph;
    enum cudaStreamCaptureMode mode;
    pthread_t thread;
    LIST(cudaStream_t) streams;  // the one that began it, and then those that have joined
    bool is_spoiled, has_ended;
    struct capture *earlier;
};

// What a stream's next node, or whoever waits for an event, must come after.
struct trail {
    struct capture *capture;
    node_numbers last;
};

static struct capture *_Atomic active;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void follow(struct trail **trail, const struct trail *other) {
    if (!*trail) *trail = cpu_allocate(sizeof **trail);
    (*trail)->capture = other->capture;
    FOR_EACH(number, other->last) APPEND((*trail)->last, *number);
}

static void leave(struct trail **trail) {
    if (*trail) free((*trail)->last.items);
    free(*trail);
    *trail = NULL;
}

void cpu_capture(cudaStream_t stream, struct operation *work) {
    struct trail *trail = stream->trail;
    cudaGraphNode_t node = cpu_add_node(trail->capture->graph, &trail->last);
    node->work = work;
    work->blocking = false;
    trail->last.count = 0;
    APPEND(trail->last, node->number);
}

void cpu_capture_event(cudaEvent_t event, cudaStream_t stream) {
    leave(&event->trail);
    if (stream->trail) follow(&event->trail, stream->trail);
}

static cudaError_t spoil(struct capture *capture, cudaError_t error, const char *what, const char *rule) {
    capture->is_spoiled = true;
    return cpu_break_rule(error, "call that a stream capture does not allow", "%s %s", what, rule);
}

// This is how a second stream joins a capture, and how it hands its work back.
cudaError_t cpu_capture_wait(cudaStream_t stream, cudaEvent_t event) {
    struct capture *capture = event->trail ? event->trail->capture : NULL;
    if (capture && capture->has_ended) return cpu_fail(cudaErrorInvalidValue);
    if (stream->trail && stream->trail->capture != capture && (capture || event->ticket)) {
        return spoil(stream->trail->capture, cudaErrorStreamCaptureIsolation, "The event",
                     "was not recorded in this capture.\nRecord it in one of the capture's streams first.");
    }
    if (!capture) return cudaSuccess;  // it was never recorded
    if (stream->id == DEFAULT_STREAM)
        return spoil(capture, cudaErrorStreamCaptureImplicit, "The default stream",
                     "cannot join a capture.\nUse one that you have created.");
    if (!stream->trail) APPEND(capture->streams, stream);
    follow(&stream->trail, event->trail);
    return cudaSuccess;
}

static struct capture *find_capture(bool (*test)(const struct capture *)) {
    if (!active) return NULL;
    pthread_mutex_lock(&lock);
    struct capture *capture = active;
    while (capture && !test(capture)) capture = capture->earlier;
    pthread_mutex_unlock(&lock);
    return capture;
}

static bool is_any(const struct capture *capture) { return capture; }
static bool holds_up_default_stream(const struct capture *capture) {
    return capture->streams.items[0]->flags != cudaStreamNonBlocking;
}
static bool is_strict(const struct capture *capture) {
    return capture->mode == cudaStreamCaptureModeGlobal ||
           (capture->mode == cudaStreamCaptureModeThreadLocal && pthread_equal(capture->thread, pthread_self()));
}

cudaError_t cpu_check_captures(cudaStream_t stream) {
    if (stream->trail && stream->trail->capture->is_spoiled) return cpu_fail(cudaErrorStreamCaptureInvalidated);
    struct capture *capture = stream->id == DEFAULT_STREAM ? find_capture(holds_up_default_stream) : NULL;
    if (!capture) return cudaSuccess;
    return spoil(capture, cudaErrorStreamCaptureImplicit, "This uses the default stream,",
                 "which would wait for the stream that is being captured.\n"
                 "Name that stream: as a launch's fourth argument, or in the Async form of a copy.");
}

static cudaError_t refuse_call(struct capture *capture, const char *call) {
    if (!capture) return cudaSuccess;
    return spoil(capture, cudaErrorStreamCaptureUnsupported, call,
                 "cannot be part of a graph.\nMove it before cudaStreamBeginCapture, or after cudaStreamEndCapture.");
}

cudaError_t cpu_refuse_in_capture(cudaStream_t stream, const char *call) {
    return refuse_call(!stream ? find_capture(is_any) : stream->trail ? stream->trail->capture : NULL, call);
}

cudaError_t cpu_refuse_in_strict_capture(const char *call) { return refuse_call(find_capture(is_strict), call); }

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode) {
    RETURN_IF_FAILED(cpu_find_stream(&stream));
    if (stream->id == DEFAULT_STREAM) {
        return cpu_break_rule(cudaErrorStreamCaptureUnsupported, "capture of the default stream",
                              "The default stream cannot be captured.\nUse one from cudaStreamCreate.");
    }
    if (mode > cudaStreamCaptureModeRelaxed) return cpu_fail(cudaErrorInvalidValue);
    if (stream->trail) return cpu_fail(cudaErrorIllegalState);
    struct capture *capture = cpu_allocate(sizeof *capture);
    *capture = (struct capture){cpu_new_graph(), mode, pthread_self()};
    APPEND(capture->streams, stream);
    follow(&stream->trail, &(struct trail){capture});
    pthread_mutex_lock(&lock);
    capture->earlier = active;
    active = capture;
    pthread_mutex_unlock(&lock);
    return cudaSuccess;
}

static bool leads_to_every_node(const struct trail *trail) {
    cudaGraph_t graph = trail->capture->graph;
    bool *reached = cpu_allocate(graph->nodes.count + 1), all = true;
    FOR_EACH(number, trail->last) reached[*number] = true;
    for (size_t i = graph->nodes.count; i-- > 0;) {
        all &= reached[i];
        FOR_EACH(number, graph->nodes.items[i]->after) reached[*number] = true;
    }
    free(reached);
    return all;
}

// The capture's record stays, since events may still point to it.
static void end_capture(struct capture *capture) {
    pthread_mutex_lock(&lock);
    if (active == capture) active = capture->earlier;
    for (struct capture *later = active; later; later = later->earlier) {
        if (later->earlier == capture) later->earlier = capture->earlier;
    }
    pthread_mutex_unlock(&lock);
    FOR_EACH(stream, capture->streams) leave(&(*stream)->trail);
    free(capture->streams.items);
    capture->has_ended = true;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
    RETURN_IF_FAILED(cpu_find_stream(&stream));
    if (!graph) return cpu_fail(cudaErrorInvalidValue);
    *graph = NULL;
    if (!stream->trail) return cpu_fail(cudaErrorIllegalState);
    struct capture *capture = stream->trail->capture;
    if (stream != capture->streams.items[0]) return cpu_fail(cudaErrorStreamCaptureUnmatched);
    bool is_joined = leads_to_every_node(stream->trail);
    end_capture(capture);
    if (is_joined && !capture->is_spoiled) {
        *graph = cpu_remember(GRAPH, capture->graph);
        return cudaSuccess;
    }
    cpu_free_graph(capture->graph);
    if (capture->is_spoiled) return cpu_fail(cudaErrorStreamCaptureInvalidated);
    return cpu_break_rule(
        cudaErrorStreamCaptureUnjoined, "capture that ends before its other streams",
        "Another stream has joined this capture, and this one does not wait for its work.\n"
        "Record an event at the end of that stream, and pass it to cudaStreamWaitEvent for this one.");
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status) {
    RETURN_IF_FAILED(cpu_find_stream(&stream));
    if (!status) return cpu_fail(cudaErrorInvalidValue);
    *status = !stream->trail                       ? cudaStreamCaptureStatusNone
              : stream->trail->capture->is_spoiled ? cudaStreamCaptureStatusInvalidated
                                                   : cudaStreamCaptureStatusActive;
    return cudaSuccess;
}
