// Set out[i] to in[0] + in[1] + ... + in[i], for n ints. n is from 1 to 100 million, and every sum fits in an int. It
// looks like work for one thread, since each total needs the one before, but it is not. Get one block right first,
// which is enough for the first cases. Then carry the totals from block to block, on the device. You may launch more
// than once, and allocate scratch memory.
//
// Add in parallel. No thread may go through a block's elements, or all the blocks' totals, while the others wait; nor
// may each thread go through all that come before its own. Use no atomic for each element.
#include "../common/errors.h"

enum { BLOCK = 256 };

// Your kernels go here.

void prefix_sum(int *out, const int *in, size_t n) {
    // Your code goes here.
}
