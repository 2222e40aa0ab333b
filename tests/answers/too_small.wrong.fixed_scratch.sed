# A scratch buffer that is large enough for now.
# Fails with: FAIL  sizes.*cudaMemcpy.*failed
s/cudaMalloc(&scratch, bytes)/cudaMalloc(\&scratch, 4 << 20)/
