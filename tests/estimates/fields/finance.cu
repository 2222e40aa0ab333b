// Finance and cryptography: special functions, random numbers and wide integers.
#include "../cases.h"

constexpr float RATE = 0.03f, VOLATILITY = 0.25f;

// The prices of European calls, by the formula of Black and Scholes

constexpr int OPTIONS = 4000000;

template <class Real>
__global__ void price(Real *calls, const Real *spots, const Real *strikes, const Real *years, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    Real spot = spots[i], strike = strikes[i], time = years[i];
    Real spread = VOLATILITY * sqrt(time);
    Real d1 = (log(spot / strike) + RATE * time) / spread + spread / 2, d2 = d1 - spread;
    Real scale = Real(-0.7071067811865476);
    calls[i] = (spot * erfc(scale * d1) - strike * exp(-RATE * time) * erfc(scale * d2)) / 2;
}

// A logistic curve that is close to the normal distribution.
__device__ inline float normal_below(float x) { return __fdividef(1, 1 + __expf(-x * (1.5976f + 0.070566f * x * x))); }

__global__ void price_fast(float *__restrict__ calls, const float *__restrict__ spots,
                           const float *__restrict__ strikes, const float *__restrict__ years, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        float spot = spots[i], strike = strikes[i], time = years[i];
        float spread = VOLATILITY * time * rsqrtf(time);
        float d1 = __fdividef(__logf(__fdividef(spot, strike)) + RATE * time, spread) + spread / 2;
        calls[i] = spot * normal_below(d1) - strike * __expf(-RATE * time) * normal_below(d1 - spread);
    }
}

template <class Real>
struct Options {
    Real *spots = uniform<Real>(OPTIONS, 80, 120), *strikes = uniform<Real>(OPTIONS, 80, 120);
    Real *years = uniform<Real>(OPTIONS, 0.25, 3), *calls = zeros<Real>(OPTIONS);
};

CASE("black_scholes/double") {
    Options<double> o;
    measure([&] { price<<<blocks_for(OPTIONS, 128), 128>>>(o.calls, o.spots, o.strikes, o.years, OPTIONS); });
}
CASE("black_scholes/float") {
    Options<float> o;
    measure([&] { price<<<blocks_for(OPTIONS, 128), 128>>>(o.calls, o.spots, o.strikes, o.years, OPTIONS); });
}
CASE("black_scholes/fast") {
    Options<float> o;
    measure([&] { price_fast<<<2048, 256>>>(o.calls, o.spots, o.strikes, o.years, OPTIONS); });
}

// The price of an Asian call, by simulating paths

constexpr int PATHS = 256 * K, STEPS = 64;

// A xorshift generator. The result is above 0, so it has a logarithm.
__device__ inline float next_uniform(unsigned &state) {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    return ((state >> 8) + 1) * (1.0f / 16777216);
}

__global__ void simulate(float *total, int paths, int steps, float spot, float strike) {
    float dt = 1.0f / steps, drift = (RATE - VOLATILITY * VOLATILITY / 2) * dt, spread = VOLATILITY * sqrtf(dt);
    float payoffs = 0;
    for (int path = blockIdx.x * blockDim.x + threadIdx.x; path < paths; path += gridDim.x * blockDim.x) {
        unsigned state = (path + 1) * 2654435761u;
        float value = spot, sum = 0;
        for (int step = 0; step < steps; step++) {
            float radius = sqrtf(-2 * logf(next_uniform(state)));
            float normal = radius * cosf(6.2831853f * next_uniform(state));
            value *= expf(drift + spread * normal);
            sum += value;
        }
        payoffs += fmaxf(sum / steps - strike, 0);
    }
    atomicAdd(total, payoffs);
}

static void simulate_in(int blocks) {
    float *total = zeros(1);
    measure([&] { simulate<<<blocks, 256>>>(total, PATHS, STEPS, 100, 105); });
}

CASE("monte_carlo/blocks16") { simulate_in(16); }
CASE("monte_carlo/blocks512") { simulate_in(512); }

// Powers modulo an odd number below 2^31

constexpr int POWERS = M;
constexpr unsigned MODULUS = 2013265921;

__global__ void power_by_remainder(unsigned *out, const unsigned *bases, const unsigned *exponents, unsigned modulus,
                                   int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    unsigned long long result = 1, square = bases[i];
    for (unsigned exponent = exponents[i]; exponent > 0; exponent /= 2) {
        if (exponent % 2 == 1) result = result * square % modulus;
        square = square * square % modulus;
    }
    out[i] = (unsigned)result;
}

// Montgomery's form holds x as x * 2^32, which turns the remainder into two multiplications.
struct Montgomery {
    unsigned modulus, inverse, two_to_64;  // inverse * modulus is 1 in 32 bits

    __device__ unsigned times(unsigned a, unsigned b) const {
        unsigned high = __umulhi(a, b), excess = __umulhi(a * b * inverse, modulus);
        return high < excess ? high - excess + modulus : high - excess;
    }
};

__global__ void power_by_montgomery(unsigned *out, const unsigned *bases, const unsigned *exponents, Montgomery form,
                                    int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    unsigned result = form.times(1, form.two_to_64), square = form.times(bases[i], form.two_to_64);
    for (unsigned exponent = exponents[i]; exponent > 0; exponent /= 2) {
        if (exponent % 2 == 1) result = form.times(result, square);
        square = form.times(square, square);
    }
    out[i] = form.times(result, 1);
}

CASE("power/remainder") {
    unsigned *bases = below<unsigned>(POWERS, 16 * M), *exponents = below<unsigned>(POWERS, 16 * M);
    unsigned *out = zeros<unsigned>(POWERS);
    measure([&] { power_by_remainder<<<POWERS / 256, 256>>>(out, bases, exponents, MODULUS, POWERS); });
}
CASE("power/montgomery") {
    unsigned *bases = below<unsigned>(POWERS, 16 * M), *exponents = below<unsigned>(POWERS, 16 * M);
    unsigned *out = zeros<unsigned>(POWERS);
    Montgomery form = {MODULUS, 1, (unsigned)((~0ull % MODULUS + 1) % MODULUS)};
    for (int i = 0; i < 5; i++) form.inverse *= 2 - MODULUS * form.inverse;  // each turn doubles the right bits
    measure([&] { power_by_montgomery<<<POWERS / 256, 256>>>(out, bases, exponents, form, POWERS); });
}
