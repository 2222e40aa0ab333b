# A fixed grid that is meant to be enough for anything.
# Fails with: far more threads than there is work for
s/int blocks = .*/int blocks = 1000000;/
