# Keeps 8192 blocks' results in a variable, and launches more.
# Fails with: FAIL  sizes.*writes past the end of `kept`
/blocks > MOST_BLOCKS/d
s/^enum.*/&\n__device__ float kept[8192];/
s/cudaMalloc(&maxima.*/cudaGetSymbolAddress((void **)\&maxima, kept));/
/cudaFree/d
