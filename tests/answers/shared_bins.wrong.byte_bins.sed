# Its threads' bins hold no more than 255.
# Edits: shared_bins.right.own_bins.cu
# Fails with: FAIL  sizes.*counts
s/typedef int/typedef unsigned char/
