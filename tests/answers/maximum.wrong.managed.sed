# Keeps its scratch where the host can reach it.
# Fails with: the data leaves the device
s/cudaMalloc(/cudaMallocManaged(/
