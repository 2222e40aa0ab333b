# Stops the grid at 65535 blocks of 1024, with no loop.
# Fails with: FAIL  sizes.*out\[67107840\]
s/BLOCK = 256/BLOCK = 1024/
s/<<<blocks/<<<min(blocks, 65535)/
