// Lesson 13, a case study: C = A B in float32, for any shape and any data, as fast as we could make it. That is the
// product which BLAS libraries call SGEMM. A is m x k, B is k x n, and all three are stored row by row.
// Build: nvcc lessons/13_sgemm/main.cu -o sgemm      Run: ./sgemm --size 2048
//
// Part 1 is lesson 08's kernel, made to fit every shape. Part 2 gets a float32 answer out of tensor cores, by splitting
// each float into two halves (the method of Ootomo and Yokota, 2022), and hands to part 1 what it cannot vouch for.
#include <cuda_fp16.h>
#include <mma.h>

#include "../../common/product_files.h"

typedef struct {
    const float *a, *b;
    float *c;
    size_t m, n, k;
} Matrices;

// What a product may use beside its matrices.
enum { WMMA, WGMMA };
typedef struct {
    float *scratch;  // device memory
    size_t scratch_bytes, sms;
    bool has[2];  // whether this build has each kind of tensor-core instruction, for the GPU at hand
} Workspace;

// C's tiles are numbered row by row, so that a 1-D grid can cover them: its x goes to 2^31, where y stops at 65535.
__host__ __device__ size_t count_tiles(Matrices p, int rows, int columns) {
    return blocks_for(p.m, rows) * blocks_for(p.n, columns);
}

typedef struct {
    size_t top, left;
} Corner;

__device__ Corner corner_of_tile(Matrices p, int rows, int columns, unsigned number) {
    unsigned across = (unsigned)blocks_for(p.n, columns);
    return Corner{(size_t)(number / across) * rows, (size_t)(number % across) * columns};
}

// ======== Part 1: the float32 cores ========

// The sizes that lesson 08 fixed. A block computes M x N elements and takes k in steps of K. A thread computes
// EACH_M x EACH_N of them. If that makes too few threads, there are several GROUPS of such threads, which divide
// each step's terms (sliced-K). An SM should hold RESIDENT blocks, and floats come from global memory WIDTH at a time.
template <int M_, int N_, int K_, int EACH_M_, int EACH_N_, int GROUPS_, int RESIDENT_, int WIDTH_>
struct Shape {
    enum {
        M = M_,
        N = N_,
        K = K_,
        EACH_M = EACH_M_,
        EACH_N = EACH_N_,
        GROUPS = GROUPS_,
        RESIDENT = RESIDENT_,
        WIDTH = WIDTH_,
        THREADS_X = N / EACH_N,
        THREADS_Y = M / EACH_M,
        THREADS = THREADS_X * THREADS_Y * GROUPS,
        A_FLOATS = M * K / THREADS,  // that each thread brings from global memory in a step
        B_FLOATS = K * N / THREADS,
        PADDING = EACH_M < 4 ? EACH_M : 4,
    };
    static_assert(A_FLOATS >= WIDTH && B_FLOATS >= WIDTH && THREADS >= K && THREADS >= N,
                  "too few threads or too many");
};

// The inputs' tiles are done with before the results need their memory.
template <class S>
union alignas(16) Shared {
    struct {
        float a[S::K][S::M + S::PADDING];  // transposed
        float b[S::K][S::N];
    } tiles[2];
    float results[S::GROUPS][S::M][S::N];
};

// A block moves a tile whose rows hold `columns` floats a few whole rows at a time. So a thread keeps to its columns.
typedef struct {
    int first_row, rows_apart, column;
} Path;

template <class S>
__device__ Path path_through(int columns) {
    return Path{(int)(threadIdx.x * S::WIDTH / columns), S::THREADS * S::WIDTH / columns,
                (int)(threadIdx.x * S::WIDTH % columns)};
}

// Loads a thread's COUNT floats of a tile. Only so many of its rows and columns exist, and the rest read as zero.
template <class S, int COUNT>
__device__ void load_from_global(float *to, Path path, const float *corner, size_t row_length, int rows, int columns) {
    const float *from = corner + path.first_row * row_length + path.column;
    int rows_below = path.column < columns ? rows - path.first_row : 0;
#pragma unroll
    for (int turn = 0; turn < COUNT / S::WIDTH; turn++, from += path.rows_apart * row_length) {
        bool exists = turn * path.rows_apart < rows_below;
        if (S::WIDTH == 4) {
            float4 four = exists ? *(const float4 *)from : make_float4(0, 0, 0, 0);
            memcpy(&to[4 * turn], &four, sizeof four);
        } else {
            to[turn] = exists ? *from : 0;
        }
    }
}

// What is left of a block's inputs.
typedef struct {
    const float *a, *b;
    int rows, columns;
    size_t terms;
} Inputs;

template <class S>
__device__ void load_next_tiles(float *next_a, float *next_b, Inputs *in, Matrices p) {
    int terms = (int)smaller(in->terms, S::K);
    load_from_global<S, S::A_FLOATS>(next_a, path_through<S>(S::K), in->a, p.k, in->rows, terms);
    load_from_global<S, S::B_FLOATS>(next_b, path_through<S>(S::N), in->b, p.n, terms, in->columns);
    in->a += S::K;
    in->b += S::K * p.n;
    in->terms -= terms;
}

template <class S>
__device__ void store_to_shared(Shared<S> *shared, int buffer, const float *next_a, const float *next_b) {
    Path a = path_through<S>(S::K), b = path_through<S>(S::N);
#pragma unroll
    for (int i = 0; i < S::A_FLOATS; i++) {
        int row = a.first_row + i / S::WIDTH * a.rows_apart, column = a.column + i % S::WIDTH;
        shared->tiles[buffer].a[column][row] = next_a[i];
    }
#pragma unroll
    for (int i = 0; i < S::B_FLOATS; i++) {
        int row = b.first_row + i / S::WIDTH * b.rows_apart, column = b.column + i % S::WIDTH;
        shared->tiles[buffer].b[row][column] = next_b[i];
    }
}

// A thread's rows, or its columns, come in groups of up to four neighbours, which the compiler reads in one go.
__device__ int own_index(int i, int each, int thread, int threads) {
    int neighbours = each < 4 ? each : 4;
    return (i / neighbours * threads + thread) * neighbours + i % neighbours;
}

template <class S>
__device__ void multiply_tiles(float *sums, const Shared<S> *shared, int buffer, int x, int y, int group) {
    // A group takes neighbouring terms, in case they cancel: only two at a time where groups are so many that longer
    // runs would put them in the same banks.
    enum { TERMS = S::K / S::GROUPS, RUN = S::GROUPS > 8 ? 2 : TERMS };
#pragma unroll
    for (int term = 0; term < TERMS; term++) {
        int i = (term / RUN * S::GROUPS + group) * RUN + term % RUN;
        const float *a = shared->tiles[buffer].a[i], *b = shared->tiles[buffer].b[i];
        float from_a[S::EACH_M], from_b[S::EACH_N];
        for (int r = 0; r < S::EACH_M; r++) from_a[r] = a[own_index(r, S::EACH_M, y, S::THREADS_Y)];
        for (int s = 0; s < S::EACH_N; s++) from_b[s] = b[own_index(s, S::EACH_N, x, S::THREADS_X)];
        for (int r = 0; r < S::EACH_M; r++) {
            for (int j = 0; j < S::EACH_N; j++) {
                int s = r % 2 ? S::EACH_N - 1 - j : j;  // to and fro: each product keeps an operand of the last
                sums[r * S::EACH_N + s] += from_a[r] * from_b[s];
            }
        }
    }
}

// A long sum loses more with every term, so a thread's sums are moved into totals every so often, by Kahan's method:
// what rounding would lose stays behind in the sum. A total is kept times HEADROOM. So one that comes anywhere near
// overflow does overflow, and never looks finite again.
#define HEADROOM 65536.0f

__device__ void move_to_total(float *total, float *sum) {
    float rounded = fmaf(*sum, HEADROOM, *total);
    float lost = fmaf(*total - rounded, 1 / HEADROOM, *sum);
    *sum = fmaxf(lost, -FLT_MAX);  // beside an infinite total `lost` is NaN, which this drops
    *total = rounded;
}

