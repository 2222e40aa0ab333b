// Physics: gravity between all pairs, a stencil in three dimensions, and particles on a grid.
#include "../cases.h"

// The acceleration of every body by every other

constexpr int BODIES = 12 * K;
constexpr float SOFTENING = 1e-4f;

struct Body {
    double x, y, z, mass;
};

__global__ void pull_double(double3 *accelerations, const Body *bodies, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    double ax = 0, ay = 0, az = 0;
    for (int j = 0; j < n; j++) {
        if (j == i) continue;
        double dx = bodies[j].x - bodies[i].x, dy = bodies[j].y - bodies[i].y, dz = bodies[j].z - bodies[i].z;
        double distance = sqrt(dx * dx + dy * dy + dz * dz + SOFTENING);
        double strength = bodies[j].mass / (distance * distance * distance);
        ax += strength * dx;
        ay += strength * dy;
        az += strength * dz;
    }
    accelerations[i] = make_double3(ax, ay, az);
}

// A body's mass is its w.
__device__ inline void attract(float3 &acceleration, float4 me, float4 other) {
    float dx = other.x - me.x, dy = other.y - me.y, dz = other.z - me.z;
    float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + SOFTENING);
    float strength = other.w * inverse * inverse * inverse;
    acceleration.x += strength * dx;
    acceleration.y += strength * dy;
    acceleration.z += strength * dz;
}

__global__ void pull_global(float3 *accelerations, const float4 *bodies, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float4 me = bodies[i];
    float3 acceleration = make_float3(0, 0, 0);
    for (int j = 0; j < n; j++) attract(acceleration, me, bodies[j]);
    accelerations[i] = acceleration;
}

// n is a multiple of the block's size.
__global__ void pull_tiles(float3 *accelerations, const float4 *bodies, int n) {
    extern __shared__ float4 others[];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 me = bodies[i];
    float3 acceleration = make_float3(0, 0, 0);
    for (int first = 0; first < n; first += blockDim.x) {
        others[threadIdx.x] = bodies[first + threadIdx.x];
        __syncthreads();
        for (unsigned j = 0; j < blockDim.x; j++) attract(acceleration, me, others[j]);
        __syncthreads();
    }
    accelerations[i] = acceleration;
}

CASE("nbody/double") {
    Body *bodies = (Body *)uniform<double>(4 * BODIES);
    double3 *accelerations = zeros<double3>(BODIES);
    measure([&] { pull_double<<<BODIES / 256, 256>>>(accelerations, bodies, BODIES); });
}
CASE("nbody/global") {
    float4 *bodies = (float4 *)uniform(4 * BODIES);
    float3 *accelerations = zeros<float3>(BODIES);
    measure([&] { pull_global<<<BODIES / 256, 256>>>(accelerations, bodies, BODIES); });
}
CASE("nbody/tiles") {
    float4 *bodies = (float4 *)uniform(4 * BODIES);
    float3 *accelerations = zeros<float3>(BODIES);
    measure([&] { pull_tiles<<<BODIES / 128, 128, 128 * sizeof(float4)>>>(accelerations, bodies, BODIES); });
}

// One step of the heat equation in a cube

constexpr int SIDE = 256;

__global__ void heat_points(float *next, const float *now, int n, float rate) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x < 1 || x >= n - 1 || y < 1 || y >= n - 1 || z < 1 || z >= n - 1) return;
    size_t plane = (size_t)n * n, i = z * plane + y * n + x;
    float around = now[i - 1] + now[i + 1] + now[i - n] + now[i + n] + now[i - plane] + now[i + plane];
    next[i] = now[i] + rate * (around - 6 * now[i]);
}

// Each thread climbs a column, and keeps three of its points in registers.
__global__ void heat_columns(float *__restrict__ next, const float *__restrict__ now, int n, float rate) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || x >= n - 1 || y < 1 || y >= n - 1) return;
    int plane = n * n, i = y * n + x;
    float under = now[i], here = now[i + plane];
    for (int z = 1; z < n - 1; z++) {
        i += plane;
        float over = now[i + plane];
        float around = now[i - 1] + now[i + 1] + now[i - n] + now[i + n] + under + over;
        next[i] = here + rate * (around - 6 * here);
        under = here;
        here = over;
    }
}

CASE("heat/points") {
    float *now = uniform(SIDE * SIDE * SIDE), *next = zeros(SIDE * SIDE * SIDE);
    measure([&] { heat_points<<<dim3(SIDE / 8, SIDE / 8, SIDE / 8), dim3(8, 8, 8)>>>(next, now, SIDE, 0.1f); });
}
CASE("heat/columns") {
    float *now = uniform(SIDE * SIDE * SIDE), *next = zeros(SIDE * SIDE * SIDE);
    measure([&] { heat_columns<<<dim3(SIDE / 32, SIDE / 4), dim3(32, 4)>>>(next, now, SIDE, 0.1f); });
}

// Moving particles by their velocities

constexpr int PARTICLES = 3000000;

struct Particle {
    float x, y, z, vx, vy, vz, mass, charge, age, radius;
};

struct Particles {
    float *x, *y, *z, *vx, *vy, *vz;
};

__global__ void drift_structs(Particle *particles, int n, float dt) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        particles[i].x += particles[i].vx * dt;
        particles[i].y += particles[i].vy * dt;
        particles[i].z += particles[i].vz * dt;
    }
}

__global__ void drift_arrays(Particles particles, int n, float dt) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        particles.x[i] += particles.vx[i] * dt;
        particles.y[i] += particles.vy[i] * dt;
        particles.z[i] += particles.vz[i] * dt;
    }
}

CASE("drift/structs") {
    Particle *particles = (Particle *)uniform(PARTICLES * sizeof(Particle) / sizeof(float));
    measure([&] { drift_structs<<<blocks_for(PARTICLES, 256), 256>>>(particles, PARTICLES, 0.01f); });
}
CASE("drift/arrays") {
    const int n = PARTICLES;
    Particles particles = {uniform(n), uniform(n), uniform(n), uniform(n), uniform(n), uniform(n)};
    measure([&] { drift_arrays<<<blocks_for(n, 256), 256>>>(particles, n, 0.01f); });
}

// Sharing each particle's charge among the four nearest points of a grid

__global__ void deposit(float *grid, const float2 *positions, int n, int side) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        float2 position = positions[i];
        int column = (int)position.x, row = (int)position.y;
        float across = position.x - column, down = position.y - row;
        float *corner = grid + row * side + column;
        atomicAdd(corner, (1 - across) * (1 - down));
        atomicAdd(corner + 1, across * (1 - down));
        atomicAdd(corner + side, (1 - across) * down);
        atomicAdd(corner + side + 1, across * down);
    }
}

CASE("deposit/atomic") {
    const int side = 512;
    float2 *positions = (float2 *)uniform(2 * PARTICLES, 0, side - 2);
    float *grid = zeros(side * side);
    measure([&] { deposit<<<2048, 256>>>(grid, positions, PARTICLES, side); });
}
