# Multiplies one number at a time.
# Fails with: tensor cores make 0 of
/wmma::fragment<wmma::acc/,/store_matrix_sync/c\
    for (size_t t = threadIdx.x; t < TILE * TILE; t += WARP) {\
        size_t row = top + t / TILE, column = left + t % TILE;\
        float sum = 0;\
        for (size_t i = 0; i < k; i++) sum += __half2float(a[row * k + i]) * __half2float(b[i * n + column]);\
        c[row * n + column] = sum;\
    }
