// Work that does not spread evenly: linked lists, scattered stores, unequal blocks, lone threads and locks.
#include <math.h>

#include "../cases.h"

// The numbers below n, shuffled within each window, whose size must divide n.
static std::vector<int> shuffled(int n, int window) {
    std::vector<int> order(n);
    for (int i = 0; i < n; i++) {
        order[i] = i;
        std::swap(order[i], order[i - random_below(i % window + 1)]);
    }
    return order;
}

// Adding up the values along linked lists

struct alignas(8) Node {
    int next, value;
};
constexpr int LISTS = 16 * K, LIST_LENGTH = 256, NODES = LISTS * LIST_LENGTH;

__global__ void chase(int *sums, const int *heads, const Node *nodes) {
    int list = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
    for (int at = heads[list]; at >= 0; at = nodes[at].next) sum += nodes[at].value;
    sums[list] = sum;
}

static void measure_chase(int window) {
    std::vector<int> order = shuffled(NODES, window);
    std::vector<Node> linked(NODES);
    for (int i = 0; i < NODES; i++) linked[order[i]] = {(i + 1) % LIST_LENGTH ? order[i + 1] : -1, i % 100};
    Node *nodes = upload(linked);
    int *heads = array_of<int>(LISTS, [&](size_t list) { return order[list * LIST_LENGTH]; });
    int *sums = zeros<int>(LISTS);
    measure([&] { chase<<<LISTS / 128, 128>>>(sums, heads, nodes); });
}

CASE("chase/scattered") { measure_chase(NODES); }
CASE("chase/in_order") { measure_chase(1); }

// Storing each word at its place in a permutation

constexpr int WORDS = 16 * M;

__global__ void scatter(int *out, const int *in, const int *places, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[places[i]] = in[i];
}

static void measure_scatter(int window) {
    int *places = upload(shuffled(WORDS, window)), *in = below(WORDS, M), *out = zeros<int>(WORDS);
    measure([&] { scatter<<<WORDS / 256, 256>>>(out, in, places, WORDS); });
}

CASE("scatter/anywhere") { measure_scatter(WORDS); }
CASE("scatter/nearby") { measure_scatter(4 * K); }

// The nearest known point to each query, in 16 dimensions

constexpr int DIMENSIONS = 16, QUERIES = 16 * K, KNOWN = 1024, BATCH = 128;

__global__ void nearest_global(int *nearest, const float *queries, const float *known, int count, int dimensions) {
    int q = blockIdx.x * blockDim.x + threadIdx.x, best = 0;
    float least = INFINITY;
    for (int p = 0; p < count; p++) {
        float distance = 0;
        for (int d = 0; d < dimensions; d++) {
            float gap = queries[q * dimensions + d] - known[p * dimensions + d];
            distance += gap * gap;
        }
        if (distance < least) least = distance, best = p;
    }
    nearest[q] = best;
}

// The query stays in registers, and the known points pass through shared memory.
__global__ void nearest_tiles(int *nearest, const float *queries, const float *known, int count) {
    __shared__ float batch[BATCH * DIMENSIONS];
    int q = blockIdx.x * blockDim.x + threadIdx.x, best = 0;
    float query[DIMENSIONS], least = INFINITY;
    for (int d = 0; d < DIMENSIONS; d++) query[d] = queries[q * DIMENSIONS + d];
    for (int first = 0; first < count; first += BATCH) {
        for (int i = threadIdx.x; i < BATCH * DIMENSIONS; i += blockDim.x) batch[i] = known[first * DIMENSIONS + i];
        __syncthreads();
        for (int p = 0; p < BATCH; p++) {
            float distance = 0;
            for (int d = 0; d < DIMENSIONS; d++) {
                float gap = query[d] - batch[p * DIMENSIONS + d];
                distance += gap * gap;
            }
            if (distance < least) least = distance, best = first + p;
        }
        __syncthreads();
    }
    nearest[q] = best;
}

CASE("nearest/global") {
    float *queries = uniform(QUERIES * DIMENSIONS), *known = uniform(KNOWN * DIMENSIONS);
    int *nearest = zeros<int>(QUERIES);
    measure([&] { nearest_global<<<QUERIES / 128, 128>>>(nearest, queries, known, KNOWN, DIMENSIONS); });
}
CASE("nearest/tiles") {
    float *queries = uniform(QUERIES * DIMENSIONS), *known = uniform(KNOWN * DIMENSIONS);
    int *nearest = zeros<int>(QUERIES);
    measure([&] { nearest_tiles<<<QUERIES / 128, 128>>>(nearest, queries, known, KNOWN); });
}

// Counting the words of documents. Their lengths follow Zipf's law, so the longest is 4,000 times the shortest.

constexpr int DOCUMENTS = 4000, LONGEST = 1000000;

