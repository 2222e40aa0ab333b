# A fixed grid, with no loop.
# Edits: transpose.right.four_each.cu
# Fails with: FAIL  sizes.*Was it ever written
s/number += gridDim.x/number += tiles/
s/1056/4096/
