# A thread for each byte, in blocks of one warp.
s/BLOCK = 256/BLOCK = 32/
s/16 \* BLOCK/BLOCK/