// Leaves each group's sums in shared->results.
template <class S>
__device__ void add_up_terms(Shared<S> *shared, Inputs in, Matrices p) {
    enum { SUMS = S::EACH_M * S::EACH_N, TERMS_A_STEP = S::K / S::GROUPS };
    int x = threadIdx.x % S::THREADS_X, y = threadIdx.x / S::THREADS_X % S::THREADS_Y;
    int group = S::GROUPS == 1 ? 0 : threadIdx.x / (S::THREADS_X * S::THREADS_Y);
    // Moving costs as much as four terms. Where arithmetic sets the time and k is long, it is done less often.
    int terms_a_move = SUMS < 32 ? 32 : (int)smaller(larger(in.terms / 16, 32), 256);

    float next_a[S::A_FLOATS], next_b[S::B_FLOATS], sums[SUMS] = {}, totals[SUMS] = {};
    load_next_tiles<S>(next_a, next_b, &in, p);
    store_to_shared<S>(shared, 0, next_a, next_b);
    __syncthreads();
    bool more = true;
    for (int now = 0; more;) {
        for (int terms = 0; more && terms < terms_a_move; terms += TERMS_A_STEP) {
            more = in.terms > 0;
            load_next_tiles<S>(next_a, next_b, &in, p);  // after the last step, zeros
            multiply_tiles<S>(sums, shared, now, x, y, group);
            now = 1 - now;
            store_to_shared<S>(shared, now, next_a, next_b);
            __syncthreads();
        }
#pragma unroll
        for (int i = 0; i < SUMS; i++) move_to_total(&totals[i], &sums[i]);
    }
#pragma unroll
    for (int i = 0; i < SUMS; i++) {
        int row = own_index(i / S::EACH_N, S::EACH_M, y, S::THREADS_Y);
        int column = own_index(i % S::EACH_N, S::EACH_N, x, S::THREADS_X);
        shared->results[group][row][column] = fmaf(totals[i], 1 / HEADROOM, sums[i]);
    }
    __syncthreads();
}

// Near the largest float, the order of a sum decides whether it overflows. There we follow the plainest order of all.
__device__ __noinline__ float element_in_order(Matrices p, size_t row, size_t column) {
    float plain = 0;
    double accurate = 0;
    for (size_t i = 0; i < p.k; i++) {
        float a = p.a[row * p.k + i], b = p.b[i * p.n + column];
        plain = fmaf(a, b, plain);
        accurate += (double)a * b;
    }
    return isfinite(plain) && isfinite((float)accurate) ? (float)accurate : plain;
}

// Finite inputs under 2^36 cannot make a total overflow. If there are no others, then a result that is infinite or NaN
// comes from an input that is, and would be the same in any order.
__device__ bool is_huge(float x) { return fabsf(x) >= (float)(1ull << 36) && isfinite(x); }

template <class S>
__device__ bool could_overflow(Inputs in, Matrices p) {
    bool found = false;
    while (in.terms > 0) {
        float next_a[S::A_FLOATS], next_b[S::B_FLOATS];
        load_next_tiles<S>(next_a, next_b, &in, p);
        for (int i = 0; i < S::A_FLOATS; i++) found |= is_huge(next_a[i]);
        for (int i = 0; i < S::B_FLOATS; i++) found |= is_huge(next_b[i]);
    }
    return __syncthreads_or(found);
}

// A split-K slice cannot follow the plain order by itself. It leaves this in place of its sum, and add_slices does so.
#define NEEDS_PLAIN_ORDER FLT_MAX

// The block computes one tile of `out`, from the terms begin_k to end_k.
template <class S>
__device__ void float32_tile(Matrices p, float *out, Corner corner, size_t begin_k, size_t end_k) {
    __shared__ Shared<S> shared;
    Inputs in = {p.a + corner.top * p.k + begin_k, p.b + begin_k * p.n + corner.left,
                 (int)smaller(p.m - corner.top, S::M), (int)smaller(p.n - corner.left, S::N), end_k - begin_k};
    add_up_terms<S>(&shared, in, p);

    // The epilogue. Each thread now takes one column, so that a warp's stores are coalesced whatever n is.
    enum { ROWS_AT_ONCE = S::THREADS / S::N };
    int first_row = threadIdx.x / S::N, column = threadIdx.x % S::N, rows = column < in.columns ? in.rows : 0;
    out += corner.top * p.n + corner.left + column;
    bool all_finite = true;
#pragma unroll 8
    for (int row = first_row; row < rows; row += ROWS_AT_ONCE) {
        double sum = shared.results[0][row][column];
        for (int group = 1; group < S::GROUPS; group++) sum += shared.results[group][row][column];
        out[row * p.n] = (float)sum;
        all_finite &= isfinite((float)sum);
    }
    if (__syncthreads_and(all_finite) || !could_overflow<S>(in, p)) return;
    for (int row = first_row; row < rows; row += ROWS_AT_ONCE) {
        if (isfinite(out[row * p.n])) continue;
        out[row * p.n] =
            in.terms < p.k ? NEEDS_PLAIN_ORDER : element_in_order(p, corner.top + row, corner.left + column);
    }
}

// blockIdx.x picks a tile, and blockIdx.y a split-K slice, whose sums go to a matrix of their own.
template <class S>
__global__ void __launch_bounds__(S::THREADS, S::RESIDENT)
    multiply_float32(Matrices p, float *out, size_t slice_length) {
    size_t begin_k = blockIdx.y * slice_length, end_k = smaller(begin_k + slice_length, p.k);
    float32_tile<S>(p, out + blockIdx.y * p.m * p.n, corner_of_tile(p, S::M, S::N, blockIdx.x), begin_k, end_k);
}

// x picks the element, and the threads along y divide the slices among them.
enum { ADDERS = 256 };
__global__ void add_slices(Matrices p, const float *partials, unsigned slices) {
    __shared__ double sums[ADDERS];
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x, count = p.m * p.n;
    double sum = 0;
    bool in_order = false;
#pragma unroll 8
    for (unsigned slice = threadIdx.y; slice < (i < count ? slices : 0); slice += blockDim.y) {
        float partial = partials[slice * count + i];
        in_order |= partial == NEEDS_PLAIN_ORDER;
        sum += partial;
    }
    sums[threadIdx.y * blockDim.x + threadIdx.x] = sum;
    in_order = __syncthreads_or(in_order);
    if (threadIdx.y > 0 || i >= count) return;
    for (unsigned y = 1; y < blockDim.y; y++) sum += sums[y * blockDim.x + threadIdx.x];
    p.c[i] = in_order ? element_in_order(p, i / p.n, i % p.n) : (float)sum;
}

template <class S>
static void launch_shape(Matrices p, Workspace work, size_t slice_length) {
    dim3 grid(count_tiles(p, S::M, S::N), blocks_for(p.k, slice_length));
    multiply_float32<S><<<grid, S::THREADS>>>(p, grid.y > 1 ? work.scratch : p.c, slice_length);
    CHECK(cudaGetLastError());
    if (grid.y == 1) return;
    unsigned helpers = grid.y > 128 ? 32 : grid.y > 16 ? 8 : 1;  // threads for each element
    dim3 block(ADDERS / helpers, helpers);
    add_slices<<<blocks_for(p.m * p.n, block.x), block>>>(p, work.scratch, grid.y);
    CHECK(cudaGetLastError());
}

// ---- Fitting the kernel to the shape

// M, N, K, EACH_M, EACH_N, GROUPS, RESIDENT, WIDTH.
typedef Shape<64, 128, 16, 8, 8, 1, 2, 4> LargeAligned;
typedef Shape<64, 128, 16, 8, 8, 1, 2, 1> Large;
typedef Shape<64, 64, 16, 8, 4, 1, 3, 1> Medium;
typedef Shape<32, 32, 32, 4, 4, 2, 4, 1> Small;
typedef Shape<16, 16, 64, 4, 4, 8, 4, 1> Tiny;

typedef struct {
    void (*launch)(Matrices p, Workspace work, size_t slice_length);
    int m, n, k, resident, width;
    double step_us;  // how long one step of one block keeps an H100's SM busy
} Candidate;

template <class S>
static Candidate candidate(double step_us) {
    return Candidate{launch_shape<S>, S::M, S::N, S::K, S::RESIDENT, S::WIDTH, step_us};
}

