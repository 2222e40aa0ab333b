# Changes an input.
# Fails with: x\[0\] is an input, but it changed
s/^    if (i < n).*/&\n    if (i < n) ((float *)x)[i] = 0;/
