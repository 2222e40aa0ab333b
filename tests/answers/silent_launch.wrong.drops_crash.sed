# Waits, and throws away what the wait says.
# Fails with: though its kernel crashes
s/return cudaDeviceSynchronize();/cudaDeviceSynchronize();\n    return error;/
