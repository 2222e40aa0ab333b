# Allocates and frees in the stream.
s/cudaMalloc(&scratch, bytes)/cudaMallocAsync(\&scratch, bytes, 0)/
s/cudaFree(scratch)/cudaFreeAsync(scratch, 0)/
