# Starts from a number that seemed low enough.
# Fails with: floats near -3e\+38
s/-INFINITY/-1e30f/
