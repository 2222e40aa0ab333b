// Stands in for malloc, to know how large the host's buffers are. The C and C++ libraries allocate through it too.
#include <pthread.h>
#include <search.h>

#include "check.h"

struct buffer {
    const char *start;
    size_t size;
};

static void *buffers;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static __thread volatile bool is_inside;  // the tree allocates too

static void enter(void) {
    is_inside = true;
    cpu_locks_held++;
    pthread_mutex_lock(&lock);
}

static void leave(void) {
    pthread_mutex_unlock(&lock);
    cpu_locks_held--;
    is_inside = false;
}

// Buffers that overlap compare equal.
static int compare_buffers(const void *first, const void *second) {
    const struct buffer *x = first, *y = second;
    return (x->start >= y->start + y->size) - (y->start >= x->start + x->size);
}

static struct buffer *find(const char *address) {
    struct buffer **found = tfind(&(struct buffer){address, 1}, &buffers, compare_buffers);
    return found ? *found : NULL;
}

static void *remember(void *memory, size_t size) {
    if (!memory || !size || is_inside || in_kernel()) return memory;
    enter();
    struct buffer *buffer = cpu_allocate(sizeof *buffer);
    *buffer = (struct buffer){memory, size};
    tsearch(buffer, &buffers, compare_buffers);
    leave();
    return memory;
}

static void forget(void *memory) {
    if (!memory || is_inside) return;
    enter();
    struct buffer *buffer = find(memory);
    if (buffer) tdelete(buffer, &buffers, compare_buffers);
    cpu_system_free(buffer);
    leave();
}

const char *cpu_find_heap_block(const char *address, size_t *size) {
    enter();
    const struct buffer *buffer = find(address);
    const char *start = buffer ? buffer->start : NULL;
    *size = buffer ? buffer->size : 0;
    leave();
    return start;
}

void *malloc(size_t size) { return remember(mark_host_buffer(cpu_system_realloc(NULL, size), size), size); }
void *calloc(size_t count, size_t size) { return remember(cpu_system_calloc(count, size), count * size); }

void *realloc(void *memory, size_t size) {
    forget(memory);
    return remember(cpu_system_realloc(memory, size), size);
}

void free(void *memory) {
    if (cpu_is_arena(memory)) {
        cpu_add_finding(error_at(cpu_current_site(), "CUDA's memory freed by the host"),
                        "free or delete is given memory that CUDA allocated.\nMatch cudaMalloc and cudaMallocManaged "
                        "with cudaFree, and cudaMallocHost with cudaFreeHost.");
        cpu_stop_program();
    }
    forget(memory);
    cpu_system_free(memory);
}
