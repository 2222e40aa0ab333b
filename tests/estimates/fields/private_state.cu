// Threads that each work alone on much state: local arrays, many registers, a stack of calls, and hashes.
#include "../cases.h"

__device__ unsigned scramble(unsigned x) {
    x = (x ^ x >> 15) * 0x9e3779b1u;
    x = (x ^ x >> 13) * 0x6c8e9cf5u;
    return x ^ x >> 16;
}

// Each thread shuffles a deck, and counts the cards that end up where they began

template <class Card, int CARDS>
__global__ void shuffle_decks(int *unmoved) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    Card deck[CARDS];
    for (int c = 0; c < CARDS; c++) deck[c] = c;
    unsigned state = scramble(i);
    for (int c = CARDS - 1; c > 0; c--) {
        state = state * 1664525u + 1013904223u;
        int other = __umulhi(state, c + 1);
        Card card = deck[c];
        deck[c] = deck[other];
        deck[other] = card;
    }
    int count = 0;
    for (int c = 0; c < CARDS; c++) count += deck[c] == c;
    unmoved[i] = count;
}

constexpr int DECKS = 128 * K;

// An SM's decks take about 1 MiB as words, which is far more than its L1, and a quarter of that as bytes.
CASE("shuffle/words") {
    int *unmoved = zeros<int>(DECKS);
    measure([&] { shuffle_decks<int, 256><<<DECKS / 128, 128>>>(unmoved); });
}
CASE("shuffle/bytes") {
    int *unmoved = zeros<int>(DECKS);
    measure([&] { shuffle_decks<unsigned char, 256><<<DECKS / 128, 128>>>(unmoved); });
}

// The commonest of 32 answers in each column of a survey. An SM's counts fit in its L1.

constexpr int ANSWERS = 32, QUESTIONS = 64 * K, PEOPLE = 200;

__global__ void mode_local(int *modes, const unsigned char *answers, int questions, int people) {
    int question = blockIdx.x * blockDim.x + threadIdx.x;
    if (question >= questions) return;
    int counts[ANSWERS] = {};
    for (int person = 0; person < people; person++) counts[answers[person * questions + question]]++;
    int best = 0;
    for (int a = 1; a < ANSWERS; a++)
        if (counts[a] > counts[best]) best = a;
    modes[question] = best;
}

CASE("mode/local_array") {
    unsigned char *answers = uniform<unsigned char>(PEOPLE * QUESTIONS, 0, ANSWERS);
    int *modes = zeros<int>(QUESTIONS);
    measure([&] { mode_local<<<QUESTIONS / 128, 128>>>(modes, answers, QUESTIONS, PEOPLE); });
}

// An ensemble of Lorenz 96 weather models, a ring of variables a thread, stepped by the midpoint rule

constexpr int RING = 56, MEMBERS = 64 * K, STEPS = 40;

__device__ __forceinline__ float slope(const float (&x)[RING], int v) {
    return (x[(v + 1) % RING] - x[(v + RING - 2) % RING]) * x[(v + RING - 1) % RING] - x[v] + 8;
}

// Room for 4 blocks on an SM leaves 64 registers a thread, so the two rings spill.
template <int BLOCKS_AN_SM>
__global__ void __launch_bounds__(256, BLOCKS_AN_SM) lorenz(float *states, int members, int steps, float dt) {
    int member = blockIdx.x * blockDim.x + threadIdx.x;
    if (member >= members) return;
    float x[RING], middle[RING];
#pragma unroll
    for (int v = 0; v < RING; v++) x[v] = states[v * members + member];
    for (int step = 0; step < steps; step++) {
#pragma unroll
        for (int v = 0; v < RING; v++) middle[v] = x[v] + 0.5f * dt * slope(x, v);
#pragma unroll
        for (int v = 0; v < RING; v++) x[v] += dt * slope(middle, v);
    }
#pragma unroll
    for (int v = 0; v < RING; v++) states[v * members + member] = x[v];
}

CASE("lorenz/registers") {
    float *states = uniform(RING * MEMBERS, -4, 8);
    measure([&] { lorenz<1><<<MEMBERS / 256, 256>>>(states, MEMBERS, STEPS, 0.01f); });
}
CASE("lorenz/spilled") {
    float *states = uniform(RING * MEMBERS, -4, 8);
    measure([&] { lorenz<4><<<MEMBERS / 256, 256>>>(states, MEMBERS, STEPS, 0.01f); });
}

// The area under a peak that each thread has at its own place, by the trapezium rule

constexpr int PEAKS = 128 * K, HALVINGS = 8;

__device__ __noinline__ float height(float x, float centre) { return 1 / (1 + 100 * (x - centre) * (x - centre)); }

// Halves the interval until a straight line fits it.
__device__ float area(float left, float right, float at_left, float at_right, float centre, int halvings) {
    float middle = (left + right) / 2, at_middle = height(middle, centre);
    if (halvings == 1 || fabsf(at_left + at_right - 2 * at_middle) < 1e-3f)
        return (right - left) * (at_left + 2 * at_middle + at_right) / 4;
    return area(left, middle, at_left, at_middle, centre, halvings - 1) +
           area(middle, right, at_middle, at_right, centre, halvings - 1);
}

__global__ void integrate_recursive(float *areas, const float *centres, int halvings) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    areas[i] = area(0, 1, height(0, centres[i]), height(1, centres[i]), centres[i], halvings);
}

__global__ void integrate_evenly(float *areas, const float *centres, int intervals) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float centre = centres[i], width = 1.0f / intervals, sum = (height(0, centre) + height(1, centre)) / 2;
    for (int j = 1; j < intervals; j++) sum += height(j * width, centre);
    areas[i] = sum * width;
}

CASE("integrate/recursive") {
    float *centres = uniform(PEAKS), *areas = zeros(PEAKS);
    measure([&] { integrate_recursive<<<PEAKS / 128, 128>>>(areas, centres, HALVINGS); });
}
CASE("integrate/calls") {
    float *centres = uniform(PEAKS), *areas = zeros(PEAKS);
    measure([&] { integrate_evenly<<<PEAKS / 128, 128>>>(areas, centres, 1 << HALVINGS); });
}

// Stretching keys, by hashing each one many times over

constexpr int KEYS = M, ROUNDS = 100;

__device__ unsigned long long scramble(unsigned long long x) {
    x = (x ^ x >> 31) * 0x9e3779b97f4a7c15ull;
    x = (x ^ x >> 29) * 0x5851f42d4c957f2dull;
    return x ^ x >> 32;
}

template <class Word>
__global__ void stretch_keys(Word *keys, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    Word key = keys[i];
    for (int round = 0; round < rounds; round++) key = scramble(key + round);
    keys[i] = key;
}

CASE("rehash/bits32") {
    unsigned *keys = below<unsigned>(KEYS, 16 * M);
    measure([&] { stretch_keys<<<KEYS / 256, 256>>>(keys, ROUNDS); });
}
CASE("rehash/bits64") {
    unsigned long long *keys = below<unsigned long long>(KEYS, 16 * M);
    measure([&] { stretch_keys<<<KEYS / 256, 256>>>(keys, ROUNDS); });
}
