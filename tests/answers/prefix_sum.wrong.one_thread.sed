# Has thread 0 scan its block.
# Fails with: one thread does the work of many.*Work in rounds
/for (unsigned distance/,/^    }/c\
    sums[threadIdx.x] = sum;\
    __syncthreads();\
    if (threadIdx.x == 0) for (int j = 1; j < BLOCK; j++) sums[j] += sums[j - 1];\
    __syncthreads();\
    sum = sums[threadIdx.x];
