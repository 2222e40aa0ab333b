# Asks for all the shared memory that an H100 has, and keeps the row there.
# Edits: softmax.right.block_a_row.cu
# Fails with: FAIL  sizes.*launch refused.*longer than any shared memory
s/^        const float \*scores = .*/        extern __shared__ float scores[];\n        for (size_t i = threadIdx.x; i < columns; i += BLOCK) scores[i] = in[row * columns + i];/
s/^    softmax_rows<<<rows, BLOCK/    CHECK(cudaFuncSetAttribute(softmax_rows, cudaFuncAttributeMaxDynamicSharedMemorySize, 220 << 10));\n&, columns * sizeof(float)/
