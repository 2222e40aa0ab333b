// Conversions to and from 16-bit floats: a sign, a biased exponent and a fraction.
#include <fenv.h>
#include <math.h>

#include "runtime.h"

enum { SIGN = 0x8000, HALF_INFINITY = 0x7c00, NOT_A_NUMBER = 0x7fff };

float cuda_cpu_half_to_float(uint16_t bits) {
    unsigned magnitude = bits & ~SIGN;
    float value;
    if (magnitude >= HALF_INFINITY) {
        value = magnitude == HALF_INFINITY ? INFINITY : NAN;
    } else if (magnitude < 1 << CUDA_CPU_HALF) {
        value = (float)magnitude * 0x1p-24F;
    } else {
        uint32_t widened = (magnitude << (23 - CUDA_CPU_HALF)) + ((127 - 15) << 23);
        memcpy(&value, &widened, sizeof value);
    }
    return bits & SIGN ? -value : value;
}

static double power_of_two(int exponent) {
    double power;
    memcpy(&power, &(uint64_t){(uint64_t)(exponent + 1023) << 52}, sizeof power);
    return power;
}

uint16_t cuda_cpu_half_from_double(double value, enum cuda_cpu_format format, int rounding) {
    int fraction_bits = format, most_exponent = (1 << (14 - fraction_bits)) - 1, least_exponent = 1 - most_exponent;
    unsigned infinity = SIGN - (1 << fraction_bits), sign = signbit(value) ? SIGN : 0;
    if (isnan(value)) return NOT_A_NUMBER;
    if (isinf(value)) return sign | infinity;
    bool away_from_zero = rounding == (sign ? FE_DOWNWARD : FE_UPWARD);
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    int exponent = (int)(bits >> 52 & 0x7ff) - 1023;
    if (exponent > most_exponent) return sign | (rounding == FE_TONEAREST || away_from_zero ? infinity : infinity - 1);
    if (exponent < least_exponent) exponent = least_exponent;

    // Count in units of the last place. A carry out of the fraction raises the exponent, up to infinity.
    double units = fabs(value) * power_of_two(fraction_bits - exponent);
    unsigned whole = (unsigned)units;
    double rest = units - whole;
    if (rounding == FE_TONEAREST) {
        whole += rest > 0.5 || (rest == 0.5 && whole % 2);
    } else {
        whole += away_from_zero && rest > 0;
    }
    return sign | (((exponent - least_exponent) << fraction_bits) + whole);
}

// Knuth's two-sum finds what the addition has lost.
double cuda_cpu_sticky_sum(double x, double y) {
    double sum = x + y, part = sum - x, lost = (x - (sum - part)) + (y - part);
    uint64_t bits;
    memcpy(&bits, &sum, sizeof bits);
    return isfinite(sum) && lost != 0 && bits % 2 == 0 ? nextafter(sum, copysign(INFINITY, lost)) : sum;
}
