# Waits before each reading of the host's clock.
# Edits: starter
s/^    \(double start\|return\)/    cudaDeviceSynchronize();\n&/
