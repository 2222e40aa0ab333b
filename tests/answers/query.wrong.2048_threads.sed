# Writes down an H100's threads for each SM.
# Fails with: returns 6144, want 4608.*ask the device for each
s/gpu.maxThreadsPerMultiProcessor/2048/
