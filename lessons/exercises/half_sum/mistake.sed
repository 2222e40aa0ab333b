# Adds in floats, but rounds each lane's total to a half.
# starter: columns = 10007:.* sums\[[0-9]\] is
# mistake: sums\[[0-9]+\] is [0-9.]+, want [0-9.]+ within
s/^    for (int distance/    sum = __half2float(__float2half(sum));\n&/
