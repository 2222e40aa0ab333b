// What one request costs a GPU, and the least that a request for as much data could cost.
#include "profile.h"

enum { SECTOR = 32, BANKS = 32, BANK_WIDTH = 4 };

// A small set of numbers. Lanes tend to go upward, which makes most insertions one comparison.
struct set {
    uint64_t members[WARP], largest;
    unsigned count;
};

static bool insert(struct set *set, uint64_t number) {
    if (set->count && number <= set->largest) {
        for (unsigned i = set->count; i-- > 0;) {
            if (set->members[i] == number) return false;
        }
    } else {
        set->largest = number;
    }
    set->members[set->count++] = number;
    return true;
}

// Global memory moves in 32-byte sectors. At best the bytes asked for would fill theirs.
static struct price price_global(const struct touch *lanes) {
    struct set sectors, addresses;
    sectors.count = addresses.count = addresses.largest = 0;
    unsigned bytes = 0, lanes_bytes = 0;
    unsigned repeats = 0;
    uint64_t lowest = UINT64_MAX;
    for (unsigned lane = 0; lane < WARP; lane++) {
        if (!lanes[lane].size) continue;
        lanes_bytes += lanes[lane].size;
        lowest = smaller(lowest, lanes[lane].address);
        bool is_new = insert(&addresses, lanes[lane].address);
        if (is_new) insert(&sectors, lanes[lane].address / SECTOR);
        if (is_new || lanes[lane].alone) bytes += lanes[lane].size;
        repeats += !is_new && lanes[lane].alone;
    }
    bool in_a_row = !repeats && addresses.largest - lowest < bytes;
    unsigned cost = sectors.count + repeats, usual = round_up(lanes_bytes, SECTOR) / SECTOR;
    return (struct price){cost, round_up(bytes, SECTOR) / SECTOR, larger(cost, usual) - usual, in_a_row};
}

// Constant memory serves one address a pass.
static struct price price_constant(const struct touch *lanes) {
    struct set addresses;
    addresses.count = 0;
    for (unsigned lane = 0; lane < WARP; lane++) {
        if (lanes[lane].size) insert(&addresses, lanes[lane].address);
    }
    return (struct price){addresses.count, 1, addresses.count - 1};
}

// A pass serves one word from each bank. Lanes that want the same word share it.
static unsigned passes_for(const struct touch *lanes, unsigned count) {
    struct set words;
    words.count = 0;
    uint8_t depth[BANKS] = {0};
    unsigned deepest = 0;
    for (unsigned lane = 0; lane < count; lane++) {
        uint64_t word = lanes[lane].address / BANK_WIDTH;
        if (lanes[lane].size && (lanes[lane].alone || insert(&words, word)))
            deepest = larger(deepest, ++depth[word % BANKS]);
    }
    return deepest;
}

static bool lanes_pair_up(const struct touch *lanes, unsigned distance) {
    for (unsigned lane = 0; lane < WARP; lane++) {
        const struct touch *partner = &lanes[lane ^ distance];
        if (lanes[lane].size && partner->size && lanes[lane].address != partner->address) return false;
    }
    return true;
}

// Accesses of 8 and 16 bytes go half and a quarter of a warp at a time, or twice that when lanes read in pairs.
static struct price price_shared(const struct touch *lanes, enum access_kind kind) {
    unsigned size = BANK_WIDTH;
    for (unsigned lane = 0; lane < WARP; lane++) size = larger(size, lanes[lane].size);
    unsigned at_a_time = BANKS * BANK_WIDTH / size;
    if (at_a_time < WARP && kind == READ && (lanes_pair_up(lanes, 1) || lanes_pair_up(lanes, 2))) at_a_time *= 2;
    struct price price = {0, 0};
    for (unsigned first = 0; first < WARP; first += at_a_time) {
        unsigned passes = passes_for(lanes + first, at_a_time);
        price.cost += passes;
        price.ideal += passes > 0;
    }
    price.waste = price.cost - price.ideal;
    return price;
}

struct price cpu_price(const struct touch *lanes, enum cuda_cpu_space space, enum access_kind kind) {
    if (space == CUDA_CPU_SHARED) return price_shared(lanes, kind);
    return space == CUDA_CPU_CONSTANT ? price_constant(lanes) : price_global(lanes);
}
