# Starts from 0, as a sum does.
# starter: largest\[0\] is .* Was it ever written
# mistake: floats near -5000.* largest\[0\] is 0,
s/mine = -INFINITY/mine = 0/
