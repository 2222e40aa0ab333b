# Gives each row its own y, which stops at 65535.
# Edits: crop.right.packs_first.cu
# Fails with: FAIL  sizes.*launch refused
s/blockIdx.x/blockIdx.y/g
s/<<<height/<<<dim3(1, height)/
