// Searches, strings and games.
#include "../cases.h"

// Binary searches in a sorted table

constexpr int TABLE = 16 * M, QUERIES = 2 * M;

__global__ void find_places(int *places, const int *table, int size, const int *queries, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int wanted = queries[i], low = 0, high = size;
    while (low < high) {
        int middle = (low + high) / 2;
        if (table[middle] < wanted) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    places[i] = low;
}

// Sorted numbers, spread over the range from 0 to 4 * TABLE.
static int *rising(int n) {
    int step = 4 * TABLE / n;
    return array_of<int>(n, [=](size_t i) { return (int)i * step + (int)random_between(0, step); });
}

static void search_for(int *queries) {
    int *table = rising(TABLE), *places = zeros<int>(QUERIES);
    measure([&] { find_places<<<QUERIES / 256, 256>>>(places, table, TABLE, queries, QUERIES); });
}

CASE("search/random") { search_for(uniform<int>(QUERIES, 0, 4 * TABLE)); }
CASE("search/sorted") { search_for(rising(QUERIES)); }

// Filling a hash set, with linear probing. A slot of 0 is empty.

__global__ void insert_keys(unsigned *slots, unsigned mask, const unsigned *keys, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        unsigned key = keys[i], hash = key * 2654435761u;
        hash = (hash ^ hash >> 15) * 2654435761u;
        for (unsigned slot = (hash ^ hash >> 16) & mask;; slot = (slot + 1) & mask) {
            unsigned found = atomicCAS(&slots[slot], 0u, key);
            if (found == 0 || found == key) break;
        }
    }
}

CASE("hash_set/insert") {
    const int n = 2500000, size = 4 * M;
    unsigned *keys = uniform<unsigned>(n, 1, 4e9), *slots = zeros<unsigned>(size);
    measure([&] { insert_keys<<<1024, 256>>>(slots, size - 1, keys, n); });
}

// The edit distance from one piece of DNA to each of many

constexpr int READS = 100000, BASES = 48, MOST_BASES = 64;

__global__ void edit_by_rows(int *distances, const unsigned char *reads, const unsigned char *pattern, int length,
                             int n) {
    int read = blockIdx.x * blockDim.x + threadIdx.x;
    if (read >= n) return;
    int row[MOST_BASES + 1];
    for (int j = 0; j <= length; j++) row[j] = j;
    for (int i = 0; i < length; i++) {
        unsigned char base = reads[read * length + i];
        int diagonal = row[0];
        row[0] = i + 1;
        for (int j = 1; j <= length; j++) {
            int best = min(diagonal + (base != pattern[j - 1]), min(row[j], row[j - 1]) + 1);
            diagonal = row[j];
            row[j] = best;
        }
    }
    distances[read] = row[length];
}

// Myers's method keeps a row as two words: where it rises by one, and where it falls.
__global__ void edit_by_bits(int *distances, const unsigned char *reads, const unsigned char *pattern, int length,
                             int n) {
    __shared__ unsigned long long places_of[4];
    if (threadIdx.x < 4) {
        unsigned long long places = 0;
        for (int j = 0; j < length; j++) places |= (unsigned long long)(pattern[j] == threadIdx.x) << j;
        places_of[threadIdx.x] = places;
    }
    __syncthreads();
    int read = blockIdx.x * blockDim.x + threadIdx.x;
    if (read >= n) return;
    unsigned long long rises = ~0ull, falls = 0, last = 1ull << (length - 1);
    int distance = length;
    for (int i = 0; i < length; i++) {
        unsigned long long matches = places_of[reads[read * length + i]];
        unsigned long long level = (((matches & rises) + rises) ^ rises) | matches | falls;
        unsigned long long grew = falls | ~(level | rises), shrank = rises & level;
        distance += ((grew & last) != 0) - ((shrank & last) != 0);
        grew = grew << 1 | 1;
        rises = shrank << 1 | ~(level | grew);
        falls = grew & level;
    }
    distances[read] = distance;
}

