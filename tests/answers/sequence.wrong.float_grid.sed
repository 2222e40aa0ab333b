# Rounds the grid up in floats, which cannot tell 2^24 + 1 from 2^24.
# Fails with: FAIL  sizes.*Was it ever written
s|int blocks = .*|int blocks = ceilf(n / 256.0f);|
