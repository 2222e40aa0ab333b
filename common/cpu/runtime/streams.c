// Streams, events and host callbacks.
#include "runtime.h"

static struct CUstream_st default_stream;
static _Atomic unsigned streams_made;

cudaError_t cpu_find_stream(cudaStream_t *stream) {
    static __thread cudaStream_t own_stream;
    if ((uintptr_t)*stream > 2) return cpu_validate(STREAM, *stream);
    if ((uintptr_t)*stream == 2) {  // cudaStreamPerThread
        if (!own_stream) RETURN_IF_FAILED(cudaStreamCreate(&own_stream));
        *stream = own_stream;
    } else {
        *stream = &default_stream;
    }
    return cpu_sticky_error();
}

cudaError_t cpu_resolve_stream(cudaStream_t *stream) {
    RETURN_IF_FAILED(cpu_find_stream(stream));
    return cpu_check_captures(*stream);
}

// An operation that is only a function and what it needs.
struct task {
    struct operation operation;
    void *subject;
    cudaHostFn_t function;
    cudaStreamCallback_t callback;
    cudaStream_t handle;
};

static uint64_t submit(struct task task) { return cpu_submit(&task.operation, sizeof task); }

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
    cpu_remember(STREAM, *stream);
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

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute, const cudaStreamAttrValue *value) {
    RETURN_IF_FAILED(cpu_find_stream(&stream));
    return attribute == cudaStreamAttributeAccessPolicyWindow && value ? cudaSuccess : cpu_fail(cudaErrorInvalidValue);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    RETURN_IF_FAILED(cpu_validate(STREAM, stream));
    cpu_forget(STREAM, stream);
    if (!stream->trail) free_later(free, stream);  // else its capture still lists it
    return cudaSuccess;
}

// The default stream waits for the others.
static uint64_t last_ticket_of(cudaStream_t stream) {
    return stream == &default_stream ? cpu_last_ticket() : stream->last_ticket;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    RETURN_IF_FAILED(cpu_resolve_stream(&stream));
    RETURN_IF_FAILED(cpu_refuse_in_capture(stream, __func__));
    cudaError_t error = cpu_synchronize(last_ticket_of(stream));
    PUBLISH(host_waited, stream, NULL);
    return error;
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    cudaStream_t handle = stream;
    RETURN_IF_FAILED(cpu_resolve_stream(&stream));
    RETURN_IF_FAILED(cpu_refuse_in_capture(stream, __func__));
    return cpu_finished(last_ticket_of(stream)) ? cudaStreamSynchronize(handle) : cudaErrorNotReady;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    RETURN_IF_FAILED(cpu_sticky_error());
    if (!event || flags > (cudaEventBlockingSync | cudaEventDisableTiming)) return cpu_fail(cudaErrorInvalidValue);
    *event = cpu_allocate(sizeof **event);
    (*event)->flags = flags;
    cpu_remember(EVENT, *event);
    return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }

static void free_event(void *event) {
    free(((cudaEvent_t)event)->note);
    free(event);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    RETURN_IF_FAILED(cpu_validate(EVENT, event));
    cpu_forget(EVENT, event);
    cpu_capture_event(event, &cpu_housekeeping);  // which is never captured
    free_later(free_event, event);
    return cudaSuccess;
}

static void stamp_event(void *subject) {
    cudaEvent_t event = subject;
    event->seconds = cpu_seconds();
    PUBLISH(event_recorded, event);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    RETURN_IF_FAILED(cpu_validate(EVENT, event));
    RETURN_IF_FAILED(cpu_resolve_stream(&stream));
    cpu_capture_event(event, stream);
    if (!stream->trail) event->ticket = call_in_stream(stream, stamp_event, event);
    return cudaSuccess;
}

// The record is ahead in the one queue, so it has happened by now.
static void await_event(void *event) { PUBLISH(event_awaited, event); }

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    RETURN_IF_FAILED(cpu_validate(EVENT, event));
    RETURN_IF_FAILED(cpu_resolve_stream(&stream));
    if (flags) return cpu_fail(cudaErrorInvalidValue);
    if (stream->trail || event->trail) return cpu_capture_wait(stream, event);
    call_in_stream(stream, await_event, event);
    return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    RETURN_IF_FAILED(cpu_validate(EVENT, event));
    cudaError_t error = cpu_synchronize(event->ticket);
    PUBLISH(host_waited, NULL, event);
    return error;
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    RETURN_IF_FAILED(cpu_validate(EVENT, event));
    return cpu_finished(event->ticket) ? cudaEventSynchronize(event) : cudaErrorNotReady;
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t stop) {
    if (!ms) return cpu_fail(cudaErrorInvalidValue);
    RETURN_IF_FAILED(cpu_validate(EVENT, start));
    RETURN_IF_FAILED(cpu_validate(EVENT, stop));
    if (!start->ticket || !stop->ticket || ((start->flags | stop->flags) & cudaEventDisableTiming)) {
        return cpu_fail(cudaErrorInvalidResourceHandle);
    }
    if (!cpu_finished(start->ticket) || !cpu_finished(stop->ticket)) return cudaErrorNotReady;
    PUBLISH(timer_read, stop);
    *ms = (float)((stop->seconds - start->seconds) * 1e3);
    return cudaSuccess;
}
