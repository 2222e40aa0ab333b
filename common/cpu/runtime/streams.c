// Streams, events and host callbacks.
#include <search.h>

#include "runtime.h"

static struct CUstream_st default_stream;
static _Atomic unsigned streams_made;

// Handles that are alive, so that a destroyed or uninitialised one is refused.
static void *streams, *events;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static int compare_addresses(const void *x, const void *y) { return (x > y) - (x < y); }

static void remember(void **handles, void *handle) {
    pthread_mutex_lock(&lock);
    if (!tsearch(handle, handles, compare_addresses)) cpu_die("The CPU back end ran out of memory.");
    pthread_mutex_unlock(&lock);
}

static void forget(void **handles, void *handle) {
    pthread_mutex_lock(&lock);
    tdelete(handle, handles, compare_addresses);
    pthread_mutex_unlock(&lock);
}

static cudaError_t validate(void **handles, void *handle) {
    RETURN_IF_FAILED(cpu_sticky_error());
    pthread_mutex_lock(&lock);
    bool known = tfind(handle, handles, compare_addresses) != NULL;
    pthread_mutex_unlock(&lock);
    return known ? cudaSuccess : cpu_refuse(cudaErrorInvalidResourceHandle, (struct misuse){.kind = BAD_HANDLE});
}

// Their memory is left alone, so that no later handle is mistaken for one of them.
void cpu_reset_streams(void) { streams = events = NULL; }

cudaError_t cpu_resolve_stream(cudaStream_t *stream) {
    static __thread cudaStream_t own_stream;
    if ((uintptr_t)*stream > 2) return validate(&streams, *stream);
    if ((uintptr_t)*stream == 2) {  // cudaStreamPerThread
        if (!own_stream) RETURN_IF_FAILED(cudaStreamCreate(&own_stream));
        *stream = own_stream;
    } else {
        *stream = &default_stream;
    }
    return cpu_sticky_error();
}

// An operation that is only a function and what it needs.
struct task {
    struct operation operation;
    void *subject;
    cudaHostFn_t function;
    cudaStreamCallback_t callback;
    cudaStream_t handle;
};

static uint64_t submit(struct task task) {
    struct task *queued = cpu_allocate(sizeof *queued);
    *queued = task;
    return cpu_submit(&queued->operation);
}

static void run_function(struct operation *operation) {
    const struct task *task = (struct task *)operation;
    task->function(task->subject);
}

static void run_function_unless_failed(struct operation *operation) {
    cpu_close_pages();
    if (!cpu_device_failed()) run_function(operation);
}

static void run_callback(struct operation *operation) {
    const struct task *task = (struct task *)operation;
    cpu_close_pages();
    task->callback(task->handle, cpu_device_error(), task->subject);
}

static uint64_t call_in_stream(cudaStream_t stream, cudaHostFn_t function, void *subject) {
    return submit((struct task){{.run = run_function, .stream = stream}, .subject = subject, .function = function});
}

// Operations in the queue may still use a handle, so it is freed behind them. That orders nothing.
static void free_later(cudaHostFn_t destructor, void *handle) { call_in_stream(&cpu_housekeeping, destructor, handle); }

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data) {
    RETURN_IF_FAILED(cpu_resolve_stream(&stream));
    if (!function) return cpu_fail(cudaErrorInvalidValue);
    submit((struct task){{.run = run_function_unless_failed, .stream = stream, .name = __func__, .site = CALL_SITE},
                         .subject = data,
                         .function = function});
    return cudaSuccess;
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *data, unsigned flags) {
    cudaStream_t handle = stream;
    RETURN_IF_FAILED(cpu_resolve_stream(&stream));
    if (!callback || flags) return cpu_fail(cudaErrorInvalidValue);
    submit((struct task){{.run = run_callback, .stream = stream, .name = __func__, .site = CALL_SITE},
                         .subject = data,
                         .callback = callback,
                         .handle = handle});
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
    RETURN_IF_FAILED(cpu_sticky_error());
    if (!stream || flags > cudaStreamNonBlocking) return cpu_fail(cudaErrorInvalidValue);
    *stream = cpu_allocate(sizeof **stream);
    **stream = (struct CUstream_st){.id = DEFAULT_STREAM + ++streams_made, .flags = flags};
    remember(&streams, *stream);
    return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) { return cudaStreamCreateWithFlags(stream, cudaStreamDefault); }

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
    (void)priority;  // CUDA clamps it to the device's range, which here holds only 0
    return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
    if (least) *least = 0;
    if (greatest) *greatest = -5;  // a priority is only a hint, and changes nothing here
    return cudaSuccess;
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags) {
    RETURN_IF_FAILED(cpu_resolve_stream(&stream));
    if (!flags) return cpu_fail(cudaErrorInvalidValue);
    *flags = stream->flags;
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    RETURN_IF_FAILED(validate(&streams, stream));
    forget(&streams, stream);
    free_later(free, stream);
    return cudaSuccess;
}

