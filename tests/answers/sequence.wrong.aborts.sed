# Aborts.
# Fails with: n = 257:.*it crashes: Aborted
s/int blocks =/if (n == 257) abort(); &/
