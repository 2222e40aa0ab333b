# Keeps the whole bias in shared memory, in an array of a fixed size.
# Edits: coalesce.right.rows_in_x.cu
# Fails with: FAIL  sizes.*past the end of `kept`
s/^    for (size_t i.*/    __shared__ float kept[4096];\
    for (size_t i = threadIdx.x; i < columns; i += blockDim.x) kept[i] = bias[i];\
    for (size_t i = threadIdx.x; i < columns; i += blockDim.x) matrix[blockIdx.x * columns + i] += kept[i];/
