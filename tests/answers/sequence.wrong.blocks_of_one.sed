# A block for each element.
# Fails with: its blocks have 1 of a warp's 32 threads
s/BLOCK = 256/BLOCK = 1/
