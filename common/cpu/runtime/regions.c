// Places allocations, and finds the region that an address belongs to.
//
// There are two arenas: one for the device, and one for pinned and managed memory. Each allocation owns a margin on
// both sides, so that an overrun is known for what it is. While accesses are watched, allocations also lie so far apart
// that no 32-bit index reaches from one to another. Variables and registered memory lie elsewhere, in a list.
#include "runtime.h"

#define GIGABYTE ((size_t)1 << 30)
#define SLOT (64 * GIGABYTE)
enum { WIDE_MARGIN = 16 << 20, MAX_MARGIN = 256 << 20, MAX_SLOTS = 240 };

struct allocation {
    struct region region;
    size_t margin;
    size_t granules_held;  // a freed allocation stays on record until they are all needed, to explain a late access
    struct slot *slot;
    size_t index;  // in `live`
};

struct slot {
    size_t used;
    bool taken;
};

// First come the allocations that lie side by side, and then the slots, for those that lie far apart.
static struct arena {
    char *start, *end, *cursor;
    size_t bytes_used;
    struct slot slots[MAX_SLOTS];
    size_t slot_count, next_slot;
} device, host;

struct adopted {
    struct region region;
    struct adopted *next;
};
static struct adopted *_Atomic adopted;
static LIST(struct allocation *) live;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void lay_out(struct arena *arena, char *start, size_t size) {
    size_t close_packed = smaller(round_up(4 * cpu_properties()->totalGlobalMem + SLOT, SLOT), size);
    arena->start = arena->cursor = start;
    arena->end = start + close_packed - GIGABYTE;
    arena->slot_count = cpu_accesses_are_watched ? smaller((size - close_packed) / SLOT, MAX_SLOTS) : 0;
}

static struct arena *arena_of(enum cuda_cpu_space space) { return space == CUDA_CPU_DEVICE ? &device : &host; }

// The first `size` free bytes in a row from `first` on, or null.
static char *find_room(const struct arena *arena, char *first, size_t size) {
    for (char *granule = first; granule < arena->end; granule += GRANULE) {
        const struct region *owner = cpu_owner(granule);
        if (owner && !owner->released) {
            first = granule + GRANULE;
        } else if ((size_t)(granule + GRANULE - first) == size) {
            return first;
        }
    }
    return NULL;
}

// Even within a slot, addresses are used again as late as possible.
static char *take_slot(struct arena *arena, struct allocation *allocation, size_t size) {
    for (size_t tries = 0; tries < arena->slot_count && size <= SLOT / 8; tries++) {
        size_t number = arena->next_slot++ % arena->slot_count;
        struct slot *slot = &arena->slots[number];
        if (slot->taken) continue;
        if (slot->used > GIGABYTE) slot->used = 0;
        slot->used += size;
        allocation->slot = slot;
        return arena->end + number * SLOT + SLOT / 2 + slot->used - size;
    }
    return NULL;
}

static size_t span_of(const struct allocation *allocation) { return round_up(allocation->region.size, GRANULE); }

static char *choose_place(struct arena *arena, struct allocation *allocation) {
    size_t span = span_of(allocation);
    allocation->margin = smaller(larger(span, WIDE_MARGIN), MAX_MARGIN);
    char *start = take_slot(arena, allocation, span + 2 * allocation->margin);
    if (start) return start;
    allocation->margin = smaller(span, MAX_MARGIN);
    size_t size = span + 2 * allocation->margin;
    start = find_room(arena, arena->cursor, size);
    if (!start) start = find_room(arena, arena->start, size);
    if (start) arena->cursor = start + size;
    return start;
}

static void claim(struct allocation *allocation, char *start) {
    allocation->granules_held = (span_of(allocation) + 2 * allocation->margin) / GRANULE;
    for (size_t i = 0; i < allocation->granules_held; i++) {
        struct allocation *old = (struct allocation *)cpu_owner(start + i * GRANULE);
        if (old && --old->granules_held == 0) free(old);
        cpu_set_owner(start + i * GRANULE, &allocation->region);
    }
    if (allocation->slot) allocation->slot->taken = true;
}

