# Clears the bins in the kernel, behind a barrier that holds back only one block.
# starter: lost_counts.cu:[0-9]+: error: race in global memory
# mistake: lost_counts.cu:[0-9]+: error: race in global memory
/CHECK(cudaMemset/d
s/^    if (i < n) atomicAdd/    if (i < BINS) counts[i] = 0;\n    __syncthreads();\n&/
