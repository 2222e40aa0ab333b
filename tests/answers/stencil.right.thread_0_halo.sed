# Has thread 0 load the halo.
s/^    for (int t = threadIdx.x.*/    tile[RADIUS + threadIdx.x] = element_or_zero(in, i, n);\
    for (int t = 0; t < RADIUS \&\& threadIdx.x == 0; t++) {\
        tile[t] = element_or_zero(in, first - RADIUS + t, n);\
        tile[RADIUS + BLOCK + t] = element_or_zero(in, first + BLOCK + t, n);\
    }/
