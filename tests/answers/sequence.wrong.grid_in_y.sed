# Counts the blocks in y, which stops at 65535.
# Fails with: FAIL  sizes.*sequence.cu:14: error: launch refused.*65535 in y
s/blockIdx.x/blockIdx.y/
s/<<<blocks/<<<dim3(1, blocks)/
