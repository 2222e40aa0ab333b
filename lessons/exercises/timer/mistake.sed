# Waits for the work, but starts the host's clock while the older work is still running.
# starter: before the work has ended
# mistake: which counts the older work
s/errors.h/timer.h/
s/CHECK(cudaEventRecord(start));/double began = host_clock_ms();/
s/CHECK(cudaEventElapsedTime.*/ms = host_clock_ms() - began;/
