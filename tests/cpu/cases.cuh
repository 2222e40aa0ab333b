// Many small programs in one executable, so that it is compiled once. Each CASE is run by name.
//
// A comment of the form `// NAME: error: TITLE` marks the line at which case NAME must get its first finding.
// A case without one must get none, and must meet its EXPECTs.
#pragma once
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Case {
    const char *name;
    void (*run)();
    Case *next;
};
static Case *cases;

#define CASE(name)                                            \
    static void case_##name();                                \
    static Case entry_##name = {#name, case_##name, cases};   \
    static const bool added_##name = (cases = &entry_##name); \
    static void case_##name()

#define EXPECT(condition)                                                            \
    do {                                                                             \
        if (!(condition)) {                                                          \
            fprintf(stderr, "%s:%d: expected %s\n", __FILE__, __LINE__, #condition); \
            exit(9);                                                                 \
        }                                                                            \
    } while (0)

template <class T>
T *on_device(size_t count) {
    T *memory;
    EXPECT(cudaMalloc(&memory, count * sizeof(T)) == cudaSuccess);
    return memory;
}

template <class T>
T *zeroed_on_device(size_t count) {
    T *memory = on_device<T>(count);
    cudaMemset(memory, 0, count * sizeof(T));
    return memory;
}

// Managed memory that holds 0, 1, 2...
template <class T>
T *counting(size_t count) {
    T *memory;
    EXPECT(cudaMallocManaged(&memory, count * sizeof(T)) == cudaSuccess);
    for (size_t i = 0; i < count; i++) memory[i] = (T)i;
    return memory;
}

template <class T>
T fetch(const T *device_pointer) {
    T value;
    EXPECT(cudaGetLastError() == cudaSuccess);
    EXPECT(cudaMemcpy(&value, device_pointer, sizeof value, cudaMemcpyDefault) == cudaSuccess);
    return value;
}

int main(int argc, char **argv) {
    for (const Case *entry = cases; entry; entry = entry->next) {
        if (argc < 2) puts(entry->name);
        if (argc < 2 || strcmp(argv[1], entry->name) != 0) continue;
        entry->run();
        cudaDeviceSynchronize();
        return 0;
    }
    return argc < 2 ? 0 : 2;
}
