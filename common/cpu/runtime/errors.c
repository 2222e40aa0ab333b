// Each host thread's last error, and the sticky error that a kernel's fault leaves behind.
#include "runtime.h"

static __thread cudaError_t last_error;
static _Atomic cudaError_t device_error, sticky_error;

cudaError_t cpu_fail(cudaError_t error) {
    if (error) last_error = error;
    return error;
}

cudaError_t cpu_refuse(cudaError_t error, struct misuse misuse) {
    PUBLISH(misuse, &misuse);
    return cpu_fail(error);
}

cudaError_t cpu_break_rule(cudaError_t error, const char *title, const char *rule, ...) {
    va_list arguments;
    va_start(arguments, rule);
    char *text = cpu_format_list(rule, arguments);
    va_end(arguments);
    cpu_refuse(error, (struct misuse){.kind = BROKEN_RULE, .title = title, .rule = text});
    free(text);
    return error;
}

void cpu_fail_device(cudaError_t error) { device_error = error; }
cudaError_t cpu_device_error(void) { return device_error; }
bool cpu_device_failed(void) { return device_error != cudaSuccess; }
void cpu_notice_device_error(void) { sticky_error = device_error; }
cudaError_t cpu_sticky_error(void) { return sticky_error; }

void cpu_reset_errors(void) {
    device_error = cudaSuccess;
    sticky_error = cudaSuccess;
}

cudaError_t cudaPeekAtLastError(void) {
    PUBLISH(error_read);
    return last_error;
}

cudaError_t cudaGetLastError(void) {
    cudaError_t error = cudaPeekAtLastError();
    last_error = cudaSuccess;
    return error;
}

static const char unknown[] = "unrecognized error code";

const char *cudaGetErrorName(cudaError_t error) {
#define NAME(name, number, text) \
    case name: return #name;
    switch (error) { CUDA_CPU_ERRORS(NAME) }
    return unknown;
}

const char *cudaGetErrorString(cudaError_t error) {
#define TEXT(name, number, text) \
    case name: return text;
    switch (error) { CUDA_CPU_ERRORS(TEXT) }
    return unknown;
}
