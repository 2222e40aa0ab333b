// Put the largest of n floats in *largest, whatever that held before. The floats may be any finite ones, and n is from
// 1 to 100 million. Spread the work over many blocks, and keep it all on the device. You may launch more than once, and
// allocate scratch memory.
//
// Combine values in parallel. No thread may go through a block's values, or all the blocks' results, while the others
// wait. If you use atomics on global memory, use no more than a few for each warp.
#include "../common/errors.h"

enum { BLOCK = 256 };

// Your kernel goes here.

void maximum(float *largest, const float *x, size_t n) {
    // Your code goes here.
}
