# Keeps the row in shared memory.
# Edits: softmax.right.block_a_row.cu
# Fails with: launch refused.*48 KB.*longer than any shared memory
s/^        const float \*scores = .*/        extern __shared__ float scores[];\n        for (size_t i = threadIdx.x; i < columns; i += BLOCK) scores[i] = in[row * columns + i];/
s/BLOCK>>>/BLOCK, columns * sizeof(float)>>>/
