# Gives each row its own y, which stops at 65535.
# Edits: softmax.right.block_a_row.cu
# Fails with: FAIL  sizes.*launch refused.*65535 in y
s/\(blockIdx\|gridDim\).x/\1.y/g
s/<<<rows/<<<dim3(1, rows)/
