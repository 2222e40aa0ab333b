# Writes down an H100's slots for blocks.
# Fails with: it returns
s/gpu->maxBlocksPerMultiProcessor/32/
