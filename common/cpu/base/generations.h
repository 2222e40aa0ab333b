// The generations of GPU that the back end can play, each with one real card's figures.
#pragma once
#include <stdbool.h>

enum { USUAL_CAPABILITY = 90 };  // an H100's

struct generation {
    int capability;  // 86 for 8.6, which nvcc calls sm_86
    // What every GPU of the generation has in one SM
    int threads, blocks, shared_kib;
    int floats_per_double;  // the ratio of their peak rates
    // The card's own
    int sms, core_mhz, memory_mhz, bus_bits, l2_kib, memory_mib, copy_engines;
    bool has_ecc, is_integrated;
};

// The newest that is no newer than `capability`, since its programs run there too. Failing that, the oldest.
const struct generation *cpu_nearest_generation(int capability);
