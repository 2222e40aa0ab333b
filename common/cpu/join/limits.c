// Adds up what each kernel needs, and what the program needs of constant memory, and holds them to nvcc's limits.
#include "join.h"

enum { MOST_SHARED = 48 << 10, MOST_CONSTANT = 64 << 10 };

static const struct {
    const char *symbol;
    enum cuda_cpu_trait trait;
} signs[] = {{"cuda_cpu_fence", CUDA_CPU_HAS_FENCE},
             {"cuda_cpu_syncwarp", CUDA_CPU_HAS_SYNCWARP},
             {"gridDim", CUDA_CPU_READS_GRID_SIZE},
             {"cuda_cpu_hint_wide", CUDA_CPU_HAS_WIDE_TYPES},
             {"cuda_cpu_hint_restrict", CUDA_CPU_HAS_RESTRICT}};

static void add_need(struct needs *needs, const struct symbol *symbol) {
    if (is_marked(symbol, CUDA_CPU_MARK_SHARED)) needs->shared_bytes += symbol->entry.st_size;
    if (strstr(symbol->name, "cuda_cpu_launch_bounds")) needs->most_threads = (int)symbol->entry.st_size - 1;
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (strcmp(symbol->name, signs[i].symbol) == 0) needs->traits |= signs[i].trait;
    }
    // A template's argument shows only in its name.
    if (strstr(symbol->name, "I6float4") || strstr(symbol->name, "I6float2") || strstr(symbol->name, "I4int4"))
        needs->traits |= CUDA_CPU_HAS_WIDE_TYPES;
}

// The search goes through variables too, since they may point at functions.
struct needs needs_of(struct symbol *kernel) {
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
            struct symbol *target = target_of(symbol->section, use);
            if (!target || is_marked(target, CUDA_CPU_MARK_HOST) || is_marked(target, CUDA_CPU_MARK_KERNEL)) continue;
            needs.takes_function_addresses |=
                target->section && is_code(target->section) && target != symbol && !is_call(symbol->section, use);
            if (target->visit == visit) continue;
            target->visit = visit;
            APPEND(waiting, target);
        }
    }
    free(waiting.items);
    return needs;
}

bool takes_function_addresses(const struct object *outline) {
    FOR_EACH_DEFINITION(symbol, outline) {
        bool is_root = is_marked(symbol, CUDA_CPU_MARK_KERNEL) || is_device_variable(symbol);
        if (is_root && needs_of(symbol).takes_function_addresses) return true;
    }
    return false;
}

void audit_limits(const struct object *outline) {
    const struct symbol *largest = NULL;
    size_t constant_bytes = 0;
    FOR_EACH_DEFINITION(symbol, outline) {
        size_t shared_bytes = is_marked(symbol, CUDA_CPU_MARK_KERNEL) ? needs_of(symbol).shared_bytes : 0;
        if (shared_bytes > MOST_SHARED) {
            report((struct place){symbol->section, 0}, true, "too much shared memory",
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
