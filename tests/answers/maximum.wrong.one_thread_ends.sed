# Leaves the blocks' results to one thread.
# Fails with: one thread does the work of many
s/^void maximum/__global__ void finish(float *largest, const float *maxima, size_t n) {\
    float most = maxima[0];\
    for (size_t i = 1; i < n; i++) most = fmaxf(most, maxima[i]);\
    *largest = most;\
}\
&/
s/block_maximum<<<1, BLOCK>>>/finish<<<1, 1>>>/
