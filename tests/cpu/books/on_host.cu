// Prints what NVIDIA's own code can work out with no GPU, so that CI can compare the back end with it: bfloat16, half,
// and cuRAND's generator.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <curand.h>

#include "../conformance/show.cuh"

template <class T>
static unsigned short bits_of(T value) {
    unsigned short bits;
    memcpy(&bits, &value, sizeof bits);
    return (float)value == (float)value ? bits : 0x7fff;
}

static unsigned next_word(void) {
    static unsigned long long state = 1;
    return (state = state * 6364136223846793005 + 1442695040888963407) >> 32;
}

template <class T>
static void narrow_numbers(const char *name, T (*down)(float), T (*up)(float), T (*inward)(float)) {
    static unsigned short results[1 << 16][9];
    for (auto &row : results) {
        unsigned words[] = {next_word() & (next_word() | 0xffff8000), next_word()};  // many lie near ties
        float x, y;
        memcpy(&x, &words[0], sizeof x);
        memcpy(&y, &words[1], sizeof y);
        T p = x, q = y,
          all[] = {p, down(x), up(x), inward(x), p + q, p - q, p * q, T((float)(p < q)), T((double)x * 1.001)};
        for (int i = 0; i < 9; i++) row[i] = bits_of(all[i]);
    }
    printf("%s: %llx\n", name, (unsigned long long)checksum(results, sizeof results));
}

static void random_numbers(curandGenerator_t generator, size_t n) {
    static unsigned words[10000];
    static float floats[10000];
    static double doubles[10000];
    curandGenerate(generator, words, n - 1);
    curandGenerateUniform(generator, floats, n);
    curandGenerateUniformDouble(generator, doubles, n);
    printf("%llx %llx %llx", (unsigned long long)checksum(words, sizeof words),
           (unsigned long long)checksum(floats, sizeof floats), (unsigned long long)checksum(doubles, sizeof doubles));
    curandGenerateNormal(generator, floats, n, 3, 2);
    curandGenerateNormalDouble(generator, doubles, n, 3, 2);
    printf(" %.3f %.3f %.9f %.9f %d\n", floats[0], floats[n - 1], doubles[0], doubles[n - 1],
           curandGenerateNormal(generator, floats, 3, 0, 1));
}

int main() {
    narrow_numbers<half>("half", __float2half_rd, __float2half_ru, __float2half_rz);
    narrow_numbers<nv_bfloat16>("bfloat16", __float2bfloat16_rd, __float2bfloat16_ru, __float2bfloat16_rz);
    curandGenerator_t generator;
    curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_DEFAULT);
    random_numbers(generator, 10);
    for (int trial = 0; trial < 12; trial++) {
        unsigned long long wide = (unsigned long long)next_word() << 32 | next_word();
        if (trial % 3 < 2) curandSetPseudoRandomGeneratorSeed(generator, trial % 3 ? 7 : wide);
        if (trial % 4 == 3) curandSetGeneratorOffset(generator, trial == 7 ? 5001 : wide >> 8);
        random_numbers(generator, 2 + next_word() % 5000 * 2);
        if (trial == 4) curandSetPseudoRandomGeneratorSeed(generator, 7);
        if (trial == 7) curandSetGeneratorOffset(generator, 5001);
    }
    return curandDestroyGenerator(generator);
}
