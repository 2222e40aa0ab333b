# Stops the grid at 65535 blocks, which loop over the other rows.
# Edits: softmax.right.block_a_row.cu
s/<<<rows/<<<rows < 65535 ? rows : 65535/
