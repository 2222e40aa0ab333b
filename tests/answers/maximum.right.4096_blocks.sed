# A fixed grid, with a loop.
s/BLOCK = 256/BLOCK = 256/
/blocks > MOST_BLOCKS/d
s/size_t blocks = .*/size_t blocks = 4096;/
