# Its second launch scans only one block's worth of totals.
# Edits: prefix_sum.right.several_each.cu
# Fails with: FAIL  sizes.*can the step that .* take any number
s/BLOCK = 256, EACH = 4/BLOCK = 1024, EACH = 4/
s/prefix_sum(totals, totals, blocks)/scan_block<<<1, BLOCK>>>(totals, NULL, totals, blocks)/
