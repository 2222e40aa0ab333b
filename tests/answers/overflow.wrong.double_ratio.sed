# Divides first, in doubles.
# Fails with: want
s|(size_t)i \* in_count / out_count|i * ((double)in_count / out_count)|
