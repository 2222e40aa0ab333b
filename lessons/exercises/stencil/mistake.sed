# Loads one float for each thread, and forgets that the halo makes more.
# starter: stencil.cu:[0-9]+: error: too many sectors read
# mistake: stencil.cu:[0-9]+: error: read of unwritten memory
s/t < TILE; t += BLOCK/t < BLOCK; t += BLOCK/
