// Lesson 08: C = A B in float32. Every number is needed many times over, and each rung keeps it closer at hand.
// A is m x k, B is k x n and C is m x n. Each is stored row by row.
// Build: nvcc lessons/08_matmul/main.cu -o matmul      Run: ./matmul --size 1000x700x900
#include "../../common/product_files.h"

// Not in the order of the definition: this way the inner loop walks along rows, which a CPU does far faster.
static void multiply_on_cpu(float *c, const float *a, const float *b, size_t m, size_t n, size_t k) {
    memset(c, 0, m * n * sizeof(float));
    for (size_t row = 0; row < m; row++) {
        for (size_t i = 0; i < k; i++) {
            float from_a = a[row * k + i];
            for (size_t column = 0; column < n; column++) c[row * n + column] += from_a * b[i * n + column];
        }
    }
}

// ---- One thread for each element of C. A block computes a tile of 32 x 32, and the grid is as wide and high as C.

// A row's or a column's number fits in 32 bits. An element's may not, but n and k are size_t, and so is row * n.
enum { SIDE = 32 };

// A column's floats lie n apart.
__device__ float row_times_column(const float *row, const float *column, size_t n, size_t k) {
    float sum = 0;
    for (size_t i = 0; i < k; i++) sum += row[i] * column[i * n];
    return sum;
}

// A warp is 32 threads along x, so here it reads from 32 different rows of A.
__global__ void naive(float *c, const float *a, const float *b, size_t m, size_t n, size_t k) {
    unsigned row = blockIdx.y * SIDE + threadIdx.x;
    unsigned column = blockIdx.x * SIDE + threadIdx.y;
    if (row < m && column < n) c[row * n + column] = row_times_column(&a[row * k], &b[column], n, k);
}

static void launch_naive(float *c, const float *a, const float *b, size_t m, size_t n, size_t k) {
    dim3 grid(blocks_for(n, SIDE), blocks_for(m, SIDE)), block(SIDE, SIDE);
    naive<<<grid, block>>>(c, a, b, m, n, k);
    CHECK(cudaGetLastError());
}

// Swap the threads' x and y, and a warp reads one float of A and 32 neighbouring floats of B.
__global__ void coalesced(float *c, const float *a, const float *b, size_t m, size_t n, size_t k) {
    unsigned row = blockIdx.y * SIDE + threadIdx.y;
    unsigned column = blockIdx.x * SIDE + threadIdx.x;
    if (row < m && column < n) c[row * n + column] = row_times_column(&a[row * k], &b[column], n, k);
}

static void launch_coalesced(float *c, const float *a, const float *b, size_t m, size_t n, size_t k) {
    dim3 grid(blocks_for(n, SIDE), blocks_for(m, SIDE)), block(SIDE, SIDE);
    coalesced<<<grid, block>>>(c, a, b, m, n, k);
    CHECK(cudaGetLastError());
}

// Outside the matrix lie zeros, which add nothing. That makes every size a whole number of tiles.
__device__ float element_or_zero(const float *matrix, size_t rows, size_t columns, size_t row, size_t column) {
    return row < rows && column < columns ? matrix[row * columns + column] : 0;
}

// The block copies a tile of A and a tile of B into shared memory, where each float then serves 32 threads.
__global__ void shared_tiles(float *c, const float *a, const float *b, size_t m, size_t n, size_t k) {
    __shared__ float a_tile[SIDE][SIDE], b_tile[SIDE][SIDE];
    unsigned x = threadIdx.x, y = threadIdx.y;
    unsigned row = blockIdx.y * SIDE + y;
    unsigned column = blockIdx.x * SIDE + x;
    float sum = 0;
    for (size_t first_k = 0; first_k < k; first_k += SIDE) {
        a_tile[y][x] = element_or_zero(a, m, k, row, first_k + x);
        b_tile[y][x] = element_or_zero(b, k, n, first_k + y, column);
        __syncthreads();  // the tiles are complete
        for (int i = 0; i < SIDE; i++) sum += a_tile[y][i] * b_tile[i][x];
        __syncthreads();  // everybody is done with them
    }
    if (row < m && column < n) c[row * n + column] = sum;
}

