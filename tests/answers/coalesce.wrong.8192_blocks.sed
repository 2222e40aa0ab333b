# A fixed grid, with no loop.
# Edits: coalesce.right.1056_blocks.cu
# Fails with: FAIL  sizes.*Was it ever written
s/i += stride/i += n + stride/
s/1056/8192/
