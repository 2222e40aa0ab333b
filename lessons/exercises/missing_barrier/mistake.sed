# Drops the barrier once a single warp is left, as old tutorials do.
# starter: missing_barrier.cu:[0-9]+: error: race in shared memory
# mistake: missing_barrier.cu:[0-9]+: error: race in shared memory
s|__syncthreads();  //|if (half > 32) &|
