// Shared memory. Each worker gives each __shared__ variable a slot of its own, once, and its blocks reuse it.
#include "block.h"

// A variable starts in the middle of its slot, so an overrun either way meets no other. Slot 0 is the dynamic array.
enum { SLOT = 512 << 10, SLOTS = CUDA_CPU_SHARED_ADDRESSES / SLOT };

__thread char *cuda_cpu_shared_memory;
static __thread struct region *slots;
static __thread unsigned slots_used;

static char *add_variable(size_t size, const char *name) {
    if (slots_used == SLOTS) cpu_die("The CPU back end supports %d __shared__ variables in a program.", SLOTS - 1);
    struct region *region = &slots[slots_used];
    size_t stagger = (size_t)slots_used++ % 16 * 1024;  // so that variables do not compete for the same cache sets
    char *base = cuda_cpu_shared_memory + (region - slots) * SLOT + SLOT / 2 + stagger;
    *region =
        (struct region){.base = base, .size = size, .space = CUDA_CPU_SHARED, .origin = FROM_DECLARATION, .name = name};
    PUBLISH(region_made, region);
    return memset(base, 0xff, size);  // a GPU does not clear it either
}

void cpu_prepare_shared(size_t dynamic_size) {
    if (!slots) {
        cuda_cpu_shared_memory = cpu_reserve(CUDA_CPU_SHARED_ADDRESSES);
        slots = cpu_allocate(SLOTS * sizeof *slots);
        add_variable(MAX_SHARED, NULL);
    }
    slots[0].size = dynamic_size;
}

// Variables outside functions are set up together, so a host thread may ask for one that it will never use.
void *cuda_cpu_static_shared(size_t size, const char *name) { return in_kernel() ? add_variable(size, name) : NULL; }
void *cuda_cpu_dynamic_shared(void) { return in_kernel() ? slots[0].base : NULL; }

struct region *cpu_find_shared(const void *address) {
    size_t slot = ((uintptr_t)address - (uintptr_t)cuda_cpu_shared_memory) / SLOT;
    return slot < slots_used ? &slots[slot] : NULL;
}
