// Three unrelated jobs: merging sorted arrays, asking a Bloom filter, and dilating an image.
#include "../cases.h"

// Merging two sorted arrays of the same length. On a tie, the element of a goes first.

constexpr int LENGTH = 2000000;

static int *ascending(int n) {
    int value = 0;
    return array_of<int>(n, [&](size_t) { return value += random_below(16); });
}

// How many of the first k outputs come from a.
__device__ int co_rank(int k, const int *a, const int *b, int n) {
    int low = max(0, k - n), high = min(k, n);
    while (low < high) {
        int i = (low + high) / 2;
        if (a[i] <= b[k - i - 1])
            low = i + 1;
        else
            high = i;
    }
    return low;
}

// Each thread finds where its run of the output starts in both inputs, and merges from there.
__global__ void merge_runs(int *out, const int *a, const int *b, int n, int run) {
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * run;
    if (first >= 2 * n) return;
    int last = min(first + run, 2 * n), i = co_rank(first, a, b, n), j = first - i;
    for (int k = first; k < last; k++) {
        if (j == n || (i < n && a[i] <= b[j]))
            out[k] = a[i++];
        else
            out[k] = b[j++];
    }
}

static void measure_merge(int run) {
    int *a = ascending(LENGTH), *b = ascending(LENGTH), *out = zeros<int>(2 * LENGTH);
    measure([&] { merge_runs<<<blocks_for(2 * LENGTH, 128 * run), 128>>>(out, a, b, LENGTH, run); });
}

CASE("merge/runs1000") { measure_merge(1000); }
CASE("merge/runs8") { measure_merge(8); }

// Asking a Bloom filter of 16 MiB about keys, half of which are in it

constexpr int WORDS = 4 * M, MEMBERS = 4 * M, QUERIES = 3 * M, HASHES = 6;

__host__ __device__ inline unsigned hash_of(unsigned key, unsigned seed) {
    unsigned h = key + seed * 0x9e3779b9u;
    h = (h ^ (h >> 16)) * 0x85ebca6bu;
    h = (h ^ (h >> 13)) * 0xc2b2ae35u;
    return h ^ (h >> 16);
}

// The bits of a key can be anywhere in the filter.
__global__ void bloom_classic(unsigned char *found, const unsigned *keys, const unsigned *filter, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    unsigned key = keys[i];
    bool present = true;
    for (int h = 0; h < HASHES && present; h++) {
        unsigned bit = hash_of(key, h) % (WORDS * 32);
        present = (filter[bit / 32] >> (bit % 32)) & 1;
    }
    found[i] = present;
}

__host__ __device__ inline unsigned mask_of(unsigned key) {
    unsigned bits = hash_of(key, 1), mask = 0;
    for (int h = 0; h < HASHES; h++) mask |= 1u << ((bits >> (5 * h)) % 32);
    return mask;
}

// The bits of a key are all in one word, at the price of more false positives.
__global__ void bloom_one_word(unsigned char *found, const unsigned *keys, const unsigned *filter, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    unsigned key = keys[i], mask = mask_of(key);
    found[i] = (filter[hash_of(key, 0) % WORDS] & mask) == mask;
}

CASE("bloom/classic") {
    std::vector<unsigned> words(WORDS);
    for (unsigned key = 0; key < MEMBERS; key++) {
        for (int h = 0; h < HASHES; h++) {
            unsigned bit = hash_of(key, h) % (WORDS * 32);
            words[bit / 32] |= 1u << (bit % 32);
        }
    }
    unsigned *filter = upload(words), *keys = below<unsigned>(QUERIES, 2 * MEMBERS);
    unsigned char *found = zeros<unsigned char>(QUERIES);
    measure([&] { bloom_classic<<<QUERIES / 256, 256>>>(found, keys, filter, QUERIES); });
}
CASE("bloom/one_word") {
    std::vector<unsigned> words(WORDS);
    for (unsigned key = 0; key < MEMBERS; key++) words[hash_of(key, 0) % WORDS] |= mask_of(key);
    unsigned *filter = upload(words), *keys = below<unsigned>(QUERIES, 2 * MEMBERS);
    unsigned char *found = zeros<unsigned char>(QUERIES);
    measure([&] { bloom_one_word<<<QUERIES / 256, 256>>>(found, keys, filter, QUERIES); });
}

// Dilating a grey image: each pixel becomes the brightest of the 9 by 9 around it

constexpr int WIDTH = 1920, HEIGHT = 1080, RADIUS = 4, TILE = 16, SPAN = TILE + 2 * RADIUS;

__global__ void dilate_direct(unsigned char *out, const unsigned char *in, int width, int height, int radius) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    int brightest = 0;
    for (int row = y - radius; row <= y + radius; row++)
        for (int column = x - radius; column <= x + radius; column++)
            if (row >= 0 && row < height && column >= 0 && column < width)
                brightest = max(brightest, (int)in[row * width + column]);
    out[y * width + x] = brightest;
}

// A block takes the maxima along the rows of its tile, and then down the columns of those.
__global__ void dilate_separable(unsigned char *out, const unsigned char *in, int width, int height) {
    __shared__ unsigned char tile[SPAN][SPAN], across[SPAN][TILE];
    int tx = threadIdx.x, ty = threadIdx.y, left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    for (int i = ty * TILE + tx; i < SPAN * SPAN; i += TILE * TILE) {
        int x = left - RADIUS + i % SPAN, y = top - RADIUS + i / SPAN;
        tile[i / SPAN][i % SPAN] = x >= 0 && x < width && y >= 0 && y < height ? in[y * width + x] : 0;
    }
    __syncthreads();
    for (int row = ty; row < SPAN; row += TILE) {
        int brightest = 0;
        for (int j = 0; j <= 2 * RADIUS; j++) brightest = max(brightest, (int)tile[row][tx + j]);
        across[row][tx] = brightest;
    }
    __syncthreads();
    int brightest = 0;
    for (int j = 0; j <= 2 * RADIUS; j++) brightest = max(brightest, (int)across[ty + j][tx]);
    if (left + tx < width && top + ty < height) out[(top + ty) * width + left + tx] = brightest;
}

CASE("dilate/direct") {
    unsigned char *in = below<unsigned char>(WIDTH * HEIGHT, 256), *out = zeros<unsigned char>(WIDTH * HEIGHT);
    dim3 grid(blocks_for(WIDTH, TILE), blocks_for(HEIGHT, TILE));
    measure([&] { dilate_direct<<<grid, dim3(TILE, TILE)>>>(out, in, WIDTH, HEIGHT, RADIUS); });
}
CASE("dilate/separable") {
    unsigned char *in = below<unsigned char>(WIDTH * HEIGHT, 256), *out = zeros<unsigned char>(WIDTH * HEIGHT);
    dim3 grid(blocks_for(WIDTH, TILE), blocks_for(HEIGHT, TILE));
    measure([&] { dilate_separable<<<grid, dim3(TILE, TILE)>>>(out, in, WIDTH, HEIGHT); });
}
