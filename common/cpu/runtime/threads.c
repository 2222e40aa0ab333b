// The runtime's own threads, locks and clock.
#include <time.h>

#include "runtime.h"

enum { THREAD_STACK_BYTES = 8 << 20 };  // whatever `ulimit -s` says

__thread volatile int cpu_locks_held;

void cpu_start_thread(void *(*main)(void *)) {
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
    int error = pthread_create(&thread, &attributes, main, NULL);
    if (error) cpu_die("The CPU back end could not start a thread: %s. Try CUDA_CPU_CORES=1.", strerror(error));
    pthread_attr_destroy(&attributes);
    pthread_detach(thread);
}

void cpu_lock(pthread_mutex_t *lock) {
    cpu_locks_held++;
    pthread_mutex_lock(lock);
}

void cpu_unlock(pthread_mutex_t *lock) {
    pthread_mutex_unlock(lock);
    cpu_locks_held--;
}

double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