static const Candidate candidates[] = {
    candidate<LargeAligned>(0.76),
    candidate<Large>(0.81),
    candidate<Medium>(0.46),
    candidate<Small>(0.33),
    candidate<Tiny>(0.25),
    candidate<Shape<4, 4, 128, 2, 2, 32, 7, 1>>(0.12),   // all but a dot product
    candidate<Shape<32, 64, 8, 4, 4, 1, 6, 1>>(0.16),    // a short k
    candidate<Shape<128, 32, 16, 8, 4, 1, 3, 1>>(0.50),  // few columns
    candidate<Shape<64, 8, 32, 2, 4, 2, 6, 1>>(0.25),
    candidate<Shape<32, 128, 32, 8, 8, 2, 2, 1>>(0.87),  // few rows
    candidate<Shape<8, 64, 32, 4, 2, 2, 6, 1>>(0.25),
    candidate<Shape<4, 32, 64, 4, 1, 4, 6, 1>>(0.22),
};

// Only then does every row of A and of B start at a multiple of 16 bytes.
static bool is_aligned(Matrices p) { return p.n % 4 == 0 && p.k % 4 == 0; }

// A guess at the time, good enough to choose by. The constants were fitted to 380 random shapes on an H100.
static double guess_float32_us(Matrices p, const Candidate *shape, size_t slice_length, size_t sms) {
    size_t slices = blocks_for(p.k, slice_length), steps = slice_length / shape->k + 1;  // and the epilogue
    size_t blocks_an_sm = blocks_for(count_tiles(p, shape->m, shape->n) * slices, sms);
    double working = blocks_an_sm * shape->step_us;
    double waiting = blocks_for(blocks_an_sm, shape->resident) * fmax(shape->step_us, 0.25);
    double adding = slices > 1 ? 3.4 + 1.2e-6 * slices * p.m * p.n : 0;
    return 2.5 + steps * sqrt(working * working + waiting * waiting) + adding;
}

typedef struct {
    const Candidate *shape;
    size_t slice_length;
    double us;
} Choice;

// Tries each shape with k whole, and then in slices enough to fill half the GPU, all of it, and all of it twice.
static Choice choose_shape(Matrices p, Workspace work) {
    enum { MOST_SLICES = 2048 };  // times 32 groups, that is HEADROOM
    static const double waves[] = {0, 0.5, 1, 2};
    size_t room = smaller(work.scratch_bytes / sizeof(float) / (p.m * p.n), MOST_SLICES);
    Choice best = {NULL, 0, INFINITY};
    for (const Candidate *shape = candidates; shape < candidates + COUNT(candidates); shape++) {
        if (shape->width == 4 && !is_aligned(p)) continue;
        size_t tiles = count_tiles(p, shape->m, shape->n), most_slices = smaller(room, p.k / (2 * shape->k)), tried = 0;
        for (size_t w = 0; w < COUNT(waves); w++) {
            size_t blocks = (size_t)(waves[w] * shape->resident * work.sms);
            size_t slices = larger(1, smaller(blocks / tiles, most_slices));
            if (slices == tried) continue;
            tried = slices;
            size_t slice_length = blocks_for(p.k, slices * shape->k) * shape->k;
            double us = guess_float32_us(p, shape, slice_length, work.sms);
            if (us < best.us) best = Choice{shape, slice_length, us};
        }
    }
    return best;
}

static void multiply_fitted(Matrices p, Workspace work) {
    Choice choice = choose_shape(p, work);
    choice.shape->launch(p, work, choice.slice_length);
}

// ======== Part 2: the tensor cores ========
//
// It takes three kernels: prepare (scale, split and pack), multiply and check, and finish (redo what is in doubt).

// nvcc compiles this file once for each GPU architecture, and only some have these instructions.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
#define HAS_WMMA 1
#else
#define HAS_WMMA 0
#endif
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define HAS_WGMMA 1
#else
#define HAS_WGMMA 0
#endif
__device__ bool built_with[] = {HAS_WMMA, HAS_WGMMA};

// A *line* is a row of A or a column of B: k floats. A *piece* is 8 neighbouring halves of one line, or 16 bytes.
// Eight warps compute a tile of 128 x 128, and take k in steps of 64.
enum { TILE = 128, TILE_K = 64, PIECE = 8, PIECES = TILE_K / PIECE, WARP = 32, WARPS = 8 };

// One step's tile of A or of B, as its HIGH and its LOW halves. It is laid out just as Hopper's tensor cores want it in
// shared memory: in *core matrices*, each of which is one piece from each of CORE lines.
enum { HIGH, LOW, CORE = 8 };
typedef struct {
    uint4 pieces[2 * TILE * PIECES];
} PackedTile;

__device__ int place(int part, int line, int piece) {
    int band = part * (TILE / CORE) + line / CORE;
    int core_matrix = band * PIECES + piece;
    return core_matrix * CORE + line % CORE;
}

// What prepare finds out about a line. The walkthrough works through each with numbers.
typedef struct alignas(16) {
    float unit;         // the power of two by which it was divided
    float mean_square;  // of its entries
    float density;      // significant entries over sqrt(k): a row's times a column's is how many terms matter
    float safe_size;    // a scaled result is safe from what the halves lost, if it reaches a row's plus a column's
} Line;

// A or B, prepared.
typedef struct {
    size_t tiles;        // of TILE lines
    PackedTile *packed;  // [tile][step]
    Line *lines;         // [slice][line]
} Operand;

__device__ Line *lines_in(const Operand &operand, size_t slice) { return operand.lines + slice * operand.tiles * TILE; }

// All that the three kernels know. If C has few tiles, k is cut into split-K slices, which finish adds up.
typedef struct {
    Matrices p;
    Operand a, b;
    size_t steps, steps_a_slice, slices;
    float *partials;      // [slice][row][column]; C itself if there is one slice
    double *margins;      // [tile of C][slice][warp]: by how much its results passed the checks
    unsigned *any_doubt;  // whether some margin is below zero
    bool fits;            // in the scratch memory
} Plan;

// The steps are dealt out evenly: where they do not divide, the first slices get one more.
__device__ size_t first_step(const Plan &plan, size_t slice) {
    return slice * plan.steps_a_slice + smaller(slice, plan.steps - plan.slices * plan.steps_a_slice);
}

// ---- Kernel 1: prepare

// A half has 11 significant bits. HIGH takes a float's first 11, and LOW the next 11, which it holds multiplied by 2^11
// so that they stay in a half's narrow range. Two floats go at once, giving 32 bits of each part.
#define LOW_SCALE 2048.0f

__device__ unsigned bits_of(__half2 pair) {
    unsigned bits;
    memcpy(&bits, &pair, sizeof bits);
    return bits;
}

__device__ void split_pair(unsigned *high, unsigned *low, float x, float y) {
    __half2 rounded = __floats2half2_rn(x, y);
    *high = bits_of(rounded);
    *low = bits_of(__floats2half2_rn((x - __low2float(rounded)) * LOW_SCALE, (y - __high2float(rounded)) * LOW_SCALE));
}

__device__ void pack_piece(PackedTile *tile, int line, int piece, const float *x) {
    uint4 high, low;
    split_pair(&high.x, &low.x, x[0], x[1]);
    split_pair(&high.y, &low.y, x[2], x[3]);
    split_pair(&high.z, &low.z, x[4], x[5]);
    split_pair(&high.w, &low.w, x[6], x[7]);
    tile->pieces[place(HIGH, line, piece)] = high;
    tile->pieces[place(LOW, line, piece)] = low;
}

// A thread loads a batch of pieces before it looks at any, so that the waits overlap. Past the line's `length` lie
// zeros, so the later kernels see only whole tiles. ALIGNED means that the line is a row which float4 loads can read.
enum { BATCH = 4 };

template <bool ALIGNED>
__device__ void load_batch(float *x, const float *line, size_t stride, int length, int first_piece) {
#pragma unroll
    for (int b = 0; b < BATCH; b++, x += PIECE) {
        int k = (first_piece + b * blockDim.y) * PIECE, inside = length - k;
        const float *at = line + k * stride;
        if (ALIGNED) {
            for (int i = 0; i < PIECE; i += 4) {
                float4 four = i < inside ? *(const float4 *)&at[i] : make_float4(0, 0, 0, 0);
                x[i] = four.x, x[i + 1] = four.y, x[i + 2] = four.z, x[i + 3] = four.w;
            }
        } else {
            for (int i = 0; i < PIECE; i++, at += stride) x[i] = i < inside ? *at : 0;
        }
    }
}

