// Hands out memory, and finds the region that an address belongs to.
//
// Two arenas of addresses are reserved: one for the device, closed to the host between operations, and one
// for pinned and managed memory. A table names the owner of each granule. Margins keep an overrun from
// reaching the next allocation. Variables and registered memory lie elsewhere, and are kept in a list.
#include <sys/mman.h>

#include "runtime.h"

enum { GRANULE = 64 << 10, WIDE_MARGIN = 16 << 20, MAX_MARGIN = 256 << 20, WORTH_HUGE_PAGES = 4 << 20 };

static struct arena {
    size_t start, end, cursor, high_water;  // in granules
    size_t bytes_used;
} device, host;

static char *addresses;
static size_t address_bytes;
static struct region **owners;
static struct region *_Atomic adopted;
static bool device_open;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void reserve_arenas(void) {
    size_t granules = (4 * cpu_properties()->totalGlobalMem + ((size_t)64 << 30)) / GRANULE;
    device = (struct arena){.end = granules};
    host = (struct arena){.start = granules, .end = 2 * granules, .cursor = granules, .high_water = granules};
    owners = cpu_reserve(2 * granules * sizeof(struct region *), PROT_READ | PROT_WRITE);
    addresses = cpu_reserve(2 * granules * GRANULE, PROT_NONE);
    __atomic_store_n(&address_bytes, 2 * granules * GRANULE, __ATOMIC_RELEASE);
}

static void protect(size_t first, size_t end, bool open) {
    if (mprotect(addresses + first * GRANULE, (end - first) * GRANULE, open ? PROT_READ | PROT_WRITE : PROT_NONE) !=
        0) {
        cpu_die("The CPU back end could not map its device memory. Try a smaller size.");
    }
}

static struct arena *arena_of(enum cuda_cpu_space space) { return space == CUDA_CPU_DEVICE ? &device : &host; }

// The first of `count` free granules in a row at or after `first`, or the arena's end.
static size_t find_room(const struct arena *arena, size_t first, size_t count) {
    for (size_t granule = first; granule < arena->end; granule++) {
        if (owners[granule] && !owners[granule]->released) {
            first = granule + 1;
        } else if (granule + 1 - first == count) {
            return first;
        }
    }
    return arena->end;
}

// A freed region stays in the table until its addresses are needed, so that a late access can be explained.
static void claim(struct arena *arena, struct region *region, size_t first, size_t count) {
    for (size_t granule = first; granule < first + count; granule++) {
        if (owners[granule] && --owners[granule]->granules_held == 0) free(owners[granule]);
        owners[granule] = region;
    }
    region->granules_held = count;
    arena->cursor = first + count;
    arena->bytes_used += region->size;
    if (arena->cursor > arena->high_water) {
        if (arena == &host || device_open) protect(arena->high_water, arena->cursor, true);
        arena->high_water = arena->cursor;
    }
}

static struct region *place(struct region wanted) {
    struct arena *arena = arena_of(wanted.space);
    if (wanted.size > cpu_properties()->totalGlobalMem - arena->bytes_used) return NULL;
    size_t span = round_up(wanted.size, GRANULE);
    bool addresses_to_spare = CHECKING && arena->high_water - arena->start < (arena->end - arena->start) / 4;
    wanted.margin = smaller(larger(span, addresses_to_spare ? WIDE_MARGIN : 0), MAX_MARGIN);
    size_t count = (span + 2 * wanted.margin) / GRANULE;
    size_t first = find_room(arena, arena->cursor, count);
    if (first == arena->end) first = find_room(arena, arena->start, count);
    if (first == arena->end) return NULL;

    struct region *region = cpu_allocate(sizeof *region);
    *region = wanted;
    region->base = addresses + first * GRANULE + wanted.margin;
    if (span >= WORTH_HUGE_PAGES) madvise(region->base, span, MADV_HUGEPAGE);
    claim(arena, region, first, count);
    CHECKED(cpu_check_region_made(region));
    return region;
}

struct region *cpu_new_region(size_t size, enum cuda_cpu_space space, enum origin origin, const char *site) {
    cpu_lock(&lock);
    if (!addresses) reserve_arenas();
    struct region *region = place((struct region){.size = size, .space = space, .origin = origin, .made_at = site});
    cpu_unlock(&lock);
    return region;
}

struct region *cpu_adopt_region(struct region wanted) {
    struct region *region = cpu_allocate(sizeof *region);
    *region = wanted;
    CHECKED(cpu_check_region_made(region));
    cpu_lock(&lock);
    region->next = adopted;
    adopted = region;
    cpu_unlock(&lock);
    return region;
}

static void release(struct region *region) {
    CHECKED(cpu_check_region_released(region));
    region->released = true;
    if (region->origin == FROM_REGISTER) return;
    struct arena *arena = arena_of(region->space);
    char *start = region->base - region->margin;
    size_t bytes = (size_t)region->granules_held * GRANULE;
    madvise(start, bytes, MADV_DONTNEED);
    if (region->size > WORTH_HUGE_PAGES - GRANULE) madvise(start, bytes, MADV_NOHUGEPAGE);
    arena->bytes_used -= region->size;
    // The checker puts off reusing addresses for as long as it can, to catch use after free.
    if (!CHECKING) arena->cursor = smaller(arena->cursor, (size_t)(start - addresses) / GRANULE);
}

void cpu_release_region(struct region *region) {
    cpu_lock(&lock);
    release(region);
    cpu_unlock(&lock);
}

static void release_arena(const struct arena *arena, const char *site) {
    for (size_t granule = arena->start; granule < arena->high_water; granule++) {
        struct region *region = owners[granule];
        if (!region || region->released) continue;
        region->freed_at = site;
        release(region);
    }
}

void cpu_release_all_regions(void) {
    const char *site = CHECKING ? cpu_current_site() : CALL_SITE;
    cpu_lock(&lock);
    release_arena(&device, site);
    release_arena(&host, site);
    for (struct region *region = adopted; region; region = region->next) {
        if (region->origin == FROM_REGISTER && !region->released) release(region);
    }
    cpu_unlock(&lock);
}

bool cpu_is_arena(const void *address) { return within(address, addresses, address_bytes); }

struct region *cpu_find_region(const void *address) {
    if (cpu_is_arena(address)) return owners[((const char *)address - addresses) / GRANULE];
    for (struct region *region = adopted; region; region = region->next) {
        if (within(address, region->base, region->size) && !region->released) return region;
    }
    return NULL;
}

size_t cpu_device_bytes_used(void) { return device.bytes_used; }

// Closing makes the host crash on a device pointer, as it would with a GPU. It takes time in step with the
// memory in use, so it is left out whenever it has cost more than a twentieth of the run.
static void set_device_open(bool open) {
    static double first_call, seconds_spent;
    cpu_lock(&lock);
    double start = cpu_seconds();
    if (!first_call) first_call = start;
    if (open != device_open && (open || seconds_spent < 0.01 + (start - first_call) / 20)) {
        if (addresses) protect(device.start, device.high_water, open);
        device_open = open;
        seconds_spent += cpu_seconds() - start;
    }
    cpu_unlock(&lock);
}

void cpu_open_device_memory(void) { set_device_open(true); }
void cpu_close_device_memory(void) { set_device_open(false); }
