# Has one barrier in a round, where it takes two.
# starter: out\[0\] is -1, .* Was it ever written
# mistake: prefix_sum.cu:[0-9]+: error: race in shared memory
/all have read/d
