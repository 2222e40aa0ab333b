// The addresses that allocations lie in: who owns each, which are mapped, and which the device has open.
//
// Only addresses that are in use are mapped, a chunk at a time, so the vast gaps between allocations cost nothing under
// `ulimit -v`. Device memory is closed, so that the host crashes on a device pointer as it would with a GPU. The device
// opens the chunks that it needs, and closing them again takes time in step with the work done, not with the memory
// allocated.
#include "runtime.h"

enum { CHUNK = 2 << 20 };

struct chunk {
    struct region *owners[CHUNK / GRANULE];
    unsigned users;  // it is mapped while it has any
    bool closed;
};

static char *addresses;
static size_t address_bytes;
static struct chunk **chunks;
static LIST(size_t) opened;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

char *cpu_prepare_pages(size_t *size) {
    addresses = cpu_quiet_addresses(size);
    chunks = cpu_reserve(*size / CHUNK * sizeof(struct chunk *));
    __atomic_store_n(&address_bytes, *size, __ATOMIC_RELEASE);
    return addresses;
}

bool cpu_is_arena(const void *address) { return within(address, addresses, address_bytes); }

static size_t number_of(const void *address) { return ((const char *)address - addresses) / CHUNK; }

static struct chunk *make_chunk(size_t number) {
    if (!chunks[number]) chunks[number] = cpu_allocate(sizeof(struct chunk));
    return chunks[number];
}

struct region *cpu_owner(const void *address) {
    const struct chunk *chunk = chunks[number_of(address)];
    return chunk ? chunk->owners[(uintptr_t)address % CHUNK / GRANULE] : NULL;
}

void cpu_set_owner(const void *granule, struct region *owner) {
    make_chunk(number_of(granule))->owners[(uintptr_t)granule % CHUNK / GRANULE] = owner;
}

// Of the chunks from *first to *last, leaves those that have no user. Only the two ends can have another.
static bool narrow_to_unused(size_t *first, size_t *last) {
    if (make_chunk(*first)->users) ++*first;
    if (*first <= *last && make_chunk(*last)->users) --*last;
    return *first <= *last;
}

bool cpu_map_pages(char *start, size_t size, bool for_device) {
    size_t first = number_of(start), last = number_of(start + size - 1);
    size_t first_new = first, last_new = last;
    cpu_lock(&lock);
    bool mapped = !narrow_to_unused(&first_new, &last_new) ||
                  cpu_reserve_at(addresses + first_new * CHUNK, (last_new + 1 - first_new) * CHUNK, !for_device);
    for (size_t number = first; mapped && number <= last; number++) {
        if (make_chunk(number)->users++ == 0) chunks[number]->closed = for_device;
    }
    cpu_unlock(&lock);
    return mapped;
}

void cpu_unmap_pages(char *start, size_t size) {
    size_t first = number_of(start), last = number_of(start + size - 1);
    cpu_lock(&lock);
    cpu_discard(start, size);
    for (size_t number = first; number <= last; number++) chunks[number]->users--;
    if (narrow_to_unused(&first, &last)) cpu_unreserve(addresses + first * CHUNK, (last + 1 - first) * CHUNK);
    cpu_unlock(&lock);
}

static bool is_mapped(size_t number) { return chunks[number] && chunks[number]->users; }
static bool is_closed(size_t number) { return is_mapped(number) && chunks[number]->closed; }

bool cpu_open_pages(const void *start, size_t size) {
    if (!cpu_is_arena(start) || !is_mapped(number_of(start))) return false;
    size_t last = number_of((const char *)start + size - 1);
    if (last == number_of(start) && !is_closed(last)) return true;
    cpu_lock(&lock);
    for (size_t first = number_of(start), end; first <= last; first = end + 1) {
        for (end = first; end <= last && is_closed(end); end++) APPEND(opened, end);
        if (end > first) cpu_protect(addresses + first * CHUNK, (end - first) * CHUNK, true);
        for (size_t number = first; number < end; number++) chunks[number]->closed = false;
    }
    cpu_unlock(&lock);
    return true;
}

void cpu_close_pages(void) {
    cpu_lock(&lock);
    for (size_t i = 0; i < opened.count;) {
        size_t first = opened.items[i], end = first;
        for (; i < opened.count && opened.items[i] == end && is_mapped(end); i++) chunks[end++]->closed = true;
        if (end > first) {
            cpu_protect(addresses + first * CHUNK, (end - first) * CHUNK, false);
        } else {
            i++;
        }
    }
    opened.count = 0;
    cpu_unlock(&lock);
}
