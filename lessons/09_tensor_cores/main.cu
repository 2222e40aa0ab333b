// Lesson 09: C = A B on tensor cores, which multiply small matrices of 16-bit floats. A and B are halves, and C floats.
// Build: nvcc lessons/09_tensor_cores/main.cu -o tensor_cores      Run: ./tensor_cores --size 2048
#include <cuda_fp16.h>
#include <mma.h>

#include "../../common/product.h"

// nvcc compiles the kernels once for each GPU architecture, and those before Volta (sm_70) have no tensor cores.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
#define HAS_TENSOR_CORES
using namespace nvcuda;
#endif

// Tensor cores know no edges, so the matrices are padded with zeros until m, n and k are multiples of TILE.
enum { WARP = 32, FRAGMENT = 16, TILE = 128 };

// A block is one warp, and computes one 16 x 16 fragment of C. All 32 lanes make each wmma call together.
__global__ void one_fragment(float *c, const half *a, const half *b, size_t n, size_t k) {
#ifdef HAS_TENSOR_CORES
    size_t top = (size_t)blockIdx.y * FRAGMENT, left = (size_t)blockIdx.x * FRAGMENT;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> from_a;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> from_b;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;

    wmma::fill_fragment(sums, 0.0f);
    for (size_t first_k = 0; first_k < k; first_k += FRAGMENT) {
        wmma::load_matrix_sync(from_a, &a[top * k + first_k], k);  // the corner, and the length of a row
        wmma::load_matrix_sync(from_b, &b[first_k * n + left], n);
        wmma::mma_sync(sums, from_a, from_b, sums);  // sums += from_a * from_b
    }
    wmma::store_matrix_sync(&c[top * n + left], sums, n, wmma::mem_row_major);
#endif
}

static void launch_one_fragment(float *c, const half *a, const half *b, size_t m, size_t n, size_t k) {
    one_fragment<<<dim3(n / FRAGMENT, m / FRAGMENT), WARP>>>(c, a, b, n, k);
    CHECK(cudaGetLastError());
}

// ---- Lesson 08's register tiles, with fragments for floats. A warp computes 4 x 4 fragments, or 64 x 64 elements.
// A block is 2 x 2 warps, and computes a tile of 128 x 128: threadIdx.x is the lane, and y and z pick the warp.

enum { EACH = 4, WARP_TILE = EACH * FRAGMENT, THREADS = 4 * WARP };

#ifdef HAS_TENSOR_CORES
typedef wmma::fragment<wmma::accumulator, 16, 16, 16, float> Sums;

__device__ void clear_sums(Sums sums[EACH][EACH]) {
#pragma unroll
    for (int r = 0; r < EACH; r++) {
        for (int s = 0; s < EACH; s++) wmma::fill_fragment(sums[r][s], 0.0f);
    }
}

// Adds 16 terms to each sum. 4 fragments of A and 4 of B feed 16 products.
__device__ void add_products(Sums sums[EACH][EACH], const half *a, size_t a_length, const half *b, size_t b_length) {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> from_a[EACH];
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> from_b[EACH];
    for (int r = 0; r < EACH; r++) wmma::load_matrix_sync(from_a[r], a + r * FRAGMENT * a_length, a_length);
    for (int s = 0; s < EACH; s++) wmma::load_matrix_sync(from_b[s], b + s * FRAGMENT, b_length);
#pragma unroll
    for (int r = 0; r < EACH; r++) {
        for (int s = 0; s < EACH; s++) wmma::mma_sync(sums[r][s], from_a[r], from_b[s], sums[r][s]);
    }
}

__device__ void store_sums(float *c, size_t n, Sums sums[EACH][EACH]) {
#pragma unroll
    for (int r = 0; r < EACH; r++) {
        for (int s = 0; s < EACH; s++) {
            wmma::store_matrix_sync(c + r * FRAGMENT * n + s * FRAGMENT, sums[r][s], n, wmma::mem_row_major);
        }
    }
}
#endif

__global__ void warp_tiles(float *c, const half *a, const half *b, size_t n, size_t k) {
#ifdef HAS_TENSOR_CORES
    size_t top = (size_t)blockIdx.y * TILE + threadIdx.z * WARP_TILE;
    size_t left = (size_t)blockIdx.x * TILE + threadIdx.y * WARP_TILE;
    Sums sums[EACH][EACH];
    clear_sums(sums);
    for (size_t first_k = 0; first_k < k; first_k += FRAGMENT) {
        add_products(sums, &a[top * k + first_k], k, &b[first_k * n + left], n);
    }
    store_sums(&c[top * n + left], n, sums);
#endif
}

static void launch_warp_tiles(float *c, const half *a, const half *b, size_t m, size_t n, size_t k) {
    warp_tiles<<<dim3(n / TILE, m / TILE), dim3(WARP, 2, 2)>>>(c, a, b, n, k);
    CHECK(cudaGetLastError());
}

// ---- Tiles in shared memory. The block takes k in steps of 64.

enum { TILE_K = 64, PADDING = 8 };