static void launch_shared_tiles(float *c, const float *a, const float *b, size_t m, size_t n, size_t k) {
    dim3 grid(blocks_for(n, SIDE), blocks_for(m, SIDE)), block(SIDE, SIDE);
    shared_tiles<<<grid, block>>>(c, a, b, m, n, k);
    CHECK(cudaGetLastError());
}

// ---- 8 x 8 elements for each thread. From here on a block computes a tile of 64 x 128, and takes k in steps of 16.

enum { TILE_M = 64, TILE_N = 128, TILE_K = 16, EACH = 8 };
enum { THREADS_X = TILE_N / EACH, THREADS_Y = TILE_M / EACH, THREADS = THREADS_X * THREADS_Y };  // 16 x 8 = 128
enum { BLOCKS_AN_SM = 3 };  // __launch_bounds__ lets the compiler use as many registers as leave room for so many

// 8 floats of A and 8 of B, read from shared memory, feed 64 multiply-adds.
__device__ void add_products(float sums[EACH][EACH], const float *from_a, const float *from_b) {
#pragma unroll  // a register has no address, so every index into sums must be known to the compiler
    for (int r = 0; r < EACH; r++) {
        for (int s = 0; s < EACH; s++) sums[r][s] += from_a[r] * from_b[s];
    }
}

// A thread's rows lie 8 apart, and its columns 16 apart.
__global__ void __launch_bounds__(THREADS, BLOCKS_AN_SM)
    register_tiles(float *c, const float *a, const float *b, size_t m, size_t n, size_t k) {
    __shared__ float a_tile[TILE_M][TILE_K], b_tile[TILE_K][TILE_N];
    size_t top = (size_t)blockIdx.y * TILE_M, left = (size_t)blockIdx.x * TILE_N;
    unsigned x = threadIdx.x, y = threadIdx.y, thread = y * THREADS_X + x;
    float sums[EACH][EACH] = {};
    for (size_t first_k = 0; first_k < k; first_k += TILE_K) {
        for (unsigned i = thread; i < TILE_M * TILE_K; i += THREADS) {
            a_tile[i / TILE_K][i % TILE_K] = element_or_zero(a, m, k, top + i / TILE_K, first_k + i % TILE_K);
        }
        for (unsigned i = thread; i < TILE_K * TILE_N; i += THREADS) {
            b_tile[i / TILE_N][i % TILE_N] = element_or_zero(b, k, n, first_k + i / TILE_N, left + i % TILE_N);
        }
        __syncthreads();
        for (int i = 0; i < TILE_K; i++) {
            float from_a[EACH], from_b[EACH];
            for (int r = 0; r < EACH; r++) from_a[r] = a_tile[y + r * THREADS_Y][i];
            for (int s = 0; s < EACH; s++) from_b[s] = b_tile[i][x + s * THREADS_X];
            add_products(sums, from_a, from_b);
        }
        __syncthreads();
    }
#pragma unroll
    for (int r = 0; r < EACH; r++) {
        for (int s = 0; s < EACH; s++) {
            size_t row = top + y + r * THREADS_Y, column = left + x + s * THREADS_X;
            if (row < m && column < n) c[row * n + column] = sums[r][s];
        }
    }
}

static void launch_register_tiles(float *c, const float *a, const float *b, size_t m, size_t n, size_t k) {
    dim3 grid(blocks_for(n, TILE_N), blocks_for(m, TILE_M)), block(THREADS_X, THREADS_Y);
    register_tiles<<<grid, block>>>(c, a, b, m, n, k);
    CHECK(cudaGetLastError());
}

// ---- Wide loads: the same steps, with floats that move four at a time. Each step is now a function of its own.

// A's tile is kept transposed, so that a thread finds four of its rows side by side.
enum { PADDING = 4 };
typedef struct alignas(16) {
    float a[TILE_K][TILE_M + PADDING];
    float b[TILE_K][TILE_N];
} Tiles;

