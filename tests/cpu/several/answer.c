#include <cuda_runtime.h>

// `new` is a name in C, and not in C++.
int cpu_answer(void) {
    int new = 0;
    cudaGetDeviceCount(&new);
    return new > 0 ? 42 : 0;
}
