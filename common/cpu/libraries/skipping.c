// Moves a random generator far ahead. Each of its steps multiplies 160 bits by a matrix, with XOR for addition, so 2^p
// steps are one product, by that matrix squared p times.
#include "cuda_cpu/xorwow.h"
#include "library.h"

enum { WORDS = 5, NIBBLES = WORDS * 8, SEQUENCE_POWER = 67, POWERS = SEQUENCE_POWER + 64 };

struct bits {
    unsigned v[WORDS];
};

// What each value of each four bits adds to the product.
struct matrix {
    struct bits of[NIBBLES][16];
};

static struct matrix *powers;

static struct bits times(const struct matrix *matrix, struct bits in) {
    struct bits out = {0};
    for (int nibble = 0; nibble < NIBBLES; nibble++) {
        const struct bits *part = &matrix->of[nibble][in.v[nibble / 8] >> nibble % 8 * 4 & 15];
        for (int i = 0; i < WORDS; i++) out.v[i] ^= part->v[i];
    }
    return out;
}

static void make_powers(void) {
    powers = cpu_allocate(POWERS * sizeof *powers);
    for (int nibble = 0; nibble < NIBBLES; nibble++) {
        for (unsigned value = 0; value < 16; value++) {
            struct cuda_cpu_xorwow state = {0};
            state.v[nibble / 8] = value << nibble % 8 * 4;
            cuda_cpu_random(&state);
            memcpy(&powers[0].of[nibble][value], state.v, sizeof state.v);
        }
    }
    for (const struct matrix *last = powers; last + 1 < powers + POWERS; last++) {
        for (int i = 0; i < NIBBLES * 16; i++)
            powers[last - powers + 1].of[i / 16][i % 16] = times(last, last->of[i / 16][i % 16]);
    }
}

// The counter comes full circle many times in a sequence.
void cuda_cpu_skip_numbers(struct cuda_cpu_xorwow *state, unsigned long long sequences, unsigned long long numbers) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_powers);
    struct bits bits;
    memcpy(&bits, state->v, sizeof bits);
    state->d += (unsigned)numbers * CUDA_CPU_XORWOW_COUNT;
    for (; numbers; numbers &= numbers - 1) bits = times(&powers[__builtin_ctzll(numbers)], bits);
    for (; sequences; sequences &= sequences - 1)
        bits = times(&powers[SEQUENCE_POWER + __builtin_ctzll(sequences)], bits);
    memcpy(state->v, &bits, sizeof bits);
}
