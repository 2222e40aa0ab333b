# Takes a block's shared memory for the SM's.
# Fails with: it returns
s/gpu->sharedMemPerMultiprocessor/gpu->sharedMemPerBlock/
