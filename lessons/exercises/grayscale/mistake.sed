# Guards the column and not the row.
# starter: gray\[0\] \(row 0, column 0\) is 255
# mistake: grayscale.cu:[0-9]+: error: out-of-bounds read in global memory
s/ || row >= height//
