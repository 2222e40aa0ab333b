// Your first kernel. Fill the n elements of out with first, first + step, first + 2 * step, and so on. Give each thread
// one element, and launch enough blocks for any n from 1 to 100 million. As in most exercises, the pointer is to device
// memory.
#include "../common/errors.h"

enum { BLOCK = 256 };

__global__ void write_term(int *out, int first, int step, int n) {
    // Which element is this thread's? Does it have one at all?
}

void sequence(int *out, int first, int step, int n) {
    int blocks = 1;  // how many does it take?
    write_term<<<blocks, BLOCK>>>(out, first, step, n);
    CHECK(cudaGetLastError());
}
