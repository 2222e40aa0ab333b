// Pictures and points.
#include "../cases.h"

constexpr int WIDTH = 1600, HEIGHT = 1200;

// The Mandelbrot set

template <class Real>
__global__ void mandelbrot(int *counts, int width, int height, int limit) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column >= width || row >= height) return;
    Real cx = Real(3.2) * column / width - Real(2.2), cy = Real(2.4) * row / height - Real(1.2);
    Real x = 0, y = 0;
    int count = 0;
    while (count < limit && x * x + y * y <= 4) {
        Real next_x = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next_x;
        count++;
    }
    counts[row * width + column] = count;
}

template <class Real>
void draw_mandelbrot() {
    int *counts = zeros<int>(WIDTH * HEIGHT);
    measure([&] { mandelbrot<Real><<<dim3(WIDTH / 16, HEIGHT / 16), dim3(16, 16)>>>(counts, WIDTH, HEIGHT, 400); });
}

CASE("mandelbrot/float") { draw_mandelbrot<float>(); }
CASE("mandelbrot/double") { draw_mandelbrot<double>(); }

// Casting a ray through each pixel at some spheres

struct Sphere {
    float x, y, z, radius, brightness;
};

__global__ void cast_rays(unsigned char *picture, const Sphere *spheres, int count, int width, int height) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column >= width || row >= height) return;
    float dx = (column - width / 2.0f) / height, dy = (row - height / 2.0f) / height;
    float dz = rsqrtf(dx * dx + dy * dy + 1);
    dx *= dz;
    dy *= dz;
    float nearest = 1e30f, shade = 0;
    for (int i = 0; i < count; i++) {
        Sphere s = spheres[i];
        float along = s.x * dx + s.y * dy + s.z * dz;
        float inside = s.radius * s.radius - (s.x * s.x + s.y * s.y + s.z * s.z - along * along);
        if (inside <= 0) continue;
        float depth = sqrtf(inside);
        if (along - depth < nearest) {
            nearest = along - depth;
            shade = s.brightness * depth / s.radius;
        }
    }
    picture[row * width + column] = (unsigned char)(250 * shade);
}

CASE("rays/spheres") {
    const int count = 100;
    auto between = [](double low, double high) { return (float)random_between(low, high); };
    Sphere *spheres = array_of<Sphere>(count, [&](size_t) {
        return Sphere{between(-8, 8), between(-6, 6), between(10, 20), between(0.3, 1.2), between(0.2, 1)};
    });
    unsigned char *picture = zeros<unsigned char>(WIDTH * HEIGHT);
    measure([&] { cast_rays<<<dim3(WIDTH / 8, HEIGHT / 8), dim3(8, 8)>>>(picture, spheres, count, WIDTH, HEIGHT); });
}

// Drawing a cloud of points into a depth buffer

__global__ void splat(unsigned *depths, const float3 *points, size_t n, int width, int height) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float3 point = points[i];
    float depth = point.z + 3;
    int middle_column = width / 2, middle_row = height / 2;
    int column = (int)floorf(middle_column + 1.5f * height * point.x / depth);
    int row = (int)floorf(middle_row + 1.5f * height * point.y / depth);
    if (column >= 0 && column < width && row >= 0 && row < height)
        atomicMin(&depths[row * width + column], __float_as_uint(depth));  // positive floats sort as their bits do
}

CASE("splat/depth") {
    const size_t n = 6000000;
    float3 *points = (float3 *)uniform(3 * n, -1, 1);
    unsigned *depths = array_of<unsigned>(WIDTH * HEIGHT, [](size_t) { return ~0u; });
    measure([&] { splat<<<blocks_for(n, 256), 256>>>(depths, points, n, WIDTH, HEIGHT); });
}

// A step of k-means: find each point's nearest centre

constexpr int POINTS = 400000, FEATURES = 16, CENTRES = 32;

