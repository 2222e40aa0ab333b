# Waits first, and then asks once for either error.
# Edits: starter
s/return cudaDeviceSynchronize();/cudaDeviceSynchronize();\n    return cudaGetLastError();/
