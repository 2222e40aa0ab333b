# Adds each int with an atomic.
# Fails with: too many atomics on global memory
/__shared__/d
/partial\[threadIdx.x\] = /,/partial\[0\];/c\
    if (i < n) atomicAdd(\&sums[blockIdx.x], x[i]);
s|^    sum_block<<<|    CHECK(cudaMemset(sums, 0, (n + 255) / 256 * sizeof(int)));\n&|
