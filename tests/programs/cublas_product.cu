// cuBLAS's answer, with lesson 08's options: cublas_product --size MxNxK --a A --b B --out C
#include "../bench/sgemm.h"
#undef main

int main(int argc, char **argv) {
    Lesson lesson = {"cublas_product", "", NULL, 0, "", product_need, matrix_data_kinds, MATRIX_FILES};
    Run run = start_lesson(&lesson, argc, argv);
    Product product = open_product(run.size, &run.options);
    multiply_with_cublas(product.device);
    fetch_product(&product);
    write_matrix(&run.options.out, product.host.c, run.size.m, run.size.n);
    free_product(&product);
    return 0;
}
