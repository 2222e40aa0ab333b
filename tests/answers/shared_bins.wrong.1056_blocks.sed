# Still an atomic for each byte, in a fixed grid.
# Edits: starter
# Fails with: too many atomics on global memory
s/if (i < n && /for (; i < n; i += gridDim.x * blockDim.x) if (/
s/<<<.*, BLOCK>>>/<<<1056, BLOCK>>>/