// A line is *lossy* if some entry is so small beside its largest that the two halves cannot hold all its digits.
#define SAFE_SIZE_IF_LOSSY 32.0f

// What the threads find out about a line between them. Integers, whose sums come out the same in any order, so that
// every run makes the same decisions. Without their signs, floats sort as their bits do, with infinity and NaN on top.
typedef struct {
    unsigned largest, smallest;         // the bits of a float; the smallest less 1, which sends zeros to the top
    unsigned mean_square, significant;  // an entry is significant if it lies within 2^-24 of the largest
} Tally;

// The threads along y divide one slice of a line. They read it twice: to find its largest entry, and then to scale
// that to just under 2^15 (a half ends at 65504), split and pack.
template <bool ALIGNED>
__device__ void prepare_line(const Plan &plan, const Operand &to, size_t line, const float *floats, size_t stride,
                             bool exists, Tally *tally) {
    size_t slice = blockIdx.y, first = first_step(plan, slice), steps = first_step(plan, slice + 1) - first;
    floats += first * TILE_K * stride;
    int length = exists ? (int)smaller(steps * TILE_K, plan.p.k - first * TILE_K) : 0;
    int pieces = (int)steps * PIECES, apart = BATCH * blockDim.y, batch = 0;

    float x[BATCH * PIECE];
    unsigned largest = 0, smallest = UINT_MAX;
    for (; batch < pieces; batch += apart) {
        load_batch<ALIGNED>(x, floats, stride, length, batch + threadIdx.y);
        for (int i = 0; i < BATCH * PIECE; i++) {
            unsigned bits = __float_as_uint(x[i]) & 0x7fffffff;
            largest = max(largest, bits);
            smallest = min(smallest, bits - 1);
        }
    }
    atomicMax(&tally->largest, largest);
    atomicMin(&tally->smallest, smallest);
    __syncthreads();
    int exponent = tally->largest ? (int)(tally->largest >> 23) - 127 : 0;  // 23 bits of fraction, and a bias of 127
    bool ordinary = abs(exponent) < 48;  // then no product, and no sum of 2^31 products, can overflow
    float scale = ordinary ? ldexpf(1, 14 - exponent) : 0;

    // Backwards: the last batch is still in registers, and those before it are the likeliest to be in the cache.
    PackedTile *packed = to.packed + line / TILE * plan.steps + first;
    float squares = 0;
    unsigned significant = 0;
    for (batch -= apart; batch >= 0; batch -= apart) {
        if (batch + apart < pieces) load_batch<ALIGNED>(x, floats, stride, length, batch + threadIdx.y);
        for (int i = 0; i < BATCH * PIECE; i++) {
            x[i] *= scale;
            squares += x[i] * x[i];
            significant += fabsf(x[i]) >= 1.0f / (1 << 9);  // 2^15 * 2^-24
        }
#pragma unroll
        for (unsigned b = 0, piece = batch + threadIdx.y; b < BATCH; b++, piece += blockDim.y) {
            if ((int)piece < pieces) pack_piece(&packed[piece / PIECES], line % TILE, piece % PIECES, &x[b * PIECE]);
        }
    }
    if (ordinary && exists) atomicAdd(&tally->mean_square, (unsigned)(squares / length));
    atomicAdd(&tally->significant, significant);
    __syncthreads();
    if (threadIdx.y > 0) return;
    bool lossy = __uint_as_float(tally->smallest + 1) * scale < 1.0f / (1 << 13);  // LOW is then a denormal half
    float unit = ldexpf(1, exponent - 14), density = tally->significant / sqrtf((float)length);
    Line found = {unit, tally->mean_square * unit * unit, density, lossy ? SAFE_SIZE_IF_LOSSY : 0.0f};
    if (!ordinary) found = Line{0, 0, 0, INFINITY};                // passes no check
    if (!tally->largest) found = Line{0, 0, INFINITY, -INFINITY};  // zeros are exact, with any ordinary partner
    lines_in(to, slice)[line] = found;
}

// A block takes one core matrix's lines, x picking the line: first the rows of A, then the columns of B.
enum { MOST_WORKERS = 128 };

__global__ void __launch_bounds__(CORE *MOST_WORKERS) prepare(Plan plan) {
    __shared__ Tally tallies[CORE];
    Tally *tally = &tallies[threadIdx.x];
    if (threadIdx.y == 0) *tally = Tally{0, UINT_MAX, 0, 0};
    __syncthreads();
    if (blockIdx.x + blockIdx.y + threadIdx.x + threadIdx.y == 0) *plan.any_doubt = 0;
    Matrices p = plan.p;
    size_t row = (size_t)blockIdx.x * CORE + threadIdx.x, column = row - plan.a.tiles * TILE;
    if (blockIdx.x >= plan.a.tiles * TILE / CORE) {
        prepare_line<false>(plan, plan.b, column, p.b + column, p.n, column < p.n, tally);
    } else if (p.k % 4 == 0) {
        prepare_line<true>(plan, plan.a, row, p.a + row * p.k, 1, row < p.m, tally);
    } else {
        prepare_line<false>(plan, plan.a, row, p.a + row * p.k, 1, row < p.m, tally);
    }
}

// ---- Kernel 2: multiply and check
//
// a b = high(a) high(b) + (low(a) high(b) + high(a) low(b)) / 2^11, and a last product too small to matter.
// Tensor cores truncate as they add, where ordinary cores round, and over a long k that bias would pile up. So the
// first product starts from zero every half step, and is added to the total by ordinary cores. The other two are 2^11
// times smaller, and can be left to accumulate.

// One tile of one slice. Tiles are numbered down bands of 12 rows of tiles: blocks that run together then cover a
// near-square area of C, and find most of their inputs in the L2 cache.
typedef struct {
    size_t slice, top, left;
    int steps;
    const PackedTile *a, *b;
    const Line *rows, *columns;
} Task;

__host__ __device__ size_t count_tasks(const Plan &plan) { return plan.slices * plan.a.tiles * plan.b.tiles; }

__device__ Task find_task(const Plan &plan, unsigned number) {
    const unsigned BAND = 12, down = plan.a.tiles, across = plan.b.tiles;
    unsigned slice = number / (down * across), tile = number % (down * across);
    unsigned band = tile / (BAND * across), within = tile % (BAND * across), height = min(BAND, down - band * BAND);
    size_t row = band * BAND + within % height, column = within / height, first = first_step(plan, slice);
    Task task = {slice, row * TILE, column * TILE, (int)(first_step(plan, slice + 1) - first)};
    task.a = plan.a.packed + row * plan.steps + first;
    task.b = plan.b.packed + column * plan.steps + first;
    task.rows = lines_in(plan.a, slice) + task.top;
    task.columns = lines_in(plan.b, slice) + task.left;
    return task;
}

// What one thread has seen of a task's results. The walkthrough derives the limits that they are held to.
enum { FEWEST_TERMS = 32 };
typedef struct {
    bool doubtful;
    double margin;  // the results' squares, less those of sums of FEWEST_TERMS typical terms
} Findings;

__device__ bool is_trustworthy(float scaled, Line row, Line column) {
    bool outweighs_losses = fabsf(scaled) >= row.safe_size + column.safe_size;
    bool enough_terms = row.density * column.density >= FEWEST_TERMS;
    return outweighs_losses && enough_terms;
}

// A warp's results leave through an *epilogue tile* in shared memory, so that each lane gets one column and each store
// is a whole row. On the way they are checked and unscaled. The padding spreads the rows over the banks.
enum { EPILOGUE_ROWS = 16, EPILOGUE_PITCH = WARP + 8 };
typedef float EpilogueTile[EPILOGUE_ROWS][EPILOGUE_PITCH];

