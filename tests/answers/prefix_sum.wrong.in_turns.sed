# Has the threads add one after another.
# Fails with: one thread|far more
/for (unsigned distance/,/^    }/c\
    sums[threadIdx.x] = sum;\
    __syncthreads();\
    for (int j = 1; j < BLOCK; j++) {\
        if (threadIdx.x == j) sums[j] += sums[j - 1];\
        __syncthreads();\
    }\
    sum = sums[threadIdx.x];
