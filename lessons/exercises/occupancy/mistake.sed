# Counts threads where the SM counts whole warps.
# starter: blocks of 256 threads.* it returns 24, want 6
# mistake: blocks of 97 threads.* it returns
s/(warps \* gpu->warpSize)/threads/
