# Starts the maximum from 0, so every exp of a very negative row is 0.
# starter: out\[0\] \(row 0, column 0\) is nan, .* Was it ever written
# mistake: scores from -505 to -495.* out\[0\] \(row 0, column 0\) is nan
s/largest = -INFINITY/largest = 0/
