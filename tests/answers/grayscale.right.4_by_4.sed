# Small blocks.
s/block(32, 8)/block(4, 4)/
