# Has each thread add up all the earlier blocks' totals.
# Fails with: too many loads
s/BLOCK = 256/BLOCK = 1024/
/prefix_sum(totals/d
s/if (blockIdx.x > 0 && i < n).*/int sum = 0;\n    for (unsigned b = 0; b < blockIdx.x; b++) sum += running_totals[b];\n    if (i < n) out[i] += sum;/
