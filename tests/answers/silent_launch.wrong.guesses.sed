# Tests the one limit that it knows, and never asks.
# Edits: starter
# Fails with: n = 0.*left pending.*Ask CUDA
s/^    fill_one<<</    if (threads > 1024) return cudaErrorInvalidValue;\n&/
