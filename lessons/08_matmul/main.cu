// Lesson 08: C = A B in float32. Every number is needed many times over, and each rung keeps it closer at hand.
// Build: nvcc lessons/08_matmul/main.cu -o matmul      Run: ./matmul --size 1000x700x900
#include "../../common/matrix.h"

struct Job {
    Matrices p;      // a, b, c and the sizes: A is m x k, B is k x n
    float *scratch;  // for the top rung's partial products
    size_t sms;
};

// Not in the order of the definition: this way the inner loop walks along rows, which a CPU does far faster.
static void multiply_on_cpu(Job job) {
    Matrices p = job.p;
    for (size_t row = 0; row < p.m; row++) {
        float *c = p.c + row * p.n;
        memset(c, 0, p.n * sizeof(float));
        for (size_t i = 0; i < p.k; i++) {
            float a = p.a[row * p.k + i];
            for (size_t column = 0; column < p.n; column++) c[column] += a * p.b[i * p.n + column];
        }
    }
}

// Each block computes one tile of C: count_tiles says how many there are, and tile_corner where this block's begins.
enum { SIDE = 32 };

__device__ void compute_element(Matrices p, size_t row, size_t column) {
    if (row >= p.m || column >= p.n) return;
    float sum = 0;
    for (size_t i = 0; i < p.k; i++) sum += p.a[row * p.k + i] * p.b[i * p.n + column];
    p.c[row * p.n + column] = sum;
}

// One thread for each element. A warp is 32 threads along x, so here it reads from 32 different rows of A.
__global__ void naive(Matrices p) {
    Corner corner = tile_corner(p, SIDE, SIDE);
    compute_element(p, corner.row + threadIdx.x, corner.column + threadIdx.y);
}

// Swap x and y, and a warp reads one float of A and 32 neighbouring floats of B.
__global__ void coalesced(Matrices p) {
    Corner corner = tile_corner(p, SIDE, SIDE);
    compute_element(p, corner.row + threadIdx.y, corner.column + threadIdx.x);
}

// Outside the matrix lie zeros, which add nothing. That makes every size a whole number of tiles.
__device__ float element_or_zero(const float *matrix, size_t rows, size_t columns, size_t row, size_t column) {
    return row < rows && column < columns ? matrix[row * columns + column] : 0;
}

// The block copies a tile of A and a tile of B into shared memory, where each float then serves 32 threads.
__global__ void shared_tiles(Matrices p) {
    __shared__ float a[SIDE][SIDE], b[SIDE][SIDE];
    Corner corner = tile_corner(p, SIDE, SIDE);
    unsigned x = threadIdx.x, y = threadIdx.y;
    size_t row = corner.row + y, column = corner.column + x;
    float sum = 0;
    for (size_t k = 0; k < p.k; k += SIDE) {
        a[y][x] = element_or_zero(p.a, p.m, p.k, row, k + x);
        b[y][x] = element_or_zero(p.b, p.k, p.n, k + y, column);
        __syncthreads();  // the tiles are complete
        for (int i = 0; i < SIDE; i++) sum += a[y][i] * b[i][x];
        __syncthreads();  // everybody is done with them
    }
    if (row < p.m && column < p.n) p.c[row * p.n + column] = sum;
}

static void launch_squares(Job job, void (*kernel)(Matrices)) {
    kernel<<<count_tiles(job.p, SIDE, SIDE), dim3(SIDE, SIDE)>>>(job.p);
    CHECK(cudaGetLastError());
}
static void launch_naive(Job job) { launch_squares(job, naive); }
static void launch_coalesced(Job job) { launch_squares(job, coalesced); }
static void launch_shared_tiles(Job job) { launch_squares(job, shared_tiles); }

// Two reads of shared memory for each multiply-add are still too many. So each thread computes 8 x 8 elements, in
// registers: 8 floats of A and 8 of B now feed 64 multiply-adds. A thread's rows lie 16 apart, and so do its columns.
enum { TILE = 128, THREADS = 256 };

