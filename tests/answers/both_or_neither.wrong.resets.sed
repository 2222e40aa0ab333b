# Cleans up by resetting the device, with the caller's memory on it.
# Fails with: other memory.*freed
s/CHECK(cudaFree(\*a));/CHECK(cudaDeviceReset());/
