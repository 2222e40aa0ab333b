# An atomic for each element, in a fixed grid.
# Edits: maximum.right.atomic_a_warp.cu
# Fails with: too many atomics on global memory.*take turns
s/mine = fmaxf(mine, x\[i\])/raise_to(largest, x[i])/
/int half\|% 32/d
