// The handles that are alive, so that a destroyed or uninitialised one is refused.
#include <search.h>

#include "runtime.h"

static void *alive[HANDLE_KINDS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static int compare_addresses(const void *x, const void *y) { return (x > y) - (x < y); }

void *cpu_remember(enum handle_kind kind, void *handle) {
    pthread_mutex_lock(&lock);
    if (!tsearch(handle, &alive[kind], compare_addresses)) cpu_die("The CPU back end ran out of memory.");
    pthread_mutex_unlock(&lock);
    return handle;
}

void cpu_forget(enum handle_kind kind, const void *handle) {
    pthread_mutex_lock(&lock);
    tdelete(handle, &alive[kind], compare_addresses);
    pthread_mutex_unlock(&lock);
}

cudaError_t cpu_validate(enum handle_kind kind, const void *handle) {
    static const char *const titles[HANDLE_KINDS] = {[STREAM] = "stream or event that does not exist",
                                                     [EVENT] = "stream or event that does not exist",
                                                     [GRAPH] = "graph that does not exist",
                                                     [READY_GRAPH] = "graph that has not been instantiated",
                                                     [ARRAY] = "array that does not exist",
                                                     [LIBRARY_STATE] = "library handle that does not exist"};
    RETURN_IF_FAILED(cpu_sticky_error());
    pthread_mutex_lock(&lock);
    bool known = tfind(handle, &alive[kind], compare_addresses) != NULL;
    pthread_mutex_unlock(&lock);
    if (known) return cudaSuccess;
    return cpu_break_rule(
        kind == GRAPH || kind == READY_GRAPH ? cudaErrorInvalidValue : cudaErrorInvalidResourceHandle, titles[kind],
        "It was never created, or was destroyed, perhaps by cudaDeviceReset.\nCreate it before its first use.");
}

// Their memory is left alone, so that no later handle is mistaken for one of them. A library's outlives a reset.
void cpu_reset_handles(void) {
    for (enum handle_kind kind = 0; kind < LIBRARY_STATE; kind++) alive[kind] = NULL;
}
