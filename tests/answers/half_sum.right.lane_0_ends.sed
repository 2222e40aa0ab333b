# Has lane 0 add up the lanes' sums.
s/^    for (int distance.*/    __shared__ float lanes[WARP];\
    lanes[threadIdx.x] = sum;\
    __syncthreads();\
    for (int lane = 1; lane < WARP \&\& threadIdx.x == 0; lane++) sum += lanes[lane];/
