# Has thread 0 combine the block's values.
# Edits: softmax.right.block_a_row.cu
# Fails with: one thread does the work of many
/for (unsigned half/,/^    }/c\
    __syncthreads();\
    for (int j = 1; j < BLOCK \&\& threadIdx.x == 0; j++) partial[0] = is_sum ? partial[0] + partial[j] : fmaxf(partial[0], partial[j]);
