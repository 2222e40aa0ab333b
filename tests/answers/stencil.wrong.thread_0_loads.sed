# Has thread 0 load the whole tile.
# Fails with: by one thread on its own
s/for (int t = threadIdx.x; t < TILE; t += BLOCK)/if (threadIdx.x == 0) for (int t = 0; t < TILE; t++)/
