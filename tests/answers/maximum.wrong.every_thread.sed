# Has every thread go through its block's values.
# Fails with: too many loads and stores.*far more than its part
/for (unsigned half/,/^    }/c\
    for (int j = 0; j < BLOCK; j++) mine = fmaxf(mine, partial[j]);
s/= partial\[0\]/= mine/
