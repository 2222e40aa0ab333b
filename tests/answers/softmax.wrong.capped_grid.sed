# Stops the grid at 65535 blocks, and has no loop for the other rows.
# Edits: softmax.right.block_a_row.cu
# Fails with: FAIL  sizes.*the grid is too small.*65535 blocks
s/row += gridDim.x/row = rows/
s/<<<rows/<<<rows < 65535 ? rows : 65535/
