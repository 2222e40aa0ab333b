// Adds up what each kernel needs, and what the program needs of constant memory, and holds them to nvcc's limits.
#include "join.h"

enum { MOST_SHARED = 48 << 10, MOST_CONSTANT = 64 << 10 };

static void add_need(struct needs *needs, const struct symbol *symbol) {
    if (is_marked(symbol, CUDA_CPU_MARK_SHARED)) needs->shared_bytes += symbol->entry.st_size;
    if (strstr(symbol->name, "cuda_cpu_launch_bounds")) needs->most_threads = (int)symbol->entry.st_size - 1;
    needs->has_fence |= strcmp(symbol->name, "cuda_cpu_fence") == 0;
    needs->has_syncwarp |= strcmp(symbol->name, "cuda_cpu_syncwarp") == 0;
}

// The search goes through variables too, since they may point at functions.
struct needs needs_of(const struct object *outline, struct symbol *kernel) {
    static size_t visit;
    struct needs needs = {0};
    LIST(struct symbol *) waiting = {0};
    APPEND(waiting, kernel);
    kernel->visit = ++visit;
    while (waiting.count) {
        struct symbol *symbol = waiting.items[--waiting.count];
        symbol->used_by_kernel = true;
        add_need(&needs, symbol);
        if (!symbol->section) continue;
        FOR_EACH_RELOCATION(use, symbol->section) {
            struct symbol *target = target_of(outline, use);
            if (!target || target->visit == visit || is_marked(target, CUDA_CPU_MARK_HOST) ||
                is_marked(target, CUDA_CPU_MARK_KERNEL))
                continue;
            target->visit = visit;
            APPEND(waiting, target);
        }
    }
    free(waiting.items);
    return needs;
}

void audit_limits(const struct object *outline) {
    const struct symbol *largest = NULL;
    size_t constant_bytes = 0;
    FOR_EACH_DEFINITION(symbol, outline) {
        size_t shared_bytes = is_marked(symbol, CUDA_CPU_MARK_KERNEL) ? needs_of(outline, symbol).shared_bytes : 0;
        if (shared_bytes > MOST_SHARED) {
            report((struct place){outline, symbol->section, 0}, true, "too much shared memory",
                   "`%s` and the functions that it calls declare %zu bytes, and %d are allowed.\n"
                   "Use smaller tiles, or dynamic shared memory with cudaFuncSetAttribute.",
                   short_name(symbol->name), shared_bytes, MOST_SHARED);
        }
        if (!is_marked(symbol, CUDA_CPU_MARK_CONSTANT)) continue;
        constant_bytes += symbol->entry.st_size;
        if (!largest || symbol->entry.st_size > largest->entry.st_size) largest = symbol;
    }
    if (largest && constant_bytes > MOST_CONSTANT) {
        report(place_of_variable(outline, largest), true, "too much constant memory",
               "The __constant__ variables take %zu bytes in all, and %d are allowed.\nMake `%s` __device__, or "
               "allocate it with cudaMalloc.",
               constant_bytes, MOST_CONSTANT, short_name(largest->name));
    }
}
