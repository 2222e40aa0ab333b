# Handles the error, but leaves it pending.
# starter: it returns false, though both fit
# mistake: cudaErrorMemoryAllocation is left pending
/cudaGetLastError/d