// One thread's part of the two tiles, in its registers, on the way to shared memory.
enum { A_FOURS = TILE_M * TILE_K / 4 / THREADS, B_FOURS = TILE_K * TILE_N / 4 / THREADS };
typedef struct {
    float4 a[A_FOURS], b[B_FOURS];
} Loaded;

// The block moves a tile a few whole rows at a time. In its turn number `turn`, a thread moves four floats from here
// on.
__device__ int2 place_in_tile(int tile_width, int turn) {
    unsigned first = (threadIdx.y * THREADS_X + threadIdx.x) * 4, rows_a_turn = THREADS * 4 / tile_width;
    return make_int2(first % tile_width, first / tile_width + turn * rows_a_turn);  // x is the column, and y the row
}

// The tile starts at `corner`, and only `rows` x `columns` of it lie inside the matrix. A float4 must start at a
// multiple of 16 bytes, so it serves only if the length of the matrix's rows is a multiple of 4.
__device__ float4 four_or_zeros(const float *corner, size_t row_length, int rows, int columns, int2 place) {
    const float *at = corner + place.y * row_length + place.x;
    int inside = place.y < rows ? columns - place.x : 0;  // floats from `at` on
    if (row_length % 4 == 0) return inside > 0 ? *(const float4 *)at : make_float4(0, 0, 0, 0);
    return make_float4(inside > 0 ? at[0] : 0, inside > 1 ? at[1] : 0, inside > 2 ? at[2] : 0, inside > 3 ? at[3] : 0);
}

__device__ Loaded load_from_global(const float *a, const float *b, size_t m, size_t n, size_t k, size_t first_k) {
    size_t top = (size_t)blockIdx.y * TILE_M, left = (size_t)blockIdx.x * TILE_N;
    int rows = smaller(m - top, TILE_M), columns = smaller(n - left, TILE_N);
    int terms = first_k < k ? smaller(k - first_k, TILE_K) : 0;
    Loaded loaded;
    for (int turn = 0; turn < A_FOURS; turn++) {
        loaded.a[turn] = four_or_zeros(&a[top * k + first_k], k, rows, terms, place_in_tile(TILE_K, turn));
    }
    for (int turn = 0; turn < B_FOURS; turn++) {
        loaded.b[turn] = four_or_zeros(&b[first_k * n + left], n, terms, columns, place_in_tile(TILE_N, turn));
    }
    return loaded;
}

__device__ void store_to_shared(Tiles *tiles, Loaded loaded) {
    for (int turn = 0; turn < A_FOURS; turn++) {
        int2 place = place_in_tile(TILE_K, turn);
        float four[4] = {loaded.a[turn].x, loaded.a[turn].y, loaded.a[turn].z, loaded.a[turn].w};
        for (int j = 0; j < 4; j++) tiles->a[place.x + j][place.y] = four[j];
    }
    for (int turn = 0; turn < B_FOURS; turn++) {
        int2 place = place_in_tile(TILE_N, turn);
        *(float4 *)&tiles->b[place.y][place.x] = loaded.b[turn];
    }
}

// A thread's rows now come in two groups of four, one in each half of the tile. So do its columns.
__device__ unsigned own_row(int r) { return r / 4 * (TILE_M / 2) + threadIdx.y * 4 + r % 4; }
__device__ unsigned own_column(int s) { return s / 4 * (TILE_N / 2) + threadIdx.x * 4 + s % 4; }

__device__ void read_four(float *to, const float *shared) {
    float4 four = *(const float4 *)shared;
    to[0] = four.x, to[1] = four.y, to[2] = four.z, to[3] = four.w;
}

__device__ void multiply_tiles(float sums[EACH][EACH], const Tiles *tiles) {
#pragma unroll
    for (int i = 0; i < TILE_K; i++) {
        float from_a[EACH], from_b[EACH];
        for (int r = 0; r < EACH; r += 4) read_four(&from_a[r], &tiles->a[i][own_row(r)]);
        for (int s = 0; s < EACH; s += 4) read_four(&from_b[s], &tiles->b[i][own_column(s)]);
        add_products(sums, from_a, from_b);
    }
}

