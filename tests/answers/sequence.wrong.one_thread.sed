# Leaves the work to one thread.
# Fails with: sequence.cu:9: error: too many loads and stores by one thread
s/if (i < n)/if (i == 0) for (; i < n; i++)/