// The blocks of one column of the grid share a document.
__global__ void count_words(int *counts, const char *text, const int *starts) {
    int first = starts[blockIdx.x], end = starts[blockIdx.x + 1], count = 0;
    for (int i = first + blockIdx.y * blockDim.x + threadIdx.x; i < end; i += gridDim.y * blockDim.x)
        count += text[i] != ' ' && (i == first || text[i - 1] == ' ');
    for (int distance = 16; distance > 0; distance /= 2) count += __shfl_down_sync(0xffffffff, count, distance);
    if (threadIdx.x % 32 == 0 && count > 0) atomicAdd(&counts[blockIdx.x], count);
}

static void measure_count_words(int blocks_a_document) {
    std::vector<int> offsets = {0};
    for (int rank : shuffled(DOCUMENTS, DOCUMENTS)) offsets.push_back(offsets.back() + LONGEST / (rank + 1));
    char *text = array_of<char>(offsets.back(), [](size_t) { return random_below(6) ? 'a' + random_below(26) : ' '; });
    int *starts = upload(offsets), *counts = zeros<int>(DOCUMENTS);
    measure([&] { count_words<<<dim3(DOCUMENTS, blocks_a_document), 256>>>(counts, text, starts); });
}

CASE("word_count/block_each") { measure_count_words(1); }
CASE("word_count/blocks8_each") { measure_count_words(8); }

// The largest fall from an earlier high in a series of prices

constexpr int PRICES = 100 * K, RUNS = 256;

__global__ void drawdown_thread(float *answer, const float *prices, int n) {
    float high = prices[0], fall = 0;
    for (int i = 0; i < n; i++) {
        high = fmaxf(high, prices[i]);
        fall = fmaxf(fall, high - prices[i]);
    }
    *answer = fall;
}

// Each thread sums up a run of prices, and then the first thread joins the runs.
__global__ void drawdown_block(float *answer, const float *prices, int run) {
    __shared__ float highs[RUNS], lows[RUNS], falls[RUNS];
    int t = threadIdx.x;
    float high = prices[t * run], low = high, fall = 0;
    for (int i = t * run; i < (t + 1) * run; i++) {
        high = fmaxf(high, prices[i]);
        low = fminf(low, prices[i]);
        fall = fmaxf(fall, high - prices[i]);
    }
    highs[t] = high, lows[t] = low, falls[t] = fall;
    __syncthreads();
    if (t != 0) return;
    for (int r = 1; r < RUNS; r++) {
        fall = fmaxf(fall, fmaxf(falls[r], high - lows[r]));
        high = fmaxf(high, highs[r]);
    }
    *answer = fall;
}

static float *random_walk(int n) {
    double price = 1000;
    return array_of<float>(n, [&](size_t) { return price += random_between(-1, 1); });
}

CASE("drawdown/one_thread") {
    float *prices = random_walk(PRICES), *answer = zeros(1);
    measure([&] { drawdown_thread<<<1, 1>>>(answer, prices, PRICES); });
}
CASE("drawdown/one_block") {
    float *prices = random_walk(PRICES), *answer = zeros(1);
    measure([&] { drawdown_block<<<1, RUNS>>>(answer, prices, PRICES / RUNS); });
}

// Multiplying accounts by rates of growth, for which there is no atomic

constexpr int ACCOUNTS = 16 * K, UPDATES = 512 * K;

__global__ void compound_lock(float *balances, int *locks, const int *accounts, const float *rates) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, account = accounts[i];
    float rate = rates[i];
    for (bool done = false; !done;) {
        if (atomicCAS(&locks[account], 0, 1) == 0) {
            __threadfence();
            balances[account] *= rate;
            __threadfence();
            atomicExch(&locks[account], 0);
            done = true;
        }
    }
}

// The first guess is the opening balance. A swap that fails returns a better one.
__global__ void compound_swap(float *balances, const int *accounts, const float *rates) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int *balance = (int *)&balances[accounts[i]], seen = __float_as_int(1.0f), guess;
    float rate = rates[i];
    do {
        guess = seen;
        seen = atomicCAS(balance, guess, __float_as_int(__int_as_float(guess) * rate));
    } while (seen != guess);
}

CASE("compound/lock") {
    int *accounts = below(UPDATES, ACCOUNTS), *locks = zeros<int>(ACCOUNTS);
    float *rates = uniform(UPDATES, 0.95, 1.05), *balances = uniform(ACCOUNTS, 1, 1);
    measure([&] { compound_lock<<<UPDATES / 256, 256>>>(balances, locks, accounts, rates); });
}
CASE("compound/swap_loop") {
    int *accounts = below(UPDATES, ACCOUNTS);
    float *rates = uniform(UPDATES, 0.95, 1.05), *balances = uniform(ACCOUNTS, 1, 1);
    measure([&] { compound_swap<<<UPDATES / 256, 256>>>(balances, accounts, rates); });
}
