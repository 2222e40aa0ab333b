# Leaves the work to one block.
# Fails with: more than one block
s/if (i < n)/for (; i < n; i += BLOCK)/
s/<<<blocks/<<<1/
