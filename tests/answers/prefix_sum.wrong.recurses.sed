# Calls itself even for a single block.
# Fails with: the launches do not end
s/blocks > 1/blocks > 0/