__device__ void check_and_store(const Plan &plan, const Task &task, const EpilogueTile epilogue, int top, int left,
                                const Line *rows, Line column, Findings *seen) {
    int lane = threadIdx.x % WARP;
    float elements[EPILOGUE_ROWS], mean_squares = 0;
    __syncwarp();
    for (int r = 0; r < EPILOGUE_ROWS; r++) {
        seen->doubtful |= !is_trustworthy(epilogue[r][lane], rows[r], column);
        elements[r] = epilogue[r][lane] * (rows[r].unit * column.unit);
        seen->margin += (double)elements[r] * elements[r];
        mean_squares += rows[r].mean_square;
    }
    seen->margin -= FEWEST_TERMS * (double)mean_squares * column.mean_square;
    __syncwarp();

    Matrices p = plan.p;
    size_t y = task.top + top, x = task.left + left + lane;
    int inside = y < p.m && x < p.n ? (int)smaller(p.m - y, EPILOGUE_ROWS) : 0;
    float *out = plan.partials + (task.slice * p.m + y) * p.n + x;
    for (int r = 0; r < EPILOGUE_ROWS; r++, out += p.n) {
        if (r < inside) *out = elements[r];
    }
}

// Every lane gets the sum.
__device__ double warp_sum(double sum) {
    for (int half = WARP / 2; half > 0; half /= 2) sum += __shfl_xor_sync(0xffffffff, sum, half);
    return sum;
}

// A tile is trusted if its margins add up to zero or more.
__device__ double *margins_of(const Plan &plan, size_t row, size_t column) {
    return plan.margins + (row / TILE * plan.b.tiles + column / TILE) * plan.slices * WARPS;
}

__device__ void write_margin(const Plan &plan, const Task &task, Findings seen) {
    double margin = warp_sum(seen.doubtful ? -INFINITY : seen.margin);
    if (threadIdx.x % WARP > 0) return;
    margins_of(plan, task.top, task.left)[task.slice * WARPS + threadIdx.x / WARP] = margin;
    if (margin < 0) atomicOr(plan.any_doubt, 1);
}

// The rung split-wmma is lesson 09's kernel, with three products. Each warp takes DOWN x ACROSS fragments of F x F.
enum { WMMA_BLOCK = WARPS * WARP };

#if HAS_WMMA
enum { F = 16, DOWN = 4, ACROSS = 2 };
using namespace nvcuda::wmma;
typedef fragment<matrix_a, F, F, F, __half, row_major> FragmentOfA;
typedef fragment<matrix_b, F, F, F, __half, col_major> FragmentOfB;
typedef fragment<accumulator, F, F, F, float> Sums;

// Half a step at a time fits in any GPU's shared memory. One piece of padding spreads a fragment over the banks.
enum {
    HALF_PIECES = PIECES / 2,
    DEPTH = HALF_PIECES * PIECE / F,
    PITCH = (HALF_PIECES + 1) * PIECE,
    LOADED = HALF_PIECES * TILE / WMMA_BLOCK
};
typedef uint4 HalfTile[TILE][HALF_PIECES + 1];

__device__ void load_half_step(uint4 (*next)[LOADED], const PackedTile *packed, int half_step) {
    int line = threadIdx.x % TILE, piece = half_step % 2 * HALF_PIECES + threadIdx.x / TILE * LOADED;
    for (int part = HIGH; part <= LOW; part++) {
        for (int i = 0; i < LOADED; i++) next[part][i] = packed[half_step / 2].pieces[place(part, line, piece + i)];
    }
}

__device__ void store_half_step(HalfTile *shared, const uint4 (*next)[LOADED]) {
    int line = threadIdx.x % TILE, piece = threadIdx.x / TILE * LOADED;
    for (int part = HIGH; part <= LOW; part++) {
        for (int i = 0; i < LOADED; i++) shared[part][line][piece + i] = next[part][i];
    }
}

template <class Fragment>
__device__ void load_fragments(Fragment (*to)[DEPTH], const HalfTile *shared, int line) {
    for (int part = HIGH; part <= LOW; part++) {
        const __half *corner = (const __half *)shared[part][line];
        for (int d = 0; d < DEPTH; d++) load_matrix_sync(to[part][d], corner + d * F, PITCH);
    }
}

__device__ void multiply_fragments(Sums &total, Sums &small, FragmentOfA (*a)[DEPTH], FragmentOfB (*b)[DEPTH]) {
    Sums fresh;
    fill_fragment(fresh, 0);
    for (int d = 0; d < DEPTH; d++) {
        mma_sync(fresh, a[HIGH][d], b[HIGH][d], fresh);
        mma_sync(small, a[LOW][d], b[HIGH][d], small);
        mma_sync(small, a[HIGH][d], b[LOW][d], small);
    }
    for (int e = 0; e < Sums::num_elements; e++) total.x[e] += fresh.x[e];
}
#endif

__global__ void __launch_bounds__(WMMA_BLOCK, 1) multiply_wmma(Plan plan) {
#if HAS_WMMA
    __shared__ __align__(32) HalfTile shared[4];
    HalfTile *a = shared, *b = shared + 2;
    Task task = find_task(plan, blockIdx.x);
    int warp = threadIdx.x / WARP, top = warp / 4 * DOWN * F, left = warp % 4 * ACROSS * F;
    Sums total[DOWN * ACROSS], small[DOWN * ACROSS];
    for (int i = 0; i < DOWN * ACROSS; i++) {
        fill_fragment(total[i], 0);
        fill_fragment(small[i], 0);
    }

    // As in lesson 08, the next step travels to registers while this one is multiplied.
    uint4 next_a[2][LOADED], next_b[2][LOADED];
    load_half_step(next_a, task.a, 0);
    load_half_step(next_b, task.b, 0);
    for (int half_step = 1; half_step <= 2 * task.steps; half_step++) {
        store_half_step(a, next_a);
        store_half_step(b, next_b);
        if (half_step < 2 * task.steps) {
            load_half_step(next_a, task.a, half_step);
            load_half_step(next_b, task.b, half_step);
        }
        __syncthreads();
        FragmentOfA of_a[2][DEPTH];
        FragmentOfB of_b[ACROSS][2][DEPTH];
        for (int c = 0; c < ACROSS; c++) load_fragments(of_b[c], b, left + c * F);
#pragma unroll
        for (int i = 0; i < DOWN * ACROSS; i++) {
            if (i % ACROSS == 0) load_fragments(of_a, a, top + i / ACROSS * F);
            multiply_fragments(total[i], small[i], of_a, of_b[i % ACROSS]);
        }
        __syncthreads();
    }

    // The inputs are done with, so the epilogue tiles can have their memory. A row of fragments fills one.
    EpilogueTile *epilogue = (EpilogueTile *)shared + warp;
    Line column = task.columns[left + threadIdx.x % WARP];
    Findings seen = {};
#pragma unroll
    for (int r = 0; r < DOWN; r++, top += F) {
        for (int c = 0; c < ACROSS; c++) {
            int i = r * ACROSS + c;
            for (int e = 0; e < Sums::num_elements; e++) total[i].x[e] += small[i].x[e] / LOW_SCALE;
            store_matrix_sync(**epilogue + c * F, total[i], EPILOGUE_PITCH, mem_row_major);
        }
        check_and_store(plan, task, *epilogue, top, left, &task.rows[top], column, &seen);
    }
    write_margin(plan, task, seen);
#endif
}

// The rung split-wgmma. Hopper's tensor cores read shared memory by themselves, and its bulk copies fill shared memory
// by themselves, both while the threads do something else. C has no words for that, so these small functions hold PTX.
// Three stages of 64 KiB fill an SM's shared memory. Four warps, a *warpgroup*, issue each wgmma together.
enum { STAGES = 3, WARPGROUP = 4 * WARP, WGMMA_BLOCK = 3 * WARPGROUP };
typedef struct {
    PackedTile a, b;
} Stage;

#if HAS_WGMMA
__device__ unsigned shared_address(const void *pointer) { return (unsigned)__cvta_generic_to_shared(pointer); }

// An mbarrier counts arrivals, and bytes. When all that it expects have come, its phase flips and it starts again.
__device__ void barrier_init(uint64_t *barrier, int arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(barrier)), "r"(arrivals) : "memory");
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");  // let the bulk copies see it
}

__device__ void barrier_arrive(uint64_t *barrier) {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(shared_address(barrier)) : "memory");
}

