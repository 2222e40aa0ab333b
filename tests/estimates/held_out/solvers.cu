// Numerical methods: a fluid, a magnet, tridiagonal systems, shortest paths and tomography.
#include "../cases.h"

// One step of a lattice Boltzmann fluid, with nine directions at each cell of a grid that wraps round

constexpr int FLUID = 1024, CELLS = FLUID * FLUID;

// Direction d of a cell is at cell * CELL_STRIDE + d * DIRECTION_STRIDE.
template <int CELL_STRIDE, int DIRECTION_STRIDE>
__global__ void stream_and_collide(float *out, const float *in, float relaxation) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
    float f[9], density = 0, u = 0, v = 0;
#pragma unroll
    for (int d = 0; d < 9; d++) {
        int dx = d % 3 - 1, dy = d / 3 - 1, from = (y - dy + FLUID) % FLUID * FLUID + (x - dx + FLUID) % FLUID;
        f[d] = in[from * CELL_STRIDE + d * DIRECTION_STRIDE];
        density += f[d];
        u += dx * f[d];
        v += dy * f[d];
    }
    u /= density;
    v /= density;
#pragma unroll
    for (int d = 0; d < 9; d++) {
        int dx = d % 3 - 1, dy = d / 3 - 1;
        float weight = (dx ? 1.0f : 4.0f) * (dy ? 1.0f : 4.0f) / 36, along = dx * u + dy * v;
        float settled = weight * density * (1 + 3 * along + 4.5f * along * along - 1.5f * (u * u + v * v));
        out[(y * FLUID + x) * CELL_STRIDE + d * DIRECTION_STRIDE] = f[d] + relaxation * (settled - f[d]);
    }
}

CASE("boltzmann/cells") {
    float *in = uniform(9 * CELLS, 0.1, 0.12), *out = zeros(9 * CELLS);
    measure([&] { stream_and_collide<9, 1><<<dim3(FLUID / 128, FLUID), 128>>>(out, in, 1.2f); });
}
CASE("boltzmann/planes") {
    float *in = uniform(9 * CELLS, 0.1, 0.12), *out = zeros(9 * CELLS);
    measure([&] { stream_and_collide<1, CELLS><<<dim3(FLUID / 128, FLUID), 128>>>(out, in, 1.2f); });
}

// A Metropolis sweep of an Ising magnet's black squares, which have only white neighbours

constexpr int MAGNET = 4000;

__global__ void flip_spins(signed char *spins, const float *chances, int n, float coldness) {
    int half_x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int x = 2 * half_x + y % 2;
    if (x >= n || y >= n) return;
    int around = spins[y * n + (x + 1) % n] + spins[y * n + (x + n - 1) % n] + spins[(y + 1) % n * n + x] +
                 spins[(y + n - 1) % n * n + x];
    signed char spin = spins[y * n + x];
    int cost = 2 * spin * around;  // NOLINT(bugprone-signed-char-misuse): it is -1 or 1
    if (cost <= 0 || chances[y * (n / 2) + half_x] < expf(-coldness * cost)) spins[y * n + x] = -spin;
}

CASE("ising/checkerboard") {
    signed char *spins = array_of<signed char>(MAGNET * MAGNET, [](size_t) { return random_bits() >> 23 ? 1 : -1; });
    float *chances = uniform(MAGNET * MAGNET / 2);
    dim3 grid(blocks_for(MAGNET / 2, 32), blocks_for(MAGNET, 8));
    measure([&] { flip_spins<<<grid, dim3(32, 8)>>>(spins, chances, MAGNET, 0.44f); });
}

// Many tridiagonal systems. The answers replace the right-hand sides.

constexpr int SYSTEMS = 10000, UNKNOWNS = 256;

// Elimination and back substitution, a thread a system.
__global__ void solve_thomas(float *x, const float *lower, const float *diagonal, float *upper, int systems, int n) {
    int system = blockIdx.x * blockDim.x + threadIdx.x, first = system * n;
    if (system >= systems) return;
    upper[first] /= diagonal[first];
    x[first] /= diagonal[first];
    for (int i = first + 1; i < first + n; i++) {
        float pivot = diagonal[i] - lower[i] * upper[i - 1];
        upper[i] /= pivot;
        x[i] = (x[i] - lower[i] * x[i - 1]) / pivot;
    }
    for (int i = first + n - 2; i >= first; i--) x[i] -= upper[i] * x[i + 1];
}