__global__ void __launch_bounds__(THREADS) register_tiles(Matrices p) {
    enum { SLAB = 8, EACH = 8, ACROSS = TILE / EACH };
    __shared__ float a[TILE][SLAB], b[SLAB][TILE];
    Corner corner = tile_corner(p, TILE, TILE);
    unsigned x = threadIdx.x % ACROSS, y = threadIdx.x / ACROSS;
    float sum[EACH][EACH] = {};
    for (size_t k = 0; k < p.k; k += SLAB) {
        for (unsigned i = threadIdx.x; i < TILE * SLAB; i += THREADS) {
            a[i / SLAB][i % SLAB] = element_or_zero(p.a, p.m, p.k, corner.row + i / SLAB, k + i % SLAB);
            b[i / TILE][i % TILE] = element_or_zero(p.b, p.k, p.n, k + i / TILE, corner.column + i % TILE);
        }
        __syncthreads();
        for (int i = 0; i < SLAB; i++) {
            float from_a[EACH], from_b[EACH];
            for (int r = 0; r < EACH; r++) from_a[r] = a[y + r * ACROSS][i];
            for (int c = 0; c < EACH; c++) from_b[c] = b[i][x + c * ACROSS];
            for (int r = 0; r < EACH; r++) {
                for (int c = 0; c < EACH; c++) sum[r][c] += from_a[r] * from_b[c];
            }
        }
        __syncthreads();
    }
#pragma unroll  // a register has no address, so every index into sum must be known to the compiler
    for (int i = 0; i < EACH * EACH; i++) {
        size_t row = corner.row + y + i / EACH * ACROSS, column = corner.column + x + i % EACH * ACROSS;
        if (row < p.m && column < p.n) p.c[row * p.n + column] = sum[i / EACH][i % EACH];
    }
}

static void launch_register_tiles(Job job) {
    register_tiles<<<count_tiles(job.p, TILE, TILE), THREADS>>>(job.p);
    CHECK(cudaGetLastError());
}

// Four floats in a row, of which only `inside` may lie within the matrix; the rest read as zero. They can travel as one
// float4 only if every row starts at a multiple of 16 bytes.
template <bool ALIGNED>
__device__ float4 load_four(const float *at, int inside) {
    if (ALIGNED) return inside > 0 ? *(const float4 *)at : make_float4(0, 0, 0, 0);
    return make_float4(inside > 0 ? at[0] : 0, inside > 1 ? at[1] : 0, inside > 2 ? at[2] : 0, inside > 3 ? at[3] : 0);
}

template <bool ALIGNED>
__device__ void store_four(float *at, int inside, const float *four) {
    // __stwb is an ordinary store. nvcc breaks a plain assignment here into four.
    if (ALIGNED && inside > 0) __stwb((float4 *)at, make_float4(four[0], four[1], four[2], four[3]));
    for (int i = 0; !ALIGNED && i < 4; i++) {
        if (i < inside) at[i] = four[i];
    }
}

__device__ void read_four(float *to, const float *shared) {
    float4 four = *(const float4 *)shared;
    to[0] = four.x, to[1] = four.y, to[2] = four.z, to[3] = four.w;
}

// The block fetches a ROWS x COLUMNS patch of a matrix into its threads' registers, a float4 at a time.
template <int ROWS, int COLUMNS, int BLOCK, bool ALIGNED>
__device__ void fetch_patch(float4 *held, const float *patch, size_t stride, int rows_inside, int columns_inside) {
    enum { PER_ROW = COLUMNS / 4, STEP = BLOCK / PER_ROW };
    int row = threadIdx.x / PER_ROW, column = threadIdx.x % PER_ROW * 4;
    for (int i = 0; i * STEP < ROWS; i++, row += STEP) {
        held[i] = load_four<ALIGNED>(patch + row * stride + column, row < rows_inside ? columns_inside - column : 0);
    }
}

// Puts that patch into shared memory. A's goes in transposed, so that a thread finds its rows side by side.
template <int ROWS, int COLUMNS, int BLOCK, bool TRANSPOSE, int WIDTH>
__device__ void stash_patch(float (*shared)[WIDTH], const float4 *held) {
    enum { PER_ROW = COLUMNS / 4, STEP = BLOCK / PER_ROW };
    int row = threadIdx.x / PER_ROW, column = threadIdx.x % PER_ROW * 4;
    for (int i = 0; i * STEP < ROWS; i++, row += STEP) {
        if (STEP > ROWS && row >= ROWS) return;  // a patch too small to give every thread a piece
        float four[4] = {held[i].x, held[i].y, held[i].z, held[i].w};
        for (int j = 0; TRANSPOSE && j < 4; j++) shared[column + j][row] = four[j];
        if (!TRANSPOSE) *(float4 *)&shared[row][column] = held[i];
    }
}

