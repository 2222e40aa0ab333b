# Leaves the blocks' results to the host.
# Fails with: maximum.cu:31: error: the data leaves the device
s/block_maximum<<<1, .*/float all[MOST_BLOCKS];\
    cudaMemcpy(all, maxima, 4 * blocks, cudaMemcpyDefault);\
    for (size_t i = 0; i < blocks; i++) all[0] = fmaxf(all[0], all[i]);\
    cudaMemcpy(largest, all, 4, cudaMemcpyDefault);/
