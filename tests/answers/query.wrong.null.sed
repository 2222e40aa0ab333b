# Follows a null pointer.
# Fails with: query.cu:7: error: crash on the host
s/return/& *(volatile int *)NULL +/
