# Its second launch takes only one block's worth of results.
# Edits: maximum.right.levels.cu
# Fails with: largest\[0\] is.*can the step that .* take any number
s/BLOCK = 256, EACH = 1/BLOCK = 512, EACH = 1/
s/maximum(largest, maxima, blocks)/block_maximum<<<1, BLOCK>>>(largest, maxima, blocks)/
