# Its count of finished blocks is left over from the call before.
# Edits: maximum.right.last_block.cu
# Fails with: n = 1,.*Was it ever written
s/atomicInc(&blocks_done, gridDim.x - 1)/atomicAdd(\&blocks_done, 1)/