// Parallel cyclic reduction, a block a system.
__global__ void solve_cyclic(float *x, const float *lower, const float *diagonal, const float *upper) {
    __shared__ float as[UNKNOWNS], bs[UNKNOWNS], cs[UNKNOWNS], ds[UNKNOWNS];
    int t = threadIdx.x, i = blockIdx.x * UNKNOWNS + t;
    float a = lower[i], b = diagonal[i], c = upper[i], d = x[i];
    for (int distance = 1; distance < UNKNOWNS; distance *= 2) {
        as[t] = a, bs[t] = b, cs[t] = c, ds[t] = d;
        __syncthreads();
        if (t >= distance) {
            float factor = a / bs[t - distance];
            a = -factor * as[t - distance];
            b -= factor * cs[t - distance];
            d -= factor * ds[t - distance];
        }
        if (t + distance < UNKNOWNS) {
            float factor = c / bs[t + distance];
            c = -factor * cs[t + distance];
            b -= factor * as[t + distance];
            d -= factor * ds[t + distance];
        }
        __syncthreads();
    }
    x[i] = d / b;
}

// The diagonal barely dominates, so the reduced coefficients stay far from underflow.
struct Systems {
    static constexpr int N = SYSTEMS * UNKNOWNS;
    float *lower = uniform(N, -1, -0.99), *diagonal = uniform(N, 2, 2.01), *upper = uniform(N, -1, -0.99);
    float *x = uniform(N);
};

CASE("tridiagonal/thomas") {
    Systems s;
    measure(
        [&] { solve_thomas<<<blocks_for(SYSTEMS, 64), 64>>>(s.x, s.lower, s.diagonal, s.upper, SYSTEMS, UNKNOWNS); });
}
CASE("tridiagonal/cyclic") {
    Systems s;
    measure([&] { solve_cyclic<<<SYSTEMS, UNKNOWNS>>>(s.x, s.lower, s.diagonal, s.upper); });
}

// All the shortest paths in each of many small graphs, by Floyd and Warshall's method

constexpr int GRAPHS = 600, TOWNS = 64, PAIRS = TOWNS * TOWNS;

// No distance to or from `via` can improve in its own round, so nothing that another thread reads is written.
__device__ void shorten(int *distances) {
    for (int via = 0; via < TOWNS; via++) {
        for (int pair = threadIdx.x; pair < PAIRS; pair += blockDim.x) {
            int through = distances[pair / TOWNS * TOWNS + via] + distances[via * TOWNS + pair % TOWNS];
            if (through < distances[pair]) distances[pair] = through;
        }
        __syncthreads();
    }
}

__global__ void paths_global(int *graphs) { shorten(graphs + blockIdx.x * PAIRS); }

__global__ void paths_shared(int *graphs) {
    __shared__ int distances[PAIRS];
    int *graph = graphs + blockIdx.x * PAIRS;
    for (int pair = threadIdx.x; pair < PAIRS; pair += blockDim.x) distances[pair] = graph[pair];
    __syncthreads();
    shorten(distances);
    for (int pair = threadIdx.x; pair < PAIRS; pair += blockDim.x) graph[pair] = distances[pair];
}

static int *random_graphs() {
    return array_of<int>(GRAPHS * PAIRS, [](size_t i) { return i % PAIRS % (TOWNS + 1) ? 1 + random_below(999) : 0; });
}

CASE("shortest_paths/global") {
    int *graphs = random_graphs();
    measure([&] { paths_global<<<GRAPHS, 256>>>(graphs); });
}
CASE("shortest_paths/shared") {
    int *graphs = random_graphs();
    measure([&] { paths_shared<<<GRAPHS, 256>>>(graphs); });
}

// A slice of a CT scan, from its projections. The detector is wider than the slice's diagonal.

constexpr int SLICE = 512, ANGLES = 180, DETECTORS = 768;

__global__ void back_project(float *slice, const float *projections, int angles) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int a = 0; a < angles; a++) {
        float angle = 3.14159265f * a / angles;
        int across = x - SLICE / 2, down = y - SLICE / 2, middle = DETECTORS / 2;
        float place = across * cosf(angle) + down * sinf(angle) + middle;
        int detector = (int)place;
        const float *pair = projections + a * DETECTORS + detector;
        sum += pair[0] + (place - detector) * (pair[1] - pair[0]);
    }
    slice[y * SLICE + x] = sum / angles;
}

CASE("tomography/back_project") {
    float *projections = uniform(ANGLES * DETECTORS), *slice = zeros(SLICE * SLICE);
    measure([&] { back_project<<<dim3(SLICE / 16, SLICE / 16), dim3(16, 16)>>>(slice, projections, ANGLES); });
}
