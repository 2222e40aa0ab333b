# Swaps in one more than it read.
# Fails with: race in global memory
s/atomicAdd(&counts\[bytes\[i\]\], 1)/atomicExch(\&counts[bytes[i]], counts[bytes[i]] + 1)/