// register_tiles, with two changes. Floats move four at a time. And nothing is waited for: while one slab is multiplied
// the next is on its way from global memory to the other of two buffers, and likewise from shared memory to registers.
// A block computes ROWS x COLUMNS elements, a thread EACH x EACH, from the `share` of k that blockIdx.y selects.
// The 3 in __launch_bounds__ lets the compiler use as many registers as still leave room for three blocks in an SM.
template <int ROWS, int COLUMNS, int DEPTH, int EACH, bool ALIGNED>
__global__ void __launch_bounds__(ROWS / EACH * (COLUMNS / EACH), 3) double_buffered(Matrices p, size_t share) {
    enum { DOWN = ROWS / EACH, ACROSS = COLUMNS / EACH, BLOCK = DOWN * ACROSS };
    __shared__ __align__(16) float a[2][DEPTH][ROWS + 4];  // the padding spreads the transposed writes over the banks
    __shared__ __align__(16) float b[2][DEPTH][COLUMNS];
    Corner corner = tile_corner(p, ROWS, COLUMNS);
    int rows = (int)smaller(p.m - corner.row, ROWS), columns = (int)smaller(p.n - corner.column, COLUMNS);
    int x = threadIdx.x % ACROSS * 4, y = threadIdx.x / ACROSS * 4;  // a thread's rows and columns come in fours
    size_t k = blockIdx.y * share;
    const float *next_a = p.a + corner.row * p.k + k, *next_b = p.b + k * p.n + corner.column;
    size_t left = smaller(share, p.k - k);
    int depth = (int)smaller(left, DEPTH);  // of the slab being fetched; 0 after the last

    float4 held_a[(ROWS * DEPTH / 4 + BLOCK - 1) / BLOCK], held_b[(DEPTH * COLUMNS / 4 + BLOCK - 1) / BLOCK];
    float from_a[2][EACH], from_b[2][EACH], sum[EACH][EACH] = {};
    fetch_patch<ROWS, DEPTH, BLOCK, ALIGNED>(held_a, next_a, p.k, rows, depth);
    fetch_patch<DEPTH, COLUMNS, BLOCK, ALIGNED>(held_b, next_b, p.n, depth, columns);
    stash_patch<ROWS, DEPTH, BLOCK, true>(a[0], held_a);
    stash_patch<DEPTH, COLUMNS, BLOCK, false>(b[0], held_b);
    __syncthreads();
    for (int j = 0; j < EACH; j += 4) {
        read_four(&from_a[0][j], &a[0][0][y + j * DOWN]);
        read_four(&from_b[0][j], &b[0][0][x + j * ACROSS]);
    }

    for (int buffer = 0; depth > 0;) {
        left -= depth;
        depth = (int)smaller(left, DEPTH);
        next_a += DEPTH;
        next_b += DEPTH * p.n;
        fetch_patch<ROWS, DEPTH, BLOCK, ALIGNED>(held_a, next_a, p.k, rows, depth);
        fetch_patch<DEPTH, COLUMNS, BLOCK, ALIGNED>(held_b, next_b, p.n, depth, columns);
#pragma unroll
        for (int i = 0; i < DEPTH; i++) {
            if (i == DEPTH - 1) {  // this buffer's last floats are in registers, so change over
                buffer ^= 1;
                stash_patch<ROWS, DEPTH, BLOCK, true>(a[buffer], held_a);
                stash_patch<DEPTH, COLUMNS, BLOCK, false>(b[buffer], held_b);
                __syncthreads();
            }
            for (int j = 0; j < EACH; j += 4) {
                read_four(&from_a[(i + 1) % 2][j], &a[buffer][(i + 1) % DEPTH][y + j * DOWN]);
                read_four(&from_b[(i + 1) % 2][j], &b[buffer][(i + 1) % DEPTH][x + j * ACROSS]);
            }
            for (int r = 0; r < EACH; r++) {
                for (int j = 0; j < EACH; j++) {
                    int c = r % 2 ? EACH - 1 - j : j;  // to and fro: each step keeps an operand of the last
                    sum[r][c] += from_a[i % 2][r] * from_b[i % 2][c];
                }
            }
        }
    }

    float *tile = p.c + (blockIdx.y * p.m + corner.row) * p.n + corner.column;
#pragma unroll
    for (int r = 0; r < EACH; r++) {
        for (int j = 0; j < EACH; j += 4) {
            int row = y + r / 4 * 4 * DOWN + r % 4, column = x + j * ACROSS;
            store_four<ALIGNED>(tile + row * p.n + column, row < rows ? columns - column : 0, &sum[r][j]);
        }
    }
}

