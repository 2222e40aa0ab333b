# A fixed grid, with a loop.
s/if (i < n)/for (; i < n; i += gridDim.x * blockDim.x)/
s/<<<blocks, BLOCK/<<<1056, 256/
