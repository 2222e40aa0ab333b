# One block, as large as the data.
# Fails with: round_trip.cu:17: error: launch refused.*1 to 1024 threads
s/<<<.*, BLOCK>>>/<<<1, n>>>/
