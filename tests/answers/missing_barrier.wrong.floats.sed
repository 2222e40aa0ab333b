# Adds in floats.
# Fails with: want
s/__shared__ int/__shared__ float/
