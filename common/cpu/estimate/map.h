// A hash table from numbers other than 0 to records, which begin with their key and are zero at first.
#pragma once
#include "../base/base.h"

struct map {
    size_t record_size;
    char *records;
    size_t count, capacity;
};
void *cpu_map_find(struct map *map, uint64_t key);  // which may move the other records
void cpu_map_clear(struct map *map);
// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define FOR_EACH_RECORD(T, record, map)                                                             \
    for (T *record = (T *)(map)->records; record < (T *)(map)->records + (map)->capacity; record++) \
        if (record->key)
// NOLINTEND(bugprone-macro-parentheses)
