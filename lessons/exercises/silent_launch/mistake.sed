# Asks for the error twice, and so returns the cleared one.
# starter: silent_launch.cu:[0-9]+: error: failed launch ignored
# mistake: threads = 1025:.* it returns cudaSuccess
s/return error;/return cudaGetLastError();/
