# Walks no further than 4096 along k.
# Fails with: FAIL  sizes.*k = 20011
s/first < k; first/first < k \&\& first < 4096; first/
