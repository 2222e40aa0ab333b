# Gives the width in floats.
# starter: it makes 100 copies to the host, want 1
# mistake: out\[1\] \(row 0, column 1\) is nan
s/row_bytes, height/width, height/