// The block copies rows x columns halves, eight at a time.
__device__ void copy_tile(half *to, unsigned to_length, const half *from, size_t from_length, int rows, int columns) {
    unsigned thread = (threadIdx.z * 2 + threadIdx.y) * WARP + threadIdx.x;
    unsigned row = thread * 8 / columns, column = thread * 8 % columns;
#pragma unroll
    for (int first_row = 0; first_row < rows; first_row += THREADS * 8 / columns) {
        *(uint4 *)&to[(first_row + row) * to_length + column] =
            *(const uint4 *)&from[(first_row + row) * from_length + column];
    }
}

__global__ void __launch_bounds__(THREADS, 2) shared_tiles(float *c, const half *a, const half *b, size_t n, size_t k) {
#ifdef HAS_TENSOR_CORES
    enum { A_LENGTH = TILE_K + PADDING, B_LENGTH = TILE + PADDING };
    __shared__ __align__(32) half a_tile[TILE][A_LENGTH];
    __shared__ __align__(32) half b_tile[TILE_K][B_LENGTH];
    size_t top = (size_t)blockIdx.y * TILE, left = (size_t)blockIdx.x * TILE;
    unsigned warp_top = threadIdx.z * WARP_TILE, warp_left = threadIdx.y * WARP_TILE;
    Sums sums[EACH][EACH];
    clear_sums(sums);
    for (size_t first_k = 0; first_k < k; first_k += TILE_K) {
        copy_tile(a_tile[0], A_LENGTH, &a[top * k + first_k], k, TILE, TILE_K);
        copy_tile(b_tile[0], B_LENGTH, &b[first_k * n + left], n, TILE_K, TILE);
        __syncthreads();  // the tiles are complete
#pragma unroll
        for (int i = 0; i < TILE_K; i += FRAGMENT) {
            add_products(sums, &a_tile[warp_top][i], A_LENGTH, &b_tile[i][warp_left], B_LENGTH);
        }
        __syncthreads();  // everybody is done with them
    }
    store_sums(&c[(top + warp_top) * n + left + warp_left], n, sums);
#endif
}

static void launch_shared_tiles(float *c, const half *a, const half *b, size_t m, size_t n, size_t k) {
    shared_tiles<<<dim3(n / TILE, m / TILE), dim3(WARP, 2, 2)>>>(c, a, b, n, k);
    CHECK(cudaGetLastError());
}

// ---- What the short formats cost in digits

// Rounds x to so many significant bits, as converting it to a shorter format does.
static double rounded_to(int bits, double x) {
    int exponent;
    double fraction = frexp(x, &exponent);  // x is fraction * 2^exponent, with a fraction from 1/2 to 1
    return ldexp(rint(ldexp(fraction, bits)), exponent - bits);
}

// The error in norm of many random dot products, if their inputs are rounded and all else is exact.
static double error_of_products(int bits) {
    double squared_errors = 0, squared_sums = 0;
    for (int product = 0; product < 1000; product++) {
        double exact = 0, rounded = 0;
        for (int i = 100 * product; i < 100 * (product + 1); i++) {
            double a = random_number(1, i), b = random_number(2, i);
            exact += a * b;
            rounded += rounded_to(bits, a) * rounded_to(bits, b);
        }
        squared_errors += (rounded - exact) * (rounded - exact);
        squared_sums += exact * exact;
    }
    return sqrt(squared_errors / squared_sums);
}

static void show_format(const char *name, int bytes, int bits, int largest_exponent) {
    double largest = ldexp(2 - ldexp(1, 1 - bits), largest_exponent);
    printf("%-9s %5d %17d %11.5g %13.8f %19.1e\n", name, bytes, bits, largest, rounded_to(bits, 1.0 / 3),
           error_of_products(bits));
}

static void show_formats(void) {
    puts("format    bytes  significant bits     largest   1/3 becomes  error of a product");
    show_format("float", 4, 24, 127);
    show_format("TF32", 4, 11, 127);
    show_format("half", 2, 11, 15);
    show_format("bfloat16", 2, 8, 127);
    putchar('\n');
}

// ---- The harness: it checks each rung, times it, and prints the table.

typedef struct {
    const char *name;
    void (*multiply)(float *c, const half *a, const half *b, size_t m, size_t n, size_t k);
} Rung;

static const Rung rungs[] = {
    {"one-fragment", launch_one_fragment},
    {"warp-tiles", launch_warp_tiles},
    {"shared-tiles", launch_shared_tiles},
};

// The reference is the definition, in doubles, on the very halves that the rungs get.
__global__ void reference(Exact *exact, const half *a, const half *b, Size size, Size padded) {
    size_t element = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (element >= size.m * size.n) return;
    const half *row = a + element / size.n * padded.k, *column = b + element % size.n;
    Exact sum = {0, 0};
    for (size_t i = 0; i < size.k; i++) add_term(&sum, __half2float(row[i]), __half2float(column[i * padded.n]));
    exact[element] = sum;
}

static Size padded_size(Size size) {
    return Size{blocks_for(size.m, TILE) * TILE, blocks_for(size.n, TILE) * TILE, blocks_for(size.k, TILE) * TILE};
}

