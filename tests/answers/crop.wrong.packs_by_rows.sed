# Makes the copies for each row on the device.
# Fails with: it makes 100 copies and launches
s/^    CHECK(cudaMemcpy2D.*/    float *packed;\
    CHECK(cudaMalloc(\&packed, height * row_bytes));\
    for (size_t row = 0; row < height; row++)\
        CHECK(cudaMemcpy(packed + row * width, corner + row * image_width, row_bytes, cudaMemcpyDefault));\
    CHECK(cudaMemcpy(out, packed, height * row_bytes, cudaMemcpyDefault));\
    CHECK(cudaFree(packed));/