// A granule is mapped on each side, since on a GPU a small overrun seldom crashes.
static struct region *place(struct region wanted) {
    struct arena *arena = arena_of(wanted.space);
    if (wanted.size > cpu_properties()->totalGlobalMem - arena->bytes_used) return NULL;
    struct allocation placed = {.region = wanted};
    char *start = choose_place(arena, &placed);
    if (!start) return NULL;
    placed.region.base = start + placed.margin;
    if (!cpu_map_pages(placed.region.base - GRANULE, span_of(&placed) + 2 * GRANULE, arena == &device)) return NULL;
    cpu_use_huge_pages(placed.region.base, span_of(&placed), true);

    placed.index = live.count;
    struct allocation *allocation = memcpy(cpu_allocate(sizeof placed), &placed, sizeof placed);
    claim(allocation, start);
    APPEND(live, allocation);
    arena->bytes_used += wanted.size;
    return &allocation->region;
}

struct region *cpu_new_region(size_t size, enum cuda_cpu_space space, enum origin origin, const char *site) {
    cpu_lock(&lock);
    if (!device.start) {
        size_t bytes;
        char *addresses = cpu_prepare_pages(&bytes);
        lay_out(&device, addresses, bytes / 2);
        lay_out(&host, addresses + bytes / 2, bytes / 2);
    }
    struct region *region = place((struct region){.size = size, .space = space, .origin = origin, .made_at = site});
    cpu_unlock(&lock);
    if (region) PUBLISH(region_made, region);
    return region;
}

void cpu_adopt_region(struct region region) {
    struct adopted *entry = cpu_allocate(sizeof *entry);
    entry->region = region;
    PUBLISH(region_made, &entry->region);
    cpu_lock(&lock);
    entry->next = adopted;
    adopted = entry;
    cpu_unlock(&lock);
}

static void give_back(struct allocation *allocation) {
    struct region *region = &allocation->region;
    struct arena *arena = arena_of(region->space);
    cpu_unmap_pages(region->base - GRANULE, span_of(allocation) + 2 * GRANULE);
    arena->bytes_used -= region->size;
    live.items[allocation->index] = live.items[--live.count];
    live.items[allocation->index]->index = allocation->index;
    if (allocation->slot) allocation->slot->taken = false;
    // While accesses are watched, reusing addresses is put off for as long as possible, to catch use after free.
    char *start = region->base - allocation->margin;
    if (!cpu_accesses_are_watched && start < arena->cursor) arena->cursor = start;
}

void cpu_release_region(struct region *region) {
    PUBLISH(region_released, region);
    cpu_lock(&lock);
    region->released = true;
    if (region->origin != FROM_REGISTER) give_back((struct allocation *)region);
    cpu_unlock(&lock);
}

// As on a GPU, what came from cudaMallocAsync outlives a reset.
void cpu_release_all_regions(const char *site) {
    for (size_t i = live.count; i-- > 0;) {
        struct region *region = &live.items[i]->region;
        if (region->origin == FROM_POOL) continue;
        region->freed_at = site;
        cpu_release_region(region);
    }
    for (struct adopted *entry = adopted; entry; entry = entry->next) {
        if (entry->region.origin == FROM_REGISTER && !entry->region.released) cpu_release_region(&entry->region);
    }
}

struct region *cpu_find_region(const void *address) {
    if (cpu_is_arena(address)) return cpu_owner(address);
    if (in_kernel() && cuda_cpu_is_shared(address)) return cpu_find_shared(address);
    for (struct adopted *entry = adopted; entry; entry = entry->next) {
        if (within(address, entry->region.base, entry->region.size) && !entry->region.released) return &entry->region;
    }
    return NULL;
}

size_t cpu_device_bytes_used(void) { return device.bytes_used; }
