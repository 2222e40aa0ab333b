# Guards the index that has overflowed.
# Edits: starter
# Fails with: integer overflow
s/out\[i\] = /if (source < in_count) &/
