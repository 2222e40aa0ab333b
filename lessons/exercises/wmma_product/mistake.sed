# Gives the tile's width where the matrix's belongs.
# starter: c\[0\] \(row 0, column 0\) is 0, want
# mistake: k = 48:.* c\[16\] \(row 1, column 0\)
s/first, k);/first, TILE);/