// If B is one column, no float of A is needed twice, and tiles are no use. A warp takes a row, as a dot product.
enum { WARP = 32, ROWS_AT_ONCE = 4, BATCH = 8 };
__global__ void row_dots(Matrices p, size_t share) {
    size_t row = (size_t)blockIdx.x * ROWS_AT_ONCE + threadIdx.y, first = blockIdx.y * share;
    if (row >= p.m) return;
    const float *a = p.a + row * p.k + first, *b = p.b + first;
    size_t length = smaller(share, p.k - first);
    float sum = 0;
    for (size_t i = threadIdx.x; i < length; i += BATCH * WARP) {
        float from_a[BATCH], from_b[BATCH];  // load a batch before using any of it, so that the waits overlap
        for (int j = 0; j < BATCH; j++) {
            from_a[j] = element_or_zero(a, 1, length, 0, i + j * WARP);
            from_b[j] = element_or_zero(b, 1, length, 0, i + j * WARP);
        }
        for (int j = 0; j < BATCH; j++) sum += from_a[j] * from_b[j];
    }
    for (int half = WARP / 2; half > 0; half /= 2) sum += __shfl_down_sync(0xffffffff, sum, half);
    if (threadIdx.x == 0) p.c[blockIdx.y * p.m + row] = sum;
}

// Adds up the shares' partial products, in a fixed order. x picks the element; the threads along y divide the shares.
enum { ADDERS = 256 };
__global__ void add_shares(float *c, const float *partial, size_t count, unsigned shares) {
    __shared__ float sums[ADDERS];
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
#pragma unroll 8
    for (unsigned s = threadIdx.y; i < count && s < shares; s += blockDim.y) sum += partial[s * count + i];
    sums[threadIdx.y * blockDim.x + threadIdx.x] = sum;
    __syncthreads();
    if (threadIdx.y > 0 || i >= count) return;
    for (unsigned y = 1; y < blockDim.y; y++) sum += sums[y * blockDim.x + threadIdx.x];
    c[i] = sum;
}

// Blocks divide k as well as C, in whole steps. Each share gives a partial product, and a second kernel adds those.
static void launch_shares(Job job, void (*kernel)(Matrices, size_t), size_t tiles, dim3 block, size_t most_shares,
                          size_t step) {
    Matrices p = job.p;
    size_t share = blocks_for(p.k, larger(most_shares, 1) * step) * step, shares = blocks_for(p.k, share);
    if (shares > 1) p.c = job.scratch;
    kernel<<<dim3(tiles, shares), block>>>(p, share);
    CHECK(cudaGetLastError());
    if (shares == 1) return;
    dim3 adders = shares > 32 ? dim3(32, ADDERS / 32) : dim3(ADDERS);
    add_shares<<<blocks_for(p.m * p.n, adders.x), adders>>>(job.p.c, job.scratch, p.m * p.n, shares);
    CHECK(cudaGetLastError());
}

// The tiles use so many registers that an SM holds about this many of their threads, with at most 8 x 8 sums each.
enum { SM_THREADS = 384, SM_SUMS = SM_THREADS * 8 * 8, SHORTEST_SHARE = 64 };

// If C has too few tiles to occupy the GPU, and may_share, k is shared.
template <int ROWS, int COLUMNS, int DEPTH, int EACH>
static void launch_tiles(Job job, bool may_share) {
    Matrices p = job.p;
    size_t threads = ROWS / EACH * (COLUMNS / EACH), tiles = count_tiles(p, ROWS, COLUMNS);
    size_t shares = may_share ? smaller(job.sms * (SM_THREADS / threads) / tiles, p.k / SHORTEST_SHARE) : 1;
    void (*kernel)(Matrices, size_t) = double_buffered<ROWS, COLUMNS, DEPTH, EACH, false>;
    if (p.k % 4 == 0 && p.n % 4 == 0) kernel = double_buffered<ROWS, COLUMNS, DEPTH, EACH, true>;
    launch_shares(job, kernel, tiles, threads, shares, DEPTH);
}