// The epilogue: what a kernel does once its loop along k is over.
__device__ void store_sums(float *c, size_t m, size_t n, float sums[EACH][EACH]) {
#pragma unroll
    for (int r = 0; r < EACH; r++) {
        for (int s = 0; s < EACH; s++) {
            size_t row = (size_t)blockIdx.y * TILE_M + own_row(r);
            size_t column = (size_t)blockIdx.x * TILE_N + own_column(s);
            if (row < m && column < n) c[row * n + column] = sums[r][s];
        }
    }
}

__global__ void __launch_bounds__(THREADS, BLOCKS_AN_SM)
    wide_loads(float *c, const float *a, const float *b, size_t m, size_t n, size_t k) {
    __shared__ Tiles tiles;
    float sums[EACH][EACH] = {};
    for (size_t first_k = 0; first_k < k; first_k += TILE_K) {
        store_to_shared(&tiles, load_from_global(a, b, m, n, k, first_k));
        __syncthreads();
        multiply_tiles(sums, &tiles);
        __syncthreads();
    }
    store_sums(c, m, n, sums);
}

static void launch_wide_loads(float *c, const float *a, const float *b, size_t m, size_t n, size_t k) {
    dim3 grid(blocks_for(n, TILE_N), blocks_for(m, TILE_M)), block(THREADS_X, THREADS_Y);
    wide_loads<<<grid, block>>>(c, a, b, m, n, k);
    CHECK(cudaGetLastError());
}

// ---- Double buffering: the next tiles travel while these are multiplied.

// Adds up the terms from begin_k to end_k.
__device__ void multiply_slice(float *c, const float *a, const float *b, size_t m, size_t n, size_t k, size_t begin_k,
                               size_t end_k) {
    __shared__ Tiles tiles[2];
    float sums[EACH][EACH] = {};
    int now = 0;
    store_to_shared(&tiles[now], load_from_global(a, b, m, n, k, begin_k));
    __syncthreads();
    for (size_t first_k = begin_k; first_k < end_k; first_k += TILE_K) {
        Loaded next = load_from_global(a, b, m, n, k, first_k + TILE_K);  // this only starts the loads
        multiply_tiles(sums, &tiles[now]);
        now = 1 - now;
        store_to_shared(&tiles[now], next);  // this waits for them
        __syncthreads();
    }
    store_sums(c, m, n, sums);
}

__global__ void __launch_bounds__(THREADS, BLOCKS_AN_SM)
    double_buffered(float *c, const float *a, const float *b, size_t m, size_t n, size_t k) {
    multiply_slice(c, a, b, m, n, k, 0, k);
}

static void launch_double_buffered(float *c, const float *a, const float *b, size_t m, size_t n, size_t k) {
    dim3 grid(blocks_for(n, TILE_N), blocks_for(m, TILE_M)), block(THREADS_X, THREADS_Y);
    double_buffered<<<grid, block>>>(c, a, b, m, n, k);
    CHECK(cudaGetLastError());
}

// ---- Split-K: if C has too few tiles to fill the GPU, cut k into slices as well.

// blockIdx.z picks the slice. Each slice's sums go to a matrix of their own.
__global__ void __launch_bounds__(THREADS, BLOCKS_AN_SM)
    split_k(float *partials, const float *a, const float *b, size_t m, size_t n, size_t k, size_t slice_length) {
    size_t begin_k = blockIdx.z * slice_length, end_k = smaller(begin_k + slice_length, k);
    multiply_slice(partials + blockIdx.z * m * n, a, b, m, n, k, begin_k, end_k);
}

__global__ void add_slices(float *c, const float *partials, size_t count, unsigned slices) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    float sum = 0;
    for (unsigned slice = 0; slice < slices; slice++) sum += partials[slice * count + i];
    c[i] = sum;
}

// As many blocks as the GPU holds at once, and room in device memory for a tile from each.
static size_t full_grid;
static float *partials;

static void open_scratch(size_t sms) {
    full_grid = sms * BLOCKS_AN_SM;
    CHECK(cudaMalloc(&partials, full_grid * TILE_M * TILE_N * sizeof(float)));
}

