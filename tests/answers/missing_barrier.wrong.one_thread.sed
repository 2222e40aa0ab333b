# Has thread 0 add them all.
# Fails with: missing_barrier.cu:12: error: one thread does the work of many
/for (unsigned half/,/^    }/c\
    if (threadIdx.x == 0) for (int j = 1; j < BLOCK; j++) partial[0] += partial[j];
