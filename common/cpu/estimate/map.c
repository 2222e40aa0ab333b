// Records are found by open addressing.
#include "map.h"

static uint64_t *place_for(const struct map *map, uint64_t key) {
    for (size_t i = key * 0x9e3779b97f4a7c15U >> 32;; i++) {
        uint64_t *record = (uint64_t *)(map->records + (i & (map->capacity - 1)) * map->record_size);
        if (*record == key || !*record) return record;
    }
}

static void grow(struct map *map) {
    struct map old = *map;
    map->capacity = larger(4 * old.capacity, 256);
    map->records = cpu_allocate(map->capacity * map->record_size);
    for (size_t i = 0; i < old.capacity; i++) {
        const uint64_t *record = (uint64_t *)(old.records + i * old.record_size);
        if (*record) memcpy(place_for(map, *record), record, old.record_size);
    }
    free(old.records);
}

void *cpu_map_find(struct map *map, uint64_t key) {
    if (4 * map->count >= 3 * map->capacity) grow(map);
    uint64_t *record = place_for(map, key);
    map->count += !*record;
    *record = key;
    return record;
}

void cpu_map_clear(struct map *map) {
    free(map->records);
    *map = (struct map){map->record_size};
}
