# Clears the counts only in its first call.
# Fails with: n = 1:.*counts
s/^    CHECK(cudaMemset/    static int calls;\n    if (calls++ == 0) CHECK(cudaMemset/
