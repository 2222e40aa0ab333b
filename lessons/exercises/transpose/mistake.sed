# Leaves out the padding.
# starter: transpose.cu:[0-9]+: error: too many sectors written
# mistake: transpose.cu:[0-9]+: error: too many bank conflicts
s/TILE + 1\]/TILE]/