// It takes fewer slices than it is asked for, if the GPU is full without them.
static void launch_slices(float *c, const float *a, const float *b, size_t m, size_t n, size_t k, size_t slices) {
    dim3 grid(blocks_for(n, TILE_N), blocks_for(m, TILE_M)), block(THREADS_X, THREADS_Y);
    slices = smaller(slices, full_grid / ((size_t)grid.x * grid.y));
    if (slices <= 1) return launch_double_buffered(c, a, b, m, n, k);

    size_t slice_length = blocks_for(k, slices * TILE_K) * TILE_K;  // in whole steps
    grid.z = blocks_for(k, slice_length);
    split_k<<<grid, block>>>(partials, a, b, m, n, k, slice_length);
    CHECK(cudaGetLastError());
    add_slices<<<blocks_for(m * n, 256), 256>>>(c, partials, m * n, grid.z);
    CHECK(cudaGetLastError());
}

static void launch_split_k(float *c, const float *a, const float *b, size_t m, size_t n, size_t k) {
    launch_slices(c, a, b, m, n, k, 8);
}

// As many slices as fill the GPU, but none shorter than 64. The walkthrough derives both.
static void launch_fitted(float *c, const float *a, const float *b, size_t m, size_t n, size_t k) {
    launch_slices(c, a, b, m, n, k, k / 64);
}

// ---- The harness: it checks each rung, times it, and prints the table.

typedef struct {
    const char *name;
    Place place;
    void (*multiply)(float *c, const float *a, const float *b, size_t m, size_t n, size_t k);
} Rung;

static const Rung rungs[] = {
    {"cpu", ON_HOST, multiply_on_cpu},
    {"naive", ON_DEVICE, launch_naive},
    {"coalesced", ON_DEVICE, launch_coalesced},
    {"shared-tiles", ON_DEVICE, launch_shared_tiles},
    {"register-tiles", ON_DEVICE, launch_register_tiles},
    {"wide-loads", ON_DEVICE, launch_wide_loads},
    {"double-buffered", ON_DEVICE, launch_double_buffered},
    {"split-k", ON_DEVICE, launch_split_k},
    {"fitted", ON_DEVICE, launch_fitted},
};
static const Rung *const before_split_k = &rungs[6];

// The reference is the definition, in doubles, where the product of two floats is exact.
__global__ void reference(Exact *exact, const float *a, const float *b, size_t m, size_t n, size_t k) {
    size_t element = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (element >= m * n) return;
    const float *row = a + element / n * k, *column = b + element % n;
    Exact sum = {0, 0};
    for (size_t i = 0; i < k; i++) add_term(&sum, row[i], column[i * n]);
    exact[element] = sum;
}

static float *gpu_a, *gpu_b, *gpu_c;

