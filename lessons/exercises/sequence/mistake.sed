# Rounds the grid down.
# starter: out\[0\] is -1, .* Was it ever written
# mistake: n = 257:.* out\[256\] is -1
s/(n + BLOCK - 1)/n/
