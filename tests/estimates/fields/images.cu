// Image processing: small windows, bytes, and edges that need checks.
#include "../cases.h"

constexpr int WIDTH = 1920, HEIGHT = 1080;

static dim3 grid_over(int width, int height, dim3 block) {
    return dim3(blocks_for(width, block.x), blocks_for(height, block.y));
}

__device__ inline int clamp_to(int i, int size) { return min(max(i, 0), size - 1); }

// A 7 by 7 Gaussian blur

constexpr int RADIUS = 3, SPAN = 2 * RADIUS + 1, TILE = 16;
__constant__ float blur_weights[SPAN][SPAN];

// The radius is an argument, and pixels beyond the edge count as black.
__global__ void blur_any_radius(float *out, const float *in, const float *weights, int radius, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    float sum = 0;
    for (int dy = -radius; dy <= radius; dy++) {
        for (int dx = -radius; dx <= radius; dx++) {
            int row = y + dy, column = x + dx;
            if (row >= 0 && row < height && column >= 0 && column < width)
                sum += weights[(dy + radius) * (2 * radius + 1) + dx + radius] * in[row * width + column];
        }
    }
    out[y * width + x] = sum;
}

__global__ void blur_constant(float *__restrict__ out, const float *__restrict__ in, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    float sum = 0;
    for (int i = 0; i < SPAN; i++) {
        for (int j = 0; j < SPAN; j++) {
            int row = y + i - RADIUS, column = x + j - RADIUS;
            if (row >= 0 && row < height && column >= 0 && column < width)
                sum += blur_weights[i][j] * in[row * width + column];
        }
    }
    out[y * width + x] = sum;
}

__global__ void blur_tiles(float *out, const float *in, int width, int height) {
    constexpr int SIDE = TILE + 2 * RADIUS;
    __shared__ float tile[SIDE][SIDE];
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    for (int i = threadIdx.y * TILE + threadIdx.x; i < SIDE * SIDE; i += TILE * TILE) {
        int row = top + i / SIDE - RADIUS, column = left + i % SIDE - RADIUS;
        bool inside = row >= 0 && row < height && column >= 0 && column < width;
        tile[i / SIDE][i % SIDE] = inside ? in[row * width + column] : 0;
    }
    __syncthreads();

    int x = left + threadIdx.x, y = top + threadIdx.y;
    if (x >= width || y >= height) return;
    float sum = 0;
    for (int i = 0; i < SPAN; i++)
        for (int j = 0; j < SPAN; j++) sum += blur_weights[i][j] * tile[threadIdx.y + i][threadIdx.x + j];
    out[y * width + x] = sum;
}

struct Blur {
    float *in = uniform(WIDTH * HEIGHT), *out = zeros(WIDTH * HEIGHT), *weights;
    dim3 block = dim3(TILE, TILE), grid = grid_over(WIDTH, HEIGHT, block);

    Blur() {
        const float binomial[SPAN] = {1, 6, 15, 20, 15, 6, 1};
        std::vector<float> table;
        for (float down : binomial)
            for (float across : binomial) table.push_back(down * across / 4096);
        weights = upload(table);
        check(cudaMemcpyToSymbol(blur_weights, table.data(), table.size() * sizeof(float)));
    }
};

CASE("blur/any_radius") {
    Blur b;
    measure([&] { blur_any_radius<<<b.grid, b.block>>>(b.out, b.in, b.weights, RADIUS, WIDTH, HEIGHT); });
}
CASE("blur/constant") {
    Blur b;
    measure([&] { blur_constant<<<b.grid, b.block>>>(b.out, b.in, WIDTH, HEIGHT); });
}
CASE("blur/tiles") {
    Blur b;
    measure([&] { blur_tiles<<<b.grid, b.block>>>(b.out, b.in, WIDTH, HEIGHT); });
}

// Colour to grey, from three bytes a pixel

constexpr int PHOTO_WIDTH = 6000, PHOTO_HEIGHT = 4000, PHOTO_PIXELS = PHOTO_WIDTH * PHOTO_HEIGHT;

// The constants lack an f, so the arithmetic is in double.
__global__ void grey_bytes(unsigned char *grey, const unsigned char *rgb, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) {
        int i = y * width + x;
        grey[i] = (unsigned char)(0.299 * rgb[3 * i] + 0.587 * rgb[3 * i + 1] + 0.114 * rgb[3 * i + 2]);
    }
}

__device__ inline unsigned char luma(int red, int green, int blue) { return (77 * red + 150 * green + 29 * blue) >> 8; }