// Waits until the barrier has flipped `flips` times. It remembers only odd or even, so never be two flips behind.
__device__ void barrier_wait(uint64_t *barrier, unsigned flips) {
    for (unsigned done = 0; !done;) {
        asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                     : "=r"(done)
                     : "r"(shared_address(barrier)), "r"((flips - 1) % 2)
                     : "memory");
    }
}

// Arrives at the barrier, tells it to expect a tile's bytes as well, and starts the copy that will bring them.
__device__ void copy_tile(PackedTile *to, const PackedTile *from, uint64_t *barrier) {
    unsigned bytes = sizeof(PackedTile), signal = shared_address(barrier), target = shared_address(to);
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(signal), "r"(bytes) : "memory");
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
                 :
                 : "r"(target), "l"(from), "r"(bytes), "r"(signal)
                 : "memory");
}

// A descriptor tells wgmma, in units of 16 bytes, where the first core matrix is (bits 0-13), how far it is to the next
// piece's core matrix (bits 16-29), and how far to the core matrix of the next 8 lines (bits 32-45). A piece is 16
// bytes too, so adding place(...) to a descriptor moves it there.
__device__ uint64_t describe(const uint4 *first) {
    return (shared_address(first) / 16 & 0x3fff) | (uint64_t)CORE << 16 | (uint64_t)(PIECES * CORE) << 32;
}

// A warpgroup's 64 x 128 floats are 64 in each thread, and asm must name every one.
enum { SUMS = 64 };
#define FOUR(d, i) "+f"((d)[i]), "+f"((d)[(i) + 1]), "+f"((d)[(i) + 2]), "+f"((d)[(i) + 3])
#define SIXTEEN(d, i) FOUR(d, i), FOUR(d, (i) + 4), FOUR(d, (i) + 8), FOUR(d, (i) + 12)
#define ALL_SUMS(d) SIXTEEN(d, 0), SIXTEEN(d, 16), SIXTEEN(d, 32), SIXTEEN(d, 48)

// Starts d = a b, or d += a b if `add`, for 64 lines of a, 128 lines of b and two pieces of k. The closing 1, 1, 0, 0
// ask that neither be negated or transposed.
__device__ void wgmma(float *d, uint64_t a, uint64_t b, int add) {
    asm volatile(
        "{ .reg .pred p; setp.ne.b32 p, %66, 0; wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 {"
        "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, %20, %21, %22, "
        "%23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, "
        "%44, %45, %46, %47, %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
        "}, %64, %65, p, 1, 1, 0, 0; }"
        : ALL_SUMS(d)
        : "l"(a), "l"(b), "r"(add));
}

