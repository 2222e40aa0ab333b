# Stores with atomics.
# Edits: starter
# Fails with: too many sectors
s/\(out\[.*\]\) = \(.*\);/atomicExch(\&\1, \2);/