// The default stream waits for the others.
static uint64_t last_ticket_of(cudaStream_t stream) {
    return stream == &default_stream ? cpu_last_ticket() : stream->last_ticket;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    RETURN_IF_FAILED(cpu_resolve_stream(&stream));
    cudaError_t error = cpu_synchronize(last_ticket_of(stream));
    PUBLISH(host_waited, stream, NULL);
    return error;
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    cudaStream_t handle = stream;
    RETURN_IF_FAILED(cpu_resolve_stream(&stream));
    return cpu_finished(last_ticket_of(stream)) ? cudaStreamSynchronize(handle) : cudaErrorNotReady;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    RETURN_IF_FAILED(cpu_sticky_error());
    if (!event || flags > (cudaEventBlockingSync | cudaEventDisableTiming)) return cpu_fail(cudaErrorInvalidValue);
    *event = cpu_allocate(sizeof **event);
    (*event)->flags = flags;
    remember(&events, *event);
    return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }

static void free_event(void *event) {
    free(((cudaEvent_t)event)->note);
    free(event);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    RETURN_IF_FAILED(validate(&events, event));
    forget(&events, event);
    free_later(free_event, event);
    return cudaSuccess;
}

static void stamp_event(void *subject) {
    cudaEvent_t event = subject;
    event->seconds = cpu_seconds();
    PUBLISH(event_recorded, event);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    RETURN_IF_FAILED(validate(&events, event));
    RETURN_IF_FAILED(cpu_resolve_stream(&stream));
    event->ticket = call_in_stream(stream, stamp_event, event);
    return cudaSuccess;
}

// The record is ahead in the one queue, so it has happened by now.
static void await_event(void *event) { PUBLISH(event_awaited, event); }

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    RETURN_IF_FAILED(validate(&events, event));
    RETURN_IF_FAILED(cpu_resolve_stream(&stream));
    if (flags) return cpu_fail(cudaErrorInvalidValue);
    call_in_stream(stream, await_event, event);
    return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    RETURN_IF_FAILED(validate(&events, event));
    cudaError_t error = cpu_synchronize(event->ticket);
    PUBLISH(host_waited, NULL, event);
    return error;
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    RETURN_IF_FAILED(validate(&events, event));
    return cpu_finished(event->ticket) ? cudaEventSynchronize(event) : cudaErrorNotReady;
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t stop) {
    if (!ms) return cpu_fail(cudaErrorInvalidValue);
    RETURN_IF_FAILED(validate(&events, start));
    RETURN_IF_FAILED(validate(&events, stop));
    if (!start->ticket || !stop->ticket || ((start->flags | stop->flags) & cudaEventDisableTiming)) {
        return cpu_fail(cudaErrorInvalidResourceHandle);
    }
    if (!cpu_finished(start->ticket) || !cpu_finished(stop->ticket)) return cudaErrorNotReady;
    PUBLISH(timer_read, stop);
    *ms = (float)((stop->seconds - start->seconds) * 1e3);
    return cudaSuccess;
}