CASE("edit_distance/rows") {
    unsigned char *reads = uniform<unsigned char>(READS * BASES, 0, 4), *pattern = uniform<unsigned char>(BASES, 0, 4);
    int *distances = zeros<int>(READS);
    measure([&] { edit_by_rows<<<blocks_for(READS, 128), 128>>>(distances, reads, pattern, BASES, READS); });
}
CASE("edit_distance/bits") {
    unsigned char *reads = uniform<unsigned char>(READS * BASES, 0, 4), *pattern = uniform<unsigned char>(BASES, 0, 4);
    int *distances = zeros<int>(READS);
    measure([&] { edit_by_bits<<<blocks_for(READS, 128), 128>>>(distances, reads, pattern, BASES, READS); });
}

// A generation of the Game of Life, on a board whose edges wrap round

constexpr int BOARD = 4000;

__global__ void life_modulo(unsigned char *next, const unsigned char *now, int size) {
    int cell = blockIdx.x * blockDim.x + threadIdx.x;
    if (cell >= size * size) return;
    int row = cell / size, column = cell % size, neighbours = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            if (dx != 0 || dy != 0) neighbours += now[(row + dy + size) % size * size + (column + dx + size) % size];
    next[cell] = neighbours == 3 || (neighbours == 2 && now[cell]);
}

// Each thread takes four cells, as the bytes of a word. No byte's count can overflow into the next.
__global__ void life_words(unsigned *__restrict__ next, const unsigned *__restrict__ now, int words, int size) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
    if (x >= words) return;
    const unsigned *above = now + (y == 0 ? size - 1 : y - 1) * words, *row = now + y * words;
    const unsigned *beneath = now + (y == size - 1 ? 0 : y + 1) * words;
    auto column_sums = [=](int at) { return above[at] + row[at] + beneath[at]; };
    unsigned left = column_sums(x == 0 ? words - 1 : x - 1), right = column_sums(x == words - 1 ? 0 : x + 1);
    unsigned middle = column_sums(x), alive = row[x];
    unsigned neighbours = (middle << 8 | left >> 24) + middle + (middle >> 8 | right << 24) - alive;
    unsigned wrong = (neighbours | alive) ^ 0x03030303;  // a byte of 0 where the cell lives
    next[y * words + x] = ~(wrong | wrong >> 1 | wrong >> 2 | wrong >> 3) & 0x01010101;
}

CASE("life/modulo") {
    unsigned char *now = uniform<unsigned char>(BOARD * BOARD, 0, 2), *next = zeros<unsigned char>(BOARD * BOARD);
    measure([&] { life_modulo<<<blocks_for(BOARD * BOARD, 256), 256>>>(next, now, BOARD); });
}
CASE("life/words") {
    const int words = BOARD / 4;
    unsigned *now = (unsigned *)uniform<unsigned char>(BOARD * BOARD, 0, 2), *next = zeros<unsigned>(BOARD * words);
    measure([&] { life_words<<<dim3(blocks_for(words, 256), BOARD), 256>>>(next, now, words, BOARD); });
}

// The 0/1 knapsack problem. Each item needs the row before it, so one block does all the work.

constexpr int ITEMS = 1000, CAPACITY = 4095;

__global__ void knapsack(int *answer, const int *weights, const int *worths, int items) {
    __shared__ int best[2][CAPACITY + 1];
    for (int room = threadIdx.x; room <= CAPACITY; room += blockDim.x) best[0][room] = 0;
    __syncthreads();
    for (int item = 0; item < items; item++) {
        int weight = weights[item], worth = worths[item], from = item % 2;
        for (int room = threadIdx.x; room <= CAPACITY; room += blockDim.x) {
            int without = best[from][room];
            best[1 - from][room] = room < weight ? without : max(without, best[from][room - weight] + worth);
        }
        __syncthreads();
    }
    if (threadIdx.x == 0) *answer = best[items % 2][CAPACITY];
}

CASE("knapsack/one_block") {
    int *weights = uniform<int>(ITEMS, 1, 200), *worths = uniform<int>(ITEMS, 1, 1000), *answer = zeros<int>(1);
    measure([&] { knapsack<<<1, 1024>>>(answer, weights, worths, ITEMS); });
}
