# Many blocks only copy, and then one block walks through everything.
# Edits: prefix_sum.right.up_and_down.cu
# Fails with: one block
s/^void prefix_sum/__global__ void copy(int *out, const int *in, size_t n) {\
    size_t i = (size_t)blockIdx.x * BLOCK + threadIdx.x;\
    if (i < n) out[i] = in[i];\
}\
&/
s/^    scan_blocks<<<.*/    copy<<<2 * blocks, BLOCK>>>(out, in, n);/
s/>>>(totals, blocks)/>>>(out, n)/
/^    add_earlier_blocks/d