// Each point's features lie together.
__global__ void assign_rows(int *labels, const float *points, const float *centres, int n, int features, int k) {
    int point = blockIdx.x * blockDim.x + threadIdx.x;
    if (point >= n) return;
    float best = 1e30f;
    int label = 0;
    for (int centre = 0; centre < k; centre++) {
        float distance = 0;
        for (int f = 0; f < features; f++) {
            float difference = points[point * features + f] - centres[centre * features + f];
            distance += difference * difference;
        }
        if (distance < best) {
            best = distance;
            label = centre;
        }
    }
    labels[point] = label;
}

// Each feature's values lie together. The point is kept in registers, and the centres in shared memory.
__global__ void assign_columns(int *labels, const float *points, const float *centres, int n, int k) {
    extern __shared__ float block_centres[];
    for (int i = threadIdx.x; i < k * FEATURES; i += blockDim.x) block_centres[i] = centres[i];
    __syncthreads();
    int point = blockIdx.x * blockDim.x + threadIdx.x;
    if (point >= n) return;
    float mine[FEATURES], best = 1e30f;
    for (int f = 0; f < FEATURES; f++) mine[f] = points[f * n + point];
    int label = 0;
    for (int centre = 0; centre < k; centre++) {
        float distance = 0;
        for (int f = 0; f < FEATURES; f++) {
            float difference = mine[f] - block_centres[centre * FEATURES + f];
            distance += difference * difference;
        }
        if (distance < best) {
            best = distance;
            label = centre;
        }
    }
    labels[point] = label;
}

CASE("kmeans/rows") {
    float *points = uniform(POINTS * FEATURES), *centres = uniform(CENTRES * FEATURES);
    int *labels = zeros<int>(POINTS);
    measure([&] { assign_rows<<<blocks_for(POINTS, 256), 256>>>(labels, points, centres, POINTS, FEATURES, CENTRES); });
}
CASE("kmeans/columns") {
    float *points = uniform(POINTS * FEATURES), *centres = uniform(CENTRES * FEATURES);
    int *labels = zeros<int>(POINTS);
    size_t shared = CENTRES * FEATURES * sizeof(float);
    measure(
        [&] { assign_columns<<<blocks_for(POINTS, 256), 256, shared>>>(labels, points, centres, POINTS, CENTRES); });
}

// The area of each polygon, by the shoelace formula

constexpr int POLYGONS = 40000, CORNERS = 128;

__device__ inline double twice_triangle(const double2 *polygon, int i, int corners) {
    double2 from = polygon[i], to = polygon[(i + 1) % corners];
    return from.x * to.y - to.x * from.y;
}

// Every edge's thread adds to its polygon's total.
__global__ void area_by_edges(double *areas, const double2 *vertices, int corners) {
    atomicAdd(&areas[blockIdx.x], twice_triangle(vertices + blockIdx.x * corners, threadIdx.x, corners) / 2);
}

__global__ void area_by_warps(double *areas, const double2 *vertices, int corners) {
    int polygon = blockIdx.x * blockDim.y + threadIdx.y;
    double sum = 0;
    for (int i = threadIdx.x; i < corners; i += 32) sum += twice_triangle(vertices + polygon * corners, i, corners);
    for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(0xffffffff, sum, distance);
    if (threadIdx.x == 0) areas[polygon] = sum / 2;
}

CASE("area/edges") {
    double2 *vertices = (double2 *)uniform<double>(2 * POLYGONS * CORNERS);
    double *areas = zeros<double>(POLYGONS);
    measure([&] { area_by_edges<<<POLYGONS, CORNERS>>>(areas, vertices, CORNERS); });
}
CASE("area/warps") {
    double2 *vertices = (double2 *)uniform<double>(2 * POLYGONS * CORNERS);
    double *areas = zeros<double>(POLYGONS);
    measure([&] { area_by_warps<<<POLYGONS / 8, dim3(32, 8)>>>(areas, vertices, CORNERS); });
}
