# Stops the grid at 65535 rows.
# Fails with: FAIL  sizes.*sums\[65535\]
s/<<<rows/<<<min(rows, (size_t)65535)/