static half *upload_halves(const float *floats, size_t rows, size_t columns, size_t padded_rows,
                           size_t padded_columns) {
    size_t bytes = padded_rows * padded_columns * sizeof(half);
    half *halves = (half *)host_bytes(bytes), *gpu_halves;  // the padding stays 0
    for (size_t i = 0; i < rows * columns; i++) {
        halves[i / columns * padded_columns + i % columns] = __float2half(floats[i]);
    }
    CHECK(cudaMalloc(&gpu_halves, bytes));
    CHECK(cudaMemcpy(gpu_halves, halves, bytes, cudaMemcpyHostToDevice));
    free(halves);
    return gpu_halves;
}

static half *gpu_a, *gpu_b;
static float *gpu_c;

// Copies A and B to the GPU, and fills in the exact answer.
static void upload(Product *product) {
    Size size = product->size, padded = padded_size(size);
    Exact *gpu_exact;
    gpu_a = upload_halves(product->a, size.m, size.k, padded.m, padded.k);
    gpu_b = upload_halves(product->b, size.k, size.n, padded.k, padded.n);
    CHECK(cudaMalloc(&gpu_c, padded.m * padded.n * sizeof(float)));
    CHECK(cudaMalloc(&gpu_exact, size.m * size.n * sizeof(Exact)));
    reference<<<blocks_for(size.m * size.n, 256), 256>>>(gpu_exact, gpu_a, gpu_b, size, padded);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(product->exact, gpu_exact, size.m * size.n * sizeof(Exact), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(gpu_exact));
}

static void free_on_gpu(void) {
    CHECK(cudaFree(gpu_a));
    CHECK(cudaFree(gpu_b));
    CHECK(cudaFree(gpu_c));
}

// A grid's y stops at 65535, so a very tall C is computed in bands of rows.
static void run_rung(const Rung *rung, Size size) {
    Size p = padded_size(size);
    for (size_t top = 0, band = 512 * KIB; top < p.m; top += band) {
        rung->multiply(gpu_c + top * p.n, gpu_a + top * p.k, gpu_b, smaller(band, p.m - top), p.n, p.k);
    }
}

static Verdict run_and_check(const Rung *rung, Product *product, double *error) {
    Size size = product->size, padded = padded_size(size);
    CHECK(cudaMemset(gpu_c, POISON, padded.m * padded.n * sizeof(float)));
    run_rung(rung, size);
    CHECK(cudaMemcpy2D(product->c, size.n * sizeof(float), gpu_c, padded.n * sizeof(float), size.n * sizeof(float),
                       size.m, cudaMemcpyDeviceToHost));
    // Tensor cores truncate where ordinary cores round, so each of k additions may lose a whole last bit, or 2^-23.
    return check_product(product, size.m, Bound{ldexp(size.k + 16.0, -23), 0}, error);
}

static Need need(Size size) {
    double inputs = ((double)size.m + size.n + 2 * TILE) * ((double)size.k + TILE);
    double outputs = ((double)size.m + TILE) * ((double)size.n + TILE);
    double halves = sizeof(half) * inputs, exact = (double)sizeof(Exact) * size.m * size.n;
    return Need{product_need(size).host + halves, halves + sizeof(float) * outputs + exact};
}

// Nobody should get half precision unawares.
static const char *refused;
static const Option options[] = {
    {"a", "", &refused}, {"b", "", &refused}, {"out", "", &refused}, {"data", "", &refused}, {NULL}};

int main(int argc, char **argv) {
    Lesson lesson = {"09_tensor_cores", "C = A B, from half precision", NAMES_OF(rungs), "(M x N x K)", need};
    lesson.has_three_sides = true;
    lesson.options = options;
    lesson.gpu_size = 4096;
    lesson.watchdog_size = 1024;
    lesson.cpu_size = 256;
    lesson.checker_size = 64;
    Run run = read_options(&lesson, argc, argv);
    if (refused) fail(EXIT_USAGE, "This lesson keeps three digits. For --a, --b, --out and --data, use lesson 13.");
    start_lesson(&run);
    if (!run.options.rung) show_formats();

    cudaFuncAttributes build;
    CHECK(cudaFuncGetAttributes(&build, one_fragment));
    Product product = random_product(run.size, 0);
    upload(&product);
    for (const Rung *rung = rungs; rung < rungs + COUNT(rungs); rung++) {
        if (!wanted(&run, rung->name)) continue;
        if (build.ptxVersion < 70) {
            report_skipped(&run, rung->name, without_tensor_cores(&run.gpu).text);
            continue;
        }
        double error = 0;
        Verdict verdict = run_and_check(rung, &product, &error);
        Timer timer = start_timer(ON_DEVICE);
        while (verdict.right && timer_running(&timer)) run_rung(rung, run.size);
        Work work = product_work(run.size, tensor_gflop_per_s(&run.gpu), error);
        report(&run, Row{rung->name, ON_DEVICE, verdict, timer.ms, timer.estimate}, work);
    }
    free_on_gpu();
    free_product(&product);
    return finish_lesson(&run);
}
