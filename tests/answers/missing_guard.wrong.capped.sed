# Stops the grid at 65535 blocks, with no loop.
# Fails with: FAIL  sizes.*y\[16776960\].*Was it ever written
s|<<<.*, BLOCK>>>|<<<min((n + BLOCK - 1) / BLOCK, (size_t)65535), BLOCK>>>|