// wgmmas are started in groups, between begin and commit. wait returns when all but the newest PENDING groups are
// done, and tells the compiler that d has changed.
__device__ void wgmma_begin(void) { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
__device__ void wgmma_commit(void) { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }
template <int PENDING>
__device__ void wgmma_wait(float *d) {
    asm volatile("wgmma.wait_group.sync.aligned %64;" : ALL_SUMS(d) : "n"(PENDING) : "memory");
}

// Each of the three warpgroups starts with 168 registers a thread. The one that fetches gives most of its away.
__device__ void keep_40_registers(void) { asm volatile("setmaxnreg.dec.sync.aligned.u32 40;"); }
__device__ void take_232_registers(void) { asm volatile("setmaxnreg.inc.sync.aligned.u32 232;"); }

// The stages form a ring. `turn` counts steps: each uses stage turn % STAGES, on lap turn / STAGES.
__device__ void produce(const Plan &plan, Stage *stages, uint64_t *filled, uint64_t *emptied) {
    unsigned turn = 0;
    for (unsigned number = blockIdx.x; number < count_tasks(plan); number += gridDim.x) {
        Task task = find_task(plan, number);
        for (int step = 0; step < task.steps; step++, turn++) {
            unsigned s = turn % STAGES;
            barrier_wait(&emptied[s], turn / STAGES);
            copy_tile(&stages[s].a, &task.a[step], &filled[s]);
            copy_tile(&stages[s].b, &task.b[step], &filled[s]);
        }
    }
}

// A warp holds 16 rows. Of every 8 columns, a lane has a pair in row lane / 4, and the pair 8 rows below.
__device__ void store_sums(const Plan &plan, const Task &task, float *total, const float *small) {
    __shared__ __align__(8) EpilogueTile epilogue[WARPS];
    int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP, top = warp * EPILOGUE_ROWS;
    for (int i = 0; i < SUMS; i++) total[i] += small[i] / LOW_SCALE;
    Line rows[EPILOGUE_ROWS], columns[TILE / WARP];  // all loaded at once, so that there is only one wait
    for (int r = 0; r < EPILOGUE_ROWS; r++) rows[r] = task.rows[top + r];
    for (int c = 0; c < TILE / WARP; c++) columns[c] = task.columns[c * WARP + lane];
    Findings seen = {};
#pragma unroll
    for (int c = 0; c < TILE / WARP; c++) {
        for (int i = 0; i < EPILOGUE_ROWS; i++) {
            epilogue[warp][lane / 4 + i / 2 % 2 * 8][i / 4 * 8 + lane % 4 * 2 + i % 2] = total[c * EPILOGUE_ROWS + i];
        }
        check_and_store(plan, task, epilogue[warp], top, c * WARP, rows, columns[c], &seen);
    }
    write_margin(plan, task, seen);
}

__device__ void consume(const Plan &plan, const Stage *stages, uint64_t *filled, uint64_t *emptied) {
    // The shuffle only shows the compiler that all lanes agree, so that it keeps the descriptors once for the warp.
    int top = __shfl_sync(0xffffffff, threadIdx.x / WARPGROUP * 64, 0), lane = threadIdx.x % WARP;
    unsigned turn = 0;
    for (unsigned number = blockIdx.x; number < count_tasks(plan); number += gridDim.x) {
        Task task = find_task(plan, number);
        float total[SUMS] = {}, fresh[SUMS] = {}, small[SUMS] = {};
        for (int step = 0; step < task.steps; step++, turn++) {
            const Stage *stage = &stages[turn % STAGES];
            uint64_t a = describe(&stage->a.pieces[place(HIGH, top, 0)]), b = describe(stage->b.pieces);
            barrier_wait(&filled[turn % STAGES], turn / STAGES + 1);
#pragma unroll
            for (int first = 0; first < PIECES; first += PIECES / 2) {  // half a step, as with wmma
                wgmma_begin();
                for (int i = first; i < first + PIECES / 2; i += 2) {
                    wgmma(fresh, a + place(HIGH, 0, i), b + place(HIGH, 0, i), i > first);
                }
                wgmma_commit();
                for (int i = first; i < first + PIECES / 2; i += 2) {
                    wgmma(small, a + place(LOW, 0, i), b + place(HIGH, 0, i), true);
                    wgmma(small, a + place(HIGH, 0, i), b + place(LOW, 0, i), true);
                }
                wgmma_commit();
                wgmma_wait<1>(fresh);  // the small products run on while this is added
                for (int i = 0; i < SUMS; i++) total[i] += fresh[i];
            }
            wgmma_wait<0>(small);
            if (lane == 0) barrier_arrive(&emptied[turn % STAGES]);
        }
        store_sums(plan, task, total, small);
    }
}
#endif

// One block stays on each SM and works through the tasks. Two warpgroups multiply; one thread of the third fetches.
__global__ void __launch_bounds__(WGMMA_BLOCK, 1) multiply_wgmma(Plan plan) {
#if HAS_WGMMA
    extern __shared__ __align__(128) Stage stages[];
    __shared__ uint64_t filled[STAGES], emptied[STAGES];
    if (threadIdx.x < STAGES) {
        barrier_init(&filled[threadIdx.x], 2);       // by a tile of A and a tile of B
        barrier_init(&emptied[threadIdx.x], WARPS);  // by each multiplying warp
    }
    __syncthreads();
    cudaGridDependencySynchronize();  // see launch
    if (threadIdx.x < 2 * WARPGROUP) {
        take_232_registers();
        consume(plan, stages, filled, emptied);
    } else {
        keep_40_registers();
        if (threadIdx.x == 2 * WARPGROUP) produce(plan, stages, filled, emptied);
    }
#endif
}

// ---- Kernel 3: finish

template <class S>
__device__ void add_slices_of_tile(const Plan &plan, Corner corner) {
    enum { ROWS_AT_ONCE = S::THREADS / S::N, EACH = S::M / ROWS_AT_ONCE };
    Matrices p = plan.p;
    size_t top = corner.top + threadIdx.x / S::N, column = corner.left + threadIdx.x % S::N;
    if (top >= p.m || column >= p.n) return;
    int rows = (int)smaller(p.m - top, S::M);
    size_t first = top * p.n + column, apart = ROWS_AT_ONCE * p.n;
    float sums[EACH] = {};
#pragma unroll(EACH < 32 ? 32 / EACH : 1)
    for (size_t slice = 0; slice < plan.slices; slice++) {
        const float *from = plan.partials + slice * p.m * p.n + first;
#pragma unroll
        for (int i = 0; i < EACH; i++, from += apart) sums[i] += i * ROWS_AT_ONCE < rows ? *from : 0;
    }
    float *to = p.c + first;
#pragma unroll
    for (int i = 0; i < EACH; i++, to += apart) {
        if (i * ROWS_AT_ONCE < rows) *to = sums[i];
    }
}

// Adds up the slices. What is in doubt is computed again, by part 1's code, in tiles of the shape S.
template <class S>
__global__ void __launch_bounds__(S::THREADS, S::RESIDENT) finish(Plan plan) {
#if HAS_WGMMA
    cudaGridDependencySynchronize();  // see launch
#endif
    if (plan.slices == 1 && !*plan.any_doubt) return;  // a single slice is in place already
    for (unsigned tile = blockIdx.x; tile < count_tiles(plan.p, S::M, S::N); tile += gridDim.x) {
        Corner corner = corner_of_tile(plan.p, S::M, S::N, tile);
        const double *margins = margins_of(plan, corner.top, corner.left);
        double margin = 0;
        for (size_t i = threadIdx.x % WARP; i < plan.slices * WARPS; i += WARP) margin += margins[i];
        if (plan.slices > 1) add_slices_of_tile<S>(plan, corner);
        if (warp_sum(margin) < 0) float32_tile<S>(plan.p, plan.p.c, corner, 0, plan.p.k);
    }
}

// ---- The host's side

// Packing makes a copy of the inputs, padded to whole tiles. The slices' results may have what is left.
static double scratch_bytes_for(Size size) { return 2.0 * sizeof(float) * ((double)size.m + size.n) * size.k + MIB; }

static Plan make_plan(Matrices p, Workspace work) {
    Plan plan = {p, {blocks_for(p.m, TILE)}, {blocks_for(p.n, TILE)}, blocks_for(p.k, TILE_K)};
    size_t input_tiles = plan.a.tiles + plan.b.tiles, tiles = plan.a.tiles * plan.b.tiles;
    size_t bytes_once = input_tiles * plan.steps * sizeof(PackedTile) + sizeof *plan.any_doubt;
    size_t bytes_a_slice = input_tiles * TILE * sizeof(Line) + tiles * WARPS * sizeof *plan.margins;
    plan.fits = bytes_once + bytes_a_slice <= work.scratch_bytes;
    if (!plan.fits) return plan;

    size_t affordable = (work.scratch_bytes - bytes_once) / (bytes_a_slice + p.m * p.n * sizeof(float));
    size_t to_fill_sms = work.sms / tiles;
    size_t most_slices = larger(1, smaller(smaller(affordable, to_fill_sms), plan.steps / 2));
    plan.slices = blocks_for(plan.steps, blocks_for(plan.steps, most_slices));  // fewer, if that is no slower
    plan.steps_a_slice = plan.steps / plan.slices;

    // The arrays follow one another in the scratch memory.
    plan.a.packed = (PackedTile *)work.scratch;
    plan.b.packed = plan.a.packed + plan.a.tiles * plan.steps;
    plan.a.lines = (Line *)(plan.b.packed + plan.b.tiles * plan.steps);
    plan.b.lines = plan.a.lines + plan.slices * plan.a.tiles * TILE;
    plan.margins = (double *)(plan.b.lines + plan.slices * plan.b.tiles * TILE);
    plan.partials = plan.slices > 1 ? (float *)(plan.margins + tiles * plan.slices * WARPS) : p.c;
    plan.any_doubt = (unsigned *)work.scratch + work.scratch_bytes / sizeof(unsigned) - 1;  // the very last word
    return plan;
}

// With a short k the split is less accurate than float32. With a thin C, most of each tile would be padding. And
// prepare counts along a line in an int.
static bool suits_tensor_cores(const Plan *plan) {
    Matrices p = plan->p;
    return p.k >= TILE_K && p.k <= GIB && smaller(p.m, p.n) >= 48 && plan->fits;
}

// Fitted as guess_float32_us was. A step takes nearly three times as long without wgmma.
static double guess_split_us(const Plan *plan, size_t sms, bool on_hopper) {
    double preparing = 0.03 * (plan->a.tiles + plan->b.tiles) * plan->steps;
    double a_task = 3.5 + (on_hopper ? 0.96 : 2.7) * blocks_for(plan->steps, plan->slices);
    double adding = plan->slices > 1 ? 2.5e-6 * plan->slices * plan->p.m * plan->p.n : 0;
    return 6 + preparing + blocks_for(count_tasks(*plan), sms) * a_task + adding;
}

// An `early` launch, which only Hopper and later have, lets the GPU set a kernel up while the one before is still
// ending. The kernel must then call cudaGridDependencySynchronize before it touches that one's results.
typedef void (*Kernel)(Plan);

static void launch(Kernel kernel, dim3 grid, dim3 block, size_t shared_bytes, bool early, Plan plan) {
#ifndef CUDA_ON_CPU
    cudaLaunchAttribute overlap = {cudaLaunchAttributeProgrammaticStreamSerialization};
    overlap.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t config = {grid, block, shared_bytes, 0, &overlap, 1};
    if (early) return CHECK(cudaLaunchKernelEx(&config, kernel, plan));
#endif
    kernel<<<grid, block, shared_bytes>>>(plan);
    CHECK(cudaGetLastError());
}

// Mostly there is nothing to do, so the grid is kept small.
template <class S>
static void launch_finish(Plan plan, size_t sms, bool early) {
    launch(finish<S>, smaller(count_tiles(plan.p, S::M, S::N), S::RESIDENT * sms), S::THREADS, 0, early, plan);
}

static void multiply_split(Matrices p, Workspace work, bool on_hopper) {
    Plan plan = make_plan(p, work);
    if (!suits_tensor_cores(&plan)) return multiply_fitted(p, work);

    size_t workers = smaller(blocks_for(plan.steps, plan.slices) * PIECES / BATCH, MOST_WORKERS);
    dim3 bands((plan.a.tiles + plan.b.tiles) * TILE / CORE, plan.slices);
    prepare<<<bands, dim3(CORE, workers)>>>(plan);
    CHECK(cudaGetLastError());

    if (on_hopper) {
        launch(multiply_wgmma, smaller(count_tasks(plan), work.sms), WGMMA_BLOCK, STAGES * sizeof(Stage), true, plan);
    } else {
        launch(multiply_wmma, count_tasks(plan), WMMA_BLOCK, 0, false, plan);
    }

    // The largest tiles that keep the SMs busy.
    void (*launch_last)(Plan, size_t, bool) = launch_finish<Tiny>;
    if (count_tiles(p, Small::M, Small::N) >= work.sms) launch_last = launch_finish<Small>;
    if (count_tiles(p, Medium::M, Medium::N) >= work.sms) launch_last = launch_finish<Medium>;
    if (count_tiles(p, Large::M, Large::N) >= 2 * work.sms) {
        launch_last = is_aligned(p) ? launch_finish<LargeAligned> : launch_finish<Large>;
    }
    launch_last(plan, work.sms, on_hopper);
}

static void multiply_with_wmma(Matrices p, Workspace work) { multiply_split(p, work, false); }
static void multiply_with_wgmma(Matrices p, Workspace work) { multiply_split(p, work, true); }

// The function to call: it takes whichever way should be faster.
static void sgemm(Matrices p, Workspace work) {
    Plan plan = make_plan(p, work);
    Choice choice = choose_shape(p, work);
    bool may_split = work.has[WMMA] && suits_tensor_cores(&plan);
    if (may_split && guess_split_us(&plan, work.sms, work.has[WGMMA]) < choice.us) {
        multiply_split(p, work, work.has[WGMMA]);
    } else {
        choice.shape->launch(p, work, choice.slice_length);
    }
}

static Workspace open_workspace(Size size, size_t sms) {
    Workspace work = {NULL, (size_t)scratch_bytes_for(size), sms};
    CHECK(cudaMalloc(&work.scratch, work.scratch_bytes));
    CHECK(cudaMemcpyFromSymbol(work.has, built_with, sizeof work.has));
    if (work.has[WGMMA]) {  // more than 48 KiB of shared memory must be asked for
        int bytes = STAGES * sizeof(Stage);
        CHECK(cudaFuncSetAttribute(multiply_wgmma, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
    }
    return work;
}

// ======== The harness: it checks each rung, times it, and prints the table ========

typedef struct {
    const char *name;
    void (*multiply)(Matrices p, Workspace work);
} Rung;

static const Rung rungs[] = {
    {"fitted", multiply_fitted},
    {"split-wmma", multiply_with_wmma},
    {"split-wgmma", multiply_with_wgmma},
    {"best", sgemm},
};

// Why this build or GPU cannot run the rung; an empty text if it can.
static Text obstacle(const Rung *rung, Workspace work, const Gpu *gpu) {
    if (rung->multiply == multiply_with_wmma && !work.has[WMMA]) return without_tensor_cores(gpu);
    if (rung->multiply != multiply_with_wgmma || work.has[WGMMA]) return Text{""};
    if (ON_CPU) return Text{"it is written in PTX, which only a real Hopper GPU (H100, H200) runs"};
    if (gpu->architecture != 90) return Text{"needs a Hopper GPU (H100, H200), where make run builds it"};
    return Text{"not in this build; use make, or add -gencode=arch=compute_90a,code=sm_90a (CUDA 12 or later)"};
}

// The reference is the definition, in doubles, where the product of two floats is exact.
__global__ void reference(Exact *exact, Matrices p) {
    size_t element = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (element >= p.m * p.n) return;
    const float *row = p.a + element / p.n * p.k, *column = p.b + element % p.n;
    Exact sum = {0, 0};
    for (size_t i = 0; i < p.k; i++) add_term(&sum, row[i], column[i * p.n]);
    exact[element] = sum;
}

// Copies A and B to the GPU, and fills in the exact answer.
static Matrices upload(Product *product) {
    size_t m = product->size.m, n = product->size.n, k = product->size.k;
    float *a, *b, *c;
    Exact *exact;
    CHECK(cudaMalloc(&a, m * k * sizeof(float)));
    CHECK(cudaMalloc(&b, k * n * sizeof(float)));
    CHECK(cudaMalloc(&c, m * n * sizeof(float)));
    CHECK(cudaMalloc(&exact, m * n * sizeof(Exact)));
    CHECK(cudaMemcpy(a, product->a, m * k * sizeof(float), cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(b, product->b, k * n * sizeof(float), cudaMemcpyHostToDevice));
    Matrices p = {a, b, c, m, n, k};
    reference<<<blocks_for(m * n, 256), 256>>>(exact, p);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(product->exact, exact, m * n * sizeof(Exact), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(exact));
    return p;
}

static void free_on_gpu(Matrices p, Workspace work) {
    CHECK(cudaFree((void *)p.a));
    CHECK(cudaFree((void *)p.b));
    CHECK(cudaFree(p.c));
    CHECK(cudaFree(work.scratch));
}

static Verdict run_and_check(const Rung *rung, Matrices p, Workspace work, Product *product, double *error) {
    CHECK(cudaMemset(p.c, POISON, p.m * p.n * sizeof(float)));
    CHECK(cudaMemset(work.scratch, POISON, work.scratch_bytes));
    rung->multiply(p, work);
    CHECK(cudaMemcpy(product->c, p.c, p.m * p.n * sizeof(float), cudaMemcpyDeviceToHost));
    return check_product(product, p.m, float32_bound(product), error);
}

// The last three are those that the tensor cores cannot be trusted with.
enum { UNIFORM, WIDE, VERY_SPARSE, CANCELLING, HEAVY_TAILED };
static const char *const data_kinds[] = {"uniform", "wide", "very-sparse", "cancelling", "heavy-tailed", NULL};

// One uniform number over another. The divisors are so coarse that about two in a large matrix are zero.
static void make_tails_heavy(float *matrix, size_t count, uint64_t seed) {
    for (size_t i = 0; i < count; i++) matrix[i] /= (float)ldexp(rint(ldexp(random_number(seed, i), 22)), -22);
}

static Product make_product(Size size, int kind) {
    Product product = random_product(size, kind == WIDE ? 20 : 0);
    product.is_random = kind == UNIFORM || kind == WIDE;
    float *a = product.a, *b = product.b;
    if (kind == VERY_SPARSE) {
        for (size_t i = 0; i < size.m * size.k; i++) a[i] *= random_bits(5, i) % 200 == 0;
    } else if (kind == CANCELLING) {  // the terms come in pairs that are all but opposite
        for (size_t i = 0; i < size.m * size.k; i++) a[i] = a[i - i % size.k % 2];
        for (size_t i = 0; i < size.k * size.n; i++) b[i] = i / size.n % 2 ? b[i] / 1000 - b[i - size.n] : b[i];
    } else if (kind == HEAVY_TAILED) {
        make_tails_heavy(a, size.m * size.k, 5);
        make_tails_heavy(b, size.k * size.n, 6);
    }
    return product;
}

static Need need(Size size) {
    Need both = product_need(size);
    both.device += scratch_bytes_for(size);
    return both;
}

static ProductFiles files;
static const Option options[] = {
    {"a", "PATH", &files.a.input.path, "read A: NumPy's .npy, or raw row-major float32 with the shape from --size"},
    {"b", "PATH", &files.b.input.path, "read B likewise"},
    {"out", "PATH", &files.c.path, "write C, from the last rung that ran: as .npy if the name ends so, or else raw"},
    {NULL},
};

int main(int argc, char **argv) {
    Lesson lesson = {"13_sgemm", "C = A B in float32, a case study", NAMES_OF(rungs), "(M x N x K)", need};
    lesson.has_three_sides = true;
    lesson.data_kinds = data_kinds;
    lesson.options = options;
    lesson.gpu_size = 4096;
    lesson.watchdog_size = 1024;
    lesson.cpu_size = 256;
    lesson.checker_size = 72;
    Run run = read_options(&lesson, argc, argv);
    if (!files.a.input.path != !files.b.input.path) fail(EXIT_USAGE, "--a and --b go together. Give both.");
    refuse_together(files.a.input.path && run.options.data_given, "--a", "--data");
    open_product_files(&files, &run);
    start_lesson(&run);

    Product product = run.own_input ? open_product(run.size, files.a.floats, files.b.floats)
                                    : make_product(run.size, run.options.data);
    Matrices p = upload(&product);
    Workspace work = open_workspace(run.size, sms_to_fit(&run));
    for (const Rung *rung = rungs; rung < rungs + COUNT(rungs); rung++) {
        if (!wanted(&run, rung->name)) continue;
        Text why_not = obstacle(rung, work, &run.gpu);
        if (*why_not.text) {
            report_skipped(&run, rung->name, why_not.text);
            continue;
        }
        double error = 0;
        Verdict verdict = run_and_check(rung, p, work, &product, &error);
        Timer timer = start_timer(ON_DEVICE);
        while (verdict.right && timer_running(&timer)) rung->multiply(p, work);
        report(&run, Row{rung->name, ON_DEVICE, verdict, timer.ms, timer.estimate}, product_work(run.size, 0, error));
    }
    Plan plan = make_plan(p, work);
    if (!suits_tensor_cores(&plan))
        puts("\nThis shape does not suit tensor cores, so every rung used the float32 cores.");
    if (run.gpu.peak_gflop_per_s > 0) printf("\nThe float32 cores' limit is %.0f GFLOP/s.\n", run.gpu.peak_gflop_per_s);

    save_answer(&files, &product, &run);
    free_on_gpu(p, work);
    free_product(&product);
    return finish_lesson(&run);
}
