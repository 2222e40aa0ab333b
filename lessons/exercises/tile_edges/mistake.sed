# Fills the tiles with zeros, but keeps the early return.
# starter: tile_edges.cu:[0-9]+: error: out-of-bounds read in global memory
# mistake: tile_edges.cu:[0-9]+: error: read of unwritten memory
s/^    float sum = 0;/    if (row >= m || column >= n) return;\n&/
