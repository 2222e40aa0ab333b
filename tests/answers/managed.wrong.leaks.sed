# Never frees the managed memory.
# Fails with: managed.cu:17: error: memory leak
/cudaFree/d
