# A fixed grid, with no loop.
# Fails with: FAIL  sizes.*Was it ever written.*write_term<<<512, 256>>>.*a grid or an array of a fixed size
s/int blocks = .*/int blocks = 512;/
