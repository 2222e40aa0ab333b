// A GPU is made of multiprocessors (SMs), and each holds a fixed number of threads at once. Ask the device for both
// numbers, and return how many threads it takes to fill the whole GPU. It must be right on any GPU, so write no number
// down.
#include "../common/errors.h"

int threads_that_fill(int device) {
    // Your code goes here.
    return 0;
}