// Three words hold four pixels.
__global__ void grey_words(uchar4 *grey, const uchar4 *rgb, size_t quads) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= quads) return;
    uchar4 a = rgb[3 * i], b = rgb[3 * i + 1], c = rgb[3 * i + 2];
    grey[i] = make_uchar4(luma(a.x, a.y, a.z), luma(a.w, b.x, b.y), luma(b.z, b.w, c.x), luma(c.y, c.z, c.w));
}

static unsigned char *random_photo() {
    auto four_bytes = [](size_t) { return random_bits() * 2654435761u; };
    return (unsigned char *)array_of<unsigned>(3 * PHOTO_PIXELS / 4, four_bytes);
}

CASE("grey/bytes") {
    unsigned char *rgb = random_photo(), *grey = zeros<unsigned char>(PHOTO_PIXELS);
    dim3 block(16, 16), grid = grid_over(PHOTO_WIDTH, PHOTO_HEIGHT, block);
    measure([&] { grey_bytes<<<grid, block>>>(grey, rgb, PHOTO_WIDTH, PHOTO_HEIGHT); });
}
CASE("grey/words") {
    unsigned char *rgb = random_photo(), *grey = zeros<unsigned char>(PHOTO_PIXELS);
    size_t quads = PHOTO_PIXELS / 4;
    measure([&] { grey_words<<<blocks_for(quads, 256), 256>>>((uchar4 *)grey, (uchar4 *)rgb, quads); });
}

// A 5 by 5 median filter

// An insertion sort indexes the window at run time, so the window lives in local memory.
__global__ void median_by_sorting(unsigned char *out, const unsigned char *in, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    int window[25], count = 0;
    for (int dy = -2; dy <= 2; dy++) {
        for (int dx = -2; dx <= 2; dx++) {
            int value = in[clamp_to(y + dy, height) * width + clamp_to(x + dx, width)];
            int at = count++;
            for (; at > 0 && window[at - 1] > value; at--) window[at] = window[at - 1];
            window[at] = value;
        }
    }
    out[y * width + x] = window[12];
}

// Finds the median one bit at a time, by counting. Every index is a constant, so the window stays in registers.
__global__ void median_by_bits(unsigned char *out, const unsigned char *in, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    int window[25];
#pragma unroll
    for (int i = 0; i < 25; i++)
        window[i] = in[clamp_to(y + i / 5 - 2, height) * width + clamp_to(x + i % 5 - 2, width)];
    int median = 0;
    for (int bit = 128; bit > 0; bit /= 2) {
        int smaller = 0;
#pragma unroll
        for (int i = 0; i < 25; i++) smaller += window[i] < median + bit;
        if (smaller <= 12) median += bit;
    }
    out[y * width + x] = median;
}

CASE("median/sorting") {
    unsigned char *in = below<unsigned char>(WIDTH * HEIGHT, 251), *out = zeros<unsigned char>(WIDTH * HEIGHT);
    dim3 block(32, 8), grid = grid_over(WIDTH, HEIGHT, block);
    measure([&] { median_by_sorting<<<grid, block>>>(out, in, WIDTH, HEIGHT); });
}
CASE("median/bits") {
    unsigned char *in = below<unsigned char>(WIDTH * HEIGHT, 251), *out = zeros<unsigned char>(WIDTH * HEIGHT);
    dim3 block(32, 8), grid = grid_over(WIDTH, HEIGHT, block);
    measure([&] { median_by_bits<<<grid, block>>>(out, in, WIDTH, HEIGHT); });
}

// Rotating about the centre, with bilinear interpolation

__global__ void rotate_image(float *out, const float *in, int size, float angle) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= size || y >= size) return;
    float centre = size / 2.0f, cosine = cosf(angle), sine = sinf(angle);
    float from_x = centre + (x - centre) * cosine - (y - centre) * sine;
    float from_y = centre + (x - centre) * sine + (y - centre) * cosine;
    int column = (int)floorf(from_x), row = (int)floorf(from_y);
    float value = 0;
    if (column >= 0 && column < size - 1 && row >= 0 && row < size - 1) {
        const float *corner = in + row * size + column;
        float across = from_x - column, down = from_y - row;
        float upper = corner[0] + across * (corner[1] - corner[0]);
        float lower = corner[size] + across * (corner[size + 1] - corner[size]);
        value = upper + down * (lower - upper);
    }
    out[y * size + x] = value;
}

CASE("rotate/bilinear") {
    const int size = 3000;
    float *in = uniform(size * size), *out = zeros(size * size);
    dim3 block(32, 8), grid = grid_over(size, size, block);
    measure([&] { rotate_image<<<grid, block>>>(out, in, size, 1.0f); });
}
