# Mends the sizes, and misses the leak.
# starter: too_small.cu:[0-9]+: error: out-of-bounds read in global memory
# mistake: too_small.cu:[0-9]+: error: memory leak.*These 400 bytes
/cudaFree(scratch)/d
