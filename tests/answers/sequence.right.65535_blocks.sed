# A fixed grid, with a loop.
s/if (i < n)/for (; i < n; i += gridDim.x * blockDim.x)/
s/<<<blocks, BLOCK/<<<65535, 256/
