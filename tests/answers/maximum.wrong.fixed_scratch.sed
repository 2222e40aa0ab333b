# Has room for 1024 blocks' results, and launches more.
# Fails with: FAIL  sizes.*writes past the end of the memory allocated at .*maximum.cu:26
/blocks > MOST_BLOCKS/d
s/blocks \* sizeof/MOST_BLOCKS * sizeof/
