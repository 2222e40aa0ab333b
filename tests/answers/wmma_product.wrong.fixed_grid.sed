# Stops the grid at 256 tiles each way.
# Fails with: FAIL  sizes.*Was it ever written
s|dim3(n / TILE, m / TILE)|dim3(min(n / TILE, (size_t)256), min(m / TILE, (size_t)256))|
