// Softmax turns each row of scores into shares that add up to 1: out[i] is exp(in[i]) over the sum of exp of the whole
// row. A neural network makes its probabilities this way. Scores may be in the hundreds, of either sign, and
// expf overflows above 88. Each side of the matrix is from 1 to 100,000, so a row need not fit in shared memory.
//
// Give each row a warp, or a block, whose threads share all its work. Go over the row only a few times, keep the loads
// and stores coalesced, and use no global atomic for each score.
#include <math.h>

#include "../common/errors.h"

// Your kernel goes here.

void softmax(float *out, const float *in, size_t rows, size_t columns) {
    // Your code goes here.
}
