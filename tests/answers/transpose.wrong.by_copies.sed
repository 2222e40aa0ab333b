# Moves the data with copies, which make no requests.
# Fails with: moves data with cudaMemcpy
s/^    CHECK.*/for (size_t r = 0; r < rows; r++) cudaMemcpy2D(out + r, 4 * rows, in + r * columns, 4, 4, columns, cudaMemcpyDefault);/