// Copies A and B to the GPU, and fills in the exact answer.
static void upload(Product *product) {
    size_t m = product->size.m, n = product->size.n, k = product->size.k;
    Exact *gpu_exact;
    CHECK(cudaMalloc(&gpu_a, m * k * sizeof(float)));
    CHECK(cudaMalloc(&gpu_b, k * n * sizeof(float)));
    CHECK(cudaMalloc(&gpu_c, m * n * sizeof(float)));
    CHECK(cudaMalloc(&gpu_exact, m * n * sizeof(Exact)));
    CHECK(cudaMemcpy(gpu_a, product->a, m * k * sizeof(float), cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(gpu_b, product->b, k * n * sizeof(float), cudaMemcpyHostToDevice));
    reference<<<blocks_for(m * n, 256), 256>>>(gpu_exact, gpu_a, gpu_b, m, n, k);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(product->exact, gpu_exact, m * n * sizeof(Exact), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(gpu_exact));
}

static void free_on_gpu(void) {
    CHECK(cudaFree(gpu_a));
    CHECK(cudaFree(gpu_b));
    CHECK(cudaFree(gpu_c));
    CHECK(cudaFree(partials));
}

// A grid's y stops at 65535, so a very tall C is computed in bands of rows.
static void run_rung(const Rung *rung, const Product *product, size_t rows) {
    size_t n = product->size.n, k = product->size.k, band = (size_t)65535 * SIDE;
    if (rung->place == ON_HOST) return rung->multiply(product->c, product->a, product->b, rows, n, k);
    for (size_t top = 0; top < rows; top += band) {
        rung->multiply(gpu_c + top * n, gpu_a + top * k, gpu_b, smaller(band, rows - top), n, k);
    }
}

static Verdict run_and_check(const Rung *rung, Product *product, size_t rows, double *error) {
    size_t bytes = product->size.m * product->size.n * sizeof(float);
    memset(product->c, POISON, bytes);
    CHECK(cudaMemset(gpu_c, POISON, bytes));
    CHECK(cudaMemset(partials, POISON, full_grid * TILE_M * TILE_N * sizeof(float)));
    run_rung(rung, product, rows);
    if (rung->place == ON_DEVICE) CHECK(cudaMemcpy(product->c, gpu_c, bytes, cudaMemcpyDeviceToHost));
    return check_product(product, rows, float32_bound(product), error);
}

static void measure(Run *run, const Rung *rung, Product *product) {
    Size whole = product->size;
    // The whole product would take the CPU many seconds, so it does only the first rows, unless you ask for it.
    bool only_some = rung->place == ON_HOST && !run->options.rung;
    size_t rows = run->size.m = only_some ? smaller(whole.m, blocks_for(128 * MIB, whole.n * whole.k)) : whole.m;

    double error = 0;
    Verdict verdict = run_and_check(rung, product, rows, &error);
    Timer timer = start_timer(rung->place);
    while (verdict.right && timer_running(&timer)) run_rung(rung, product, rows);
    Work work = product_work(run->size, run->gpu.peak_gflop_per_s, error);
    if (rows < whole.m) work.note = format_text("error %.1e, first %zu rows only", error, rows);
    report(run, Row{rung->name, rung->place, verdict, timer.ms, timer.estimate}, work);
    run->size = whole;
}

static void climb(Run *run, const Rung *first, Product *product) {
    upload(product);
    open_scratch(sms_to_fit(run));
    for (const Rung *rung = first; rung < rungs + COUNT(rungs); rung++) {
        if (wanted(run, rung->name)) measure(run, rung, product);
    }
    free_on_gpu();
}

static const char *const data_kinds[] = {"uniform", "wide", NULL};
static const int spreads[] = {0, 20};  // of their exponents

static ProductFiles files;
static const Option options[] = {
    {"a", "PATH", &files.a.input.path, "read A: NumPy's .npy, or raw row-major float32 with the shape from --size"},
    {"b", "PATH", &files.b.input.path, "read B likewise"},
    {"out", "PATH", &files.c.path, "write C, from the last rung that ran: as .npy if the name ends so, or else raw"},
    {NULL},
};

int main(int argc, char **argv) {
    Lesson lesson = {"08_matmul", "C = A B", NAMES_OF(rungs), "(M x N x K)", product_need};
    lesson.has_three_sides = true;
    lesson.data_kinds = data_kinds;
    lesson.options = options;
    lesson.gpu_size = 4096;
    lesson.watchdog_size = 1024;
    lesson.cpu_size = 256;
    lesson.checker_size = 64;
    Run run = read_options(&lesson, argc, argv);
    if (!files.a.input.path != !files.b.input.path) fail(EXIT_USAGE, "--a and --b go together. Give both.");
    refuse_together(files.a.input.path && run.options.data_given, "--a", "--data");
    open_product_files(&files, &run);
    start_lesson(&run);
    if (run.size.n > INT_MAX) fail(EXIT_USAGE, "N can be at most %d in this lesson.", INT_MAX);

    int spread = spreads[run.options.data];
    Product product =
        run.own_input ? open_product(run.size, files.a.floats, files.b.floats) : random_product(run.size, spread);
    climb(&run, rungs, &product);
    if (begin_second_table(&run, Size{128, 128, 4096}, "Split-K, where C is small")) {
        Product small = random_product(run.size, spread);
        climb(&run, before_split_k, &small);
        free_product(&small);
    }
    save_answer(&files, &product, &run);
    free_product(&product);
    return finish_lesson(&run);
}
