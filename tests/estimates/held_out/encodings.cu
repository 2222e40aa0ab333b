// Text, video and whole numbers: encoding, matching, comparing and sieving.
#include "../cases.h"

using Byte = unsigned char;

// Base 64, which turns three bytes into four letters

constexpr int TRIPLES = 6 * M;

__global__ void base64_table(char *out, const Byte *in, const char *alphabet, int triples) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= triples) return;
    unsigned bits = in[3 * i] << 16 | in[3 * i + 1] << 8 | in[3 * i + 2];
    for (int j = 0; j < 4; j++) out[4 * i + j] = alphabet[bits >> (18 - 6 * j) & 63];
}

__host__ __device__ char letter(unsigned six_bits) {
    if (six_bits < 26) return 'A' + six_bits;
    if (six_bits < 52) return 'a' + six_bits - 26;
    if (six_bits < 62) return '0' + six_bits - 52;
    return six_bits == 62 ? '+' : '/';
}

__global__ void base64_computed(char4 *out, const Byte *in, int triples) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= triples) return;
    unsigned bits = in[3 * i] << 16 | in[3 * i + 1] << 8 | in[3 * i + 2];
    out[i] = make_char4(letter(bits >> 18), letter(bits >> 12 & 63), letter(bits >> 6 & 63), letter(bits & 63));
}

CASE("base64/table") {
    Byte *in = below<Byte>(3 * TRIPLES, 256);
    char *alphabet = array_of<char>(64, [](size_t i) { return letter(i); }), *out = zeros<char>(4 * TRIPLES);
    measure([&] { base64_table<<<TRIPLES / 256, 256>>>(out, in, alphabet, TRIPLES); });
}
CASE("base64/computed") {
    Byte *in = below<Byte>(3 * TRIPLES, 256);
    char4 *out = zeros<char4>(TRIPLES);
    measure([&] { base64_computed<<<TRIPLES / 256, 256>>>(out, in, TRIPLES); });
}

// Counting a motif in DNA

constexpr int BASES = 16 * M, MOTIF = 7, STRETCH = 128;

__global__ void motif_compare(int *count, const Byte *dna, const Byte *motif, int length, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, matched = 0;
    if (i + length > n) return;
    while (matched < length && dna[i + matched] == motif[matched]) matched++;
    if (matched == length) atomicAdd(count, 1);
}

// Each thread slides a window of two bits a base along its own stretch.
__global__ void motif_rolling(int *count, const Byte *dna, const Byte *motif, int length, int n) {
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * STRETCH, end = min(first + STRETCH + length - 1, n),
        found = 0;
    unsigned wanted = 0, window = 0, mask = (1u << 2 * length) - 1;
    for (int j = 0; j < length; j++) wanted = wanted << 2 | motif[j];
    for (int i = first; i < end; i++) {
        window = (window << 2 | dna[i]) & mask;
        found += i >= first + length - 1 && window == wanted;
    }
    if (found) atomicAdd(count, found);
}

static Byte *random_bases(int n) {
    return array_of<Byte>(n, [](size_t) { return random_bits() >> 22; });
}

CASE("motif/compare") {
    Byte *dna = random_bases(BASES), *motif = random_bases(MOTIF);
    int *count = zeros<int>(1);
    measure([&] { motif_compare<<<BASES / 256, 256>>>(count, dna, motif, MOTIF, BASES); });
}
CASE("motif/rolling") {
    Byte *dna = random_bases(BASES), *motif = random_bases(MOTIF);
    int *count = zeros<int>(1);
    measure([&] { motif_rolling<<<BASES / STRETCH / 128, 128>>>(count, dna, motif, MOTIF, BASES); });
}

// The cosine transform of each 8 x 8 square of a frame, without its scale factors

constexpr int WIDTH = 1920, HEIGHT = 1088;

__device__ float wave(int place, int frequency) { return __cosf((2 * place + 1) * frequency * (3.14159265f / 16)); }

__global__ void dct_direct(float *out, const Byte *frame) {
    int left = blockIdx.x * 8, top = blockIdx.y * 8, u = threadIdx.x, v = threadIdx.y;
    float sum = 0;
    for (int y = 0; y < 8; y++)
        for (int x = 0; x < 8; x++) sum += (frame[(top + y) * WIDTH + left + x] - 128) * wave(x, u) * wave(y, v);
    out[(top + v) * WIDTH + left + u] = sum;
}

// Along the rows and then down the columns.
__global__ void dct_separable(float *out, const Byte *frame) {
    __shared__ float waves[8][8], square[8][8], across[8][8];
    int u = threadIdx.x, v = threadIdx.y, i = (blockIdx.y * 8 + v) * WIDTH + blockIdx.x * 8 + u;
    waves[v][u] = wave(v, u);
    square[v][u] = frame[i] - 128;
    __syncthreads();
    float sum = 0;
    for (int x = 0; x < 8; x++) sum += square[v][x] * waves[x][u];
    across[v][u] = sum;
    __syncthreads();
    sum = 0;
    for (int y = 0; y < 8; y++) sum += across[y][u] * waves[y][v];
    out[i] = sum;
}

