# Guards, but lets one thread too many through.
# starter: missing_guard.cu:[0-9]+: error: out-of-bounds read in global memory
# mistake: thread \(232,0,0\) reads 4 bytes at byte 4000 of `x`
s/i < n/i <= n/
