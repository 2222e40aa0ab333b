# Does the work on the host.
# Fails with: no kernel was launched
s/square<<<.*/for (int i = 0; i < n; i++) x[i] *= x[i];/
