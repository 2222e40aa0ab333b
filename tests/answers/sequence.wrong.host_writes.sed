# Writes to device memory from the host.
# Fails with: sequence.cu:13: error: device pointer used on the host
s/int blocks =/out[0] = 1; &/