static void launch_row_dots(Job job) {
    enum { BLOCKS_AN_SM = 16, STEP = BATCH * WARP, FEWEST_STEPS = 8 };
    size_t tiles = blocks_for(job.p.m, ROWS_AT_ONCE);
    size_t shares = smaller(job.sms * BLOCKS_AN_SM / tiles, job.p.k / (FEWEST_STEPS * STEP));
    launch_shares(job, row_dots, tiles, dim3(WARP, ROWS_AT_ONCE), shares, STEP);
}

static void launch_double_buffered(Job job) { launch_tiles<64, 128, 16, 8>(job, false); }

// What a library does: no one tile suits every shape, so look at the shape first.
static void launch_fitted(Job job) {
    Matrices p = job.p;
    if (p.n == 1 && p.k >= 4 * WARP) return launch_row_dots(job);
    if (p.n <= 8 && p.m >= 128) return launch_tiles<64, 8, 32, 4>(job, true);
    if (p.m <= 16 && p.n >= 64) return launch_tiles<8, 128, 16, 4>(job, true);
    if (p.k <= 24) return launch_tiles<32, 64, 8, 4>(job, true);
    bool is_small = p.m * p.n * (p.k + 16) <= job.sms * 2 * MIB;
    if (is_small || p.n <= 32) return launch_tiles<32, 32, 16, 4>(job, true);
    if (p.m <= 32) return launch_tiles<32, 128, 16, 8>(job, true);
    if (count_tiles(p, 128, 64) < count_tiles(p, 64, 128)) return launch_tiles<128, 64, 16, 8>(job, true);
    launch_tiles<64, 128, 16, 8>(job, true);
}

static Job open_job(const Gpu *gpu) {
    return Job{{}, (float *)device_bytes(gpu->sms * SM_SUMS * sizeof(float)), (size_t)gpu->sms};
}

static const Rung rungs[] = {
    {"cpu", multiply_on_cpu, ON_HOST},
    {"naive", launch_naive, ON_DEVICE},
    {"coalesced", launch_coalesced, ON_DEVICE},
    {"shared-tiles", launch_shared_tiles, ON_DEVICE},
    {"register-tiles", launch_register_tiles, ON_DEVICE},
    {"double-buffered", launch_double_buffered, ON_DEVICE},
    {"fitted", launch_fitted, ON_DEVICE},
};

static void measure(Run *run, const Rung *rung, Job job, Product *product) {
    Size whole = run->size;
    if (rung->place == ON_HOST) {
        job.p = product->host;
        // The whole product would take the CPU many seconds, so it does only the first rows, unless you ask for it.
        if (!run->options.rung) job.p.m = run->size.m = smaller(whole.m, blocks_for(128 * MIB, whole.n * whole.k));
    }
    poison_product(product);
    CHECK(cudaMemset(job.scratch, POISON, job.sms * SM_SUMS * sizeof(float)));
    rung->run(job);
    if (rung->place == ON_DEVICE) fetch_product(product);
    double error = 0;
    Verdict verdict = check_product(product, job.p.m, float32_bound(product), &error);

    Timer timer = start_timer(rung->place);
    while (verdict.right && timer_running(&timer)) rung->run(job);
    Work work = product_work(run->size, run->gpu.peak_gflop_per_s, error);
    work.estimate = timer.estimate;
    if (job.p.m < whole.m) work.note = format_text("error %.1e, first %zu rows only", error, job.p.m);
    report(run, rung, verdict, timer.ms, work);
    run->size = whole;
}

int main(int argc, char **argv) {
    Lesson lesson = {"08_matmul",  "C = A B",         rungs,       COUNT(rungs), "(M x N x K)",
                     product_need, matrix_data_kinds, MATRIX_FILES};
    set_default_sizes(&lesson, 4096, 1024, 256, 64);
    Run run = start_lesson(&lesson, argc, argv);
    Product product = open_product(run.size, &run.options);
    Job job = open_job(&run.gpu);
    job.p = product.device;

    for (const Rung *rung = rungs; rung < rungs + COUNT(rungs); rung++) {
        if (wanted(&run, rung)) measure(&run, rung, job, &product);
    }

    save_product(&product, &run);
    free_product(&product);
    CHECK(cudaFree(job.scratch));
    return finish_lesson(&run);
}
