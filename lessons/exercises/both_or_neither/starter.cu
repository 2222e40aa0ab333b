// Allocate two buffers on the device, into *a and *b, and return true. If there is no room for both, do not end the
// program: set both to NULL and return false, with nothing of yours left allocated and no error left pending. The sizes
// may be anything from 1 up.
#include "../common/errors.h"

bool allocate_both(void **a, size_t a_bytes, void **b, size_t b_bytes) {
    // Your code goes here.
    return false;
}
