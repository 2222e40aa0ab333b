# Divides by the 0 bytes of a block with no shared memory.
# Fails with: divides a whole number by zero.*occupancy.cu:9: error
s/if (shared_bytes > 0)//
