# Scans only the first 2048 totals.
# Edits: prefix_sum.right.up_and_down.cu
# Fails with: FAIL  sizes.*can the step that .* take any number
s/BLOCK = 512/BLOCK = 1024/
s/first < n; first += SPAN/first < 1; first++/
