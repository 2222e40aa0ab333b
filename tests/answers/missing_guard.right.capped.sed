# Stops the grid at 65535 blocks, with a loop.
s/if (i < n)/for (; i < n; i += gridDim.x * blockDim.x)/
s|<<<.*, BLOCK>>>|<<<min((n + BLOCK - 1) / BLOCK, (size_t)65535), BLOCK>>>|
