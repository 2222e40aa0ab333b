# Takes shared memory to start out as zeros.
# starter: shared_bins.cu:[0-9]+: error: too many atomics on global memory
# mistake: shared_bins.cu:[0-9]+: error: read of unwritten memory
/bins\[threadIdx.x\] = 0/d