CASE("dct/direct") {
    Byte *frame = below<Byte>(WIDTH * HEIGHT, 256);
    float *out = zeros(WIDTH * HEIGHT);
    measure([&] { dct_direct<<<dim3(WIDTH / 8, HEIGHT / 8), dim3(8, 8)>>>(out, frame); });
}
CASE("dct/separable") {
    Byte *frame = below<Byte>(WIDTH * HEIGHT, 256);
    float *out = zeros(WIDTH * HEIGHT);
    measure([&] { dct_separable<<<dim3(WIDTH / 8, HEIGHT / 8), dim3(8, 8)>>>(out, frame); });
}

// How each 16 x 16 square has moved since the last frame, with a thread for each of 256 shifts

// The result has the least difference in its high bits, and that shift in its low byte.
__global__ void find_motion(unsigned *results, const Byte *frame, const Byte *last) {
    __shared__ unsigned best;
    int left = blockIdx.x * 16, top = blockIdx.y * 16, shift = threadIdx.x;
    int from_x = left + shift % 16 - 8, from_y = top + shift / 16 - 8;
    if (shift == 0) best = ~0u;
    __syncthreads();
    if (from_x >= 0 && from_y >= 0 && from_x + 16 <= WIDTH && from_y + 16 <= HEIGHT) {
        unsigned difference = 0;
        for (int y = 0; y < 16; y++)
            for (int x = 0; x < 16; x++)
                difference += abs(frame[(top + y) * WIDTH + left + x] - last[(from_y + y) * WIDTH + from_x + x]);
        atomicMin(&best, difference << 8 | shift);
    }
    __syncthreads();
    if (shift == 0) results[blockIdx.y * gridDim.x + blockIdx.x] = best;
}

CASE("motion/full_search") {
    Byte *frame = below<Byte>(WIDTH * HEIGHT, 256), *last = below<Byte>(WIDTH * HEIGHT, 256);
    unsigned *results = zeros<unsigned>(WIDTH * HEIGHT / 256);
    measure([&] { find_motion<<<dim3(WIDTH / 16, HEIGHT / 16), 256>>>(results, frame, last); });
}

// Marking the numbers below a limit that are not prime, given the primes up to its square root

constexpr int ROOT = 2048, LIMIT = ROOT * ROOT, SEGMENT = 8 * K;

__global__ void primes_divide(Byte *composite, const int *primes, int count) {
    int number = blockIdx.x * blockDim.x + threadIdx.x;
    bool divides = false;
    for (int j = 0; j < count && !divides && primes[j] * primes[j] <= number; j++) divides = number % primes[j] == 0;
    composite[number] = divides;
}

// Each block sieves a segment, with a bit a number, and each warp takes a prime at a time.
__global__ void primes_sieve(Byte *composite, const int *primes, int count) {
    __shared__ unsigned bits[SEGMENT / 32];
    int first = blockIdx.x * SEGMENT;
    for (int i = threadIdx.x; i < SEGMENT / 32; i += blockDim.x) bits[i] = 0;
    __syncthreads();
    for (int j = threadIdx.x / 32; j < count; j += blockDim.x / 32) {
        int prime = primes[j], start = max(prime, (first + prime - 1) / prime) * prime - first;
        for (int i = start + threadIdx.x % 32 * prime; i < SEGMENT; i += 32 * prime)
            atomicOr(&bits[i / 32], 1u << i % 32);
    }
    __syncthreads();
    for (int i = threadIdx.x; i < SEGMENT; i += blockDim.x) composite[first + i] = bits[i / 32] >> i % 32 & 1;
}

static std::vector<int> small_primes() {
    std::vector<int> primes;
    for (int number = 2; number <= ROOT; number++)
        if (std::none_of(primes.begin(), primes.end(), [=](int prime) { return number % prime == 0; }))
            primes.push_back(number);
    return primes;
}

CASE("primes/divide") {
    std::vector<int> known = small_primes();
    int *primes = upload(known), count = known.size();
    Byte *composite = zeros<Byte>(LIMIT);
    measure([&] { primes_divide<<<LIMIT / 256, 256>>>(composite, primes, count); });
}
CASE("primes/sieve") {
    std::vector<int> known = small_primes();
    int *primes = upload(known), count = known.size();
    Byte *composite = zeros<Byte>(LIMIT);
    measure([&] { primes_sieve<<<LIMIT / SEGMENT, 256>>>(composite, primes, count); });
}
