# Starts from whatever *largest held.
# Edits: maximum.right.atomic_a_warp.cu
# Fails with: largest\[0\] is 3.4
/cudaMemcpy/d
