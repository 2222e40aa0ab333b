# A fixed grid, with a loop.
s/<<<.*, BLOCK>>>/<<<1056, 256>>>/
