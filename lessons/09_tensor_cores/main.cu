// Lesson 09: a float32 product on tensor cores, which only multiply halves. Split each float into two halves, and three
// fast, coarse products make one accurate one (the method of Ootomo and Yokota, 2022).
// Build: nvcc lessons/09_tensor_cores/main.cu -o tensor_cores      Run: ./tensor_cores --size 2048
//
// Every rung takes three steps: prepare (scale, split, pack), multiply and check, and finish (redo what is in doubt).
#include <cuda_fp16.h>
#include <mma.h>

#include "../../common/plain_product.h"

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
enum { WMMA, WGMMA };
__device__ int built_with[] = {HAS_WMMA, HAS_WGMMA};

// A *line* is a row of A or a column of B: k floats. A *piece* is 8 halves of one line, 16 bytes.
enum { TILE = 128, SLAB = 64, PIECE = 8, PIECES = SLAB / PIECE, WARP = 32, WARPS = 8 };  // 8 warps multiply a tile

// SLAB steps of k for the TILE lines of a tile, laid out just as Hopper's tensor cores want them in shared memory: in
// *bricks* of one piece from each of 8 lines.
enum { HIGH, LOW, BRICK = 8 };
typedef struct {
    uint4 pieces[2 * TILE * PIECES];
} Slab;

__device__ int place(int part, int line, int piece) {
    return ((part * (TILE / BRICK) + line / BRICK) * PIECES + piece) * BRICK + line % BRICK;
}

// What prepare finds out about a line.
typedef struct alignas(16) {
    float unit;         // the power of two by which it was divided
    float mean_square;  // of its entries
    float root_terms;   // a row's times a column's estimates how many terms of their product matter
    float least;        // a row's plus a column's is the least scaled result that outweighs what their halves lost
} Line;

// A or B, prepared.
typedef struct {
    size_t tiles;
    Slab *packed;  // [tile][slab]
    Line *found;   // [share][line]
} Operand;

__device__ Line *found_in(const Operand &operand, size_t share) { return operand.found + share * operand.tiles * TILE; }

// Few tiles and a long k would leave SMs idle, so k is cut into shares: products of their own, which finish adds up.
typedef struct {
    Matrices p;
    Operand a, b;
    size_t slabs, slabs_each, shares;
    float *partial;       // [share][row][column]; C itself if there is one share
    double *reports;      // [tile of C][share][warp]: what multiply makes of its results
    unsigned *any_doubt;  // whether some report is below zero
    float least;          // for a lossy line
    bool fits;            // in the scratch memory
} Plan;

struct Job {
    Matrices p;
    float *scratch;
    size_t scratch_bytes, sms;
};

// The slabs are dealt out evenly: where they do not divide, the first shares get one more.
__device__ size_t first_slab(const Plan &plan, size_t share) {
    return share * plan.slabs_each + smaller(share, plan.slabs - plan.shares * plan.slabs_each);
}

// ---- Step 1: prepare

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

__device__ void pack_piece(Slab *slab, int line, int piece, const float *x) {
    uint4 high, low;
    split_pair(&high.x, &low.x, x[0], x[1]);
    split_pair(&high.y, &low.y, x[2], x[3]);
    split_pair(&high.z, &low.z, x[4], x[5]);
    split_pair(&high.w, &low.w, x[6], x[7]);
    slab->pieces[place(HIGH, line, piece)] = high;
    slab->pieces[place(LOW, line, piece)] = low;
}

// A thread loads a batch of pieces before it looks at any, so that the waits overlap. Past the line's `length` lie
// zeros, so the later steps see only whole tiles and whole slabs. WIDE means that the line is an aligned row.
enum { BATCH = 4 };

template <bool WIDE>
__device__ void load_batch(float *x, const float *line, size_t stride, int length, int first_piece) {
#pragma unroll
    for (int b = 0; b < BATCH; b++, x += PIECE) {
        int k = (first_piece + b * blockDim.y) * PIECE, inside = length - k;
        const float *at = line + k * stride;
        for (int i = 0; WIDE && i < PIECE; i += 4) {
            float4 four = i < inside ? *(const float4 *)&at[i] : make_float4(0, 0, 0, 0);
            x[i] = four.x, x[i + 1] = four.y, x[i + 2] = four.z, x[i + 3] = four.w;
        }
        for (int i = 0; !WIDE && i < PIECE; i++, at += stride) x[i] = i < inside ? *at : 0;
    }
}

// What the threads find out about a line between them. Integers, whose sums come out the same in any order, so that
// every run makes the same decisions. Without their signs, floats sort as their bits do, with infinity and NaN on top.
typedef struct {
    unsigned largest, smallest;         // the bits of a float; the smallest less 1, which sends zeros to the top
    unsigned mean_square, significant;  // an entry is significant if it lies within 2^-24 of the largest
} Tally;

// The threads along y divide one share of a line. They read it twice: to find its largest entry, and then to scale
// that to just under 2^15 (a half ends at 65504), split and pack.
template <bool WIDE>
__device__ void prepare_line(const Plan &plan, const Operand &to, size_t line, const float *floats, size_t stride,
                             bool exists, Tally *tally) {
    size_t share = blockIdx.y, first = first_slab(plan, share), slabs = first_slab(plan, share + 1) - first;
    floats += first * SLAB * stride;
    int length = exists ? (int)smaller(slabs * SLAB, plan.p.k - first * SLAB) : 0;
    int pieces = (int)slabs * PIECES, step = BATCH * blockDim.y, batch = 0;

    float x[BATCH * PIECE];
    unsigned largest = 0, smallest = UINT_MAX;
    for (; batch < pieces; batch += step) {
        load_batch<WIDE>(x, floats, stride, length, batch + threadIdx.y);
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
    Slab *packed = to.packed + line / TILE * plan.slabs + first;
    float squares = 0;
    unsigned significant = 0;
    for (batch -= step; batch >= 0; batch -= step) {
        if (batch + step < pieces) load_batch<WIDE>(x, floats, stride, length, batch + threadIdx.y);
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
    float unit = ldexpf(1, exponent - 14), root_terms = tally->significant / sqrtf((float)length);
    Line found = {unit, tally->mean_square * unit * unit, root_terms, lossy ? plan.least : 0};
    if (!ordinary) found = Line{0, 0, 0, INFINITY};                // passes no check
    if (!tally->largest) found = Line{0, 0, INFINITY, -INFINITY};  // zeros are exact, with any ordinary partner
    found_in(to, share)[line] = found;
}

// A block takes one brick's lines, x picking the line: first the rows of A, then the columns of B.
enum { MOST_WORKERS = 128 };

__global__ void __launch_bounds__(BRICK *MOST_WORKERS) prepare(Plan plan) {
    __shared__ Tally tallies[BRICK];
    Tally *tally = &tallies[threadIdx.x];
    if (threadIdx.y == 0) *tally = Tally{0, UINT_MAX, 0, 0};
    __syncthreads();
    if (blockIdx.x + blockIdx.y + threadIdx.x + threadIdx.y == 0) *plan.any_doubt = 0;
    Matrices p = plan.p;
    size_t row = (size_t)blockIdx.x * BRICK + threadIdx.x, column = row - plan.a.tiles * TILE;
    if (blockIdx.x >= plan.a.tiles * TILE / BRICK) {
        prepare_line<false>(plan, plan.b, column, p.b + column, p.n, column < p.n, tally);
    } else if (p.k % 4 == 0) {
        prepare_line<true>(plan, plan.a, row, p.a + row * p.k, 1, row < p.m, tally);
    } else {
        prepare_line<false>(plan, plan.a, row, p.a + row * p.k, 1, row < p.m, tally);
    }
}

// ---- Step 2: multiply and check
//
// a b = high(a) high(b) + (low(a) high(b) + high(a) low(b)) / 2^11, and a last product too small to matter.
// Tensor cores truncate as they add, where ordinary cores round, and over a long k that bias would pile up. So the
// first product starts from zero every half slab, and is added to the total by ordinary cores. The other two are 2^11
// times smaller, and can be left to accumulate.

// One tile of one share. Tiles are numbered down bands of 12 rows of tiles: blocks that run together then cover a
// near-square area of C, and find most of their slabs in the L2 cache.
typedef struct {
    size_t share, top, left;
    int slabs;
    const Slab *a, *b;
    const Line *rows, *columns;
} Task;

__host__ __device__ size_t count_tasks(const Plan &plan) { return plan.shares * plan.a.tiles * plan.b.tiles; }

__device__ Task find_task(const Plan &plan, unsigned number) {
    const unsigned BAND = 12, down = plan.a.tiles, across = plan.b.tiles;
    unsigned share = number / (down * across), tile = number % (down * across);
    unsigned band = tile / (BAND * across), within = tile % (BAND * across), height = min(BAND, down - band * BAND);
    size_t row = band * BAND + within % height, column = within / height, first = first_slab(plan, share);
    Task task = {share, row * TILE, column * TILE, (int)(first_slab(plan, share + 1) - first)};
    task.a = plan.a.packed + row * plan.slabs + first;
    task.b = plan.b.packed + column * plan.slabs + first;
    task.rows = found_in(plan.a, share) + task.top;
    task.columns = found_in(plan.b, share) + task.left;
    return task;
}

// What one thread has seen of a task's results. The walkthrough derives the limits that they are held to.
enum { FEWEST_TERMS = 32 };
typedef struct {
    bool doubtful;
    double surplus;  // of the results' squares, over those of sums of FEWEST_TERMS typical terms
} Findings;

__device__ bool is_trustworthy(float scaled, Line row, Line column) {
    bool outweighs_losses = fabsf(scaled) >= row.least + column.least;
    bool enough_terms = row.root_terms * column.root_terms >= FEWEST_TERMS;
    return outweighs_losses && enough_terms;
}

// A warp's results leave through a *patch* of shared memory, so that each lane gets one column and each store is a
// whole row. On the way they are checked and unscaled. The padding spreads the rows over the banks.
enum { PATCH_ROWS = 16, PATCH_PITCH = WARP + 8 };
typedef float Patch[PATCH_ROWS][PATCH_PITCH];

__device__ void store_patch(const Plan &plan, const Task &task, const Patch patch, int top, int left, const Line *rows,
                            Line column, Findings *seen) {
    int lane = threadIdx.x % WARP;
    float elements[PATCH_ROWS], mean_squares = 0;
    __syncwarp();
    for (int r = 0; r < PATCH_ROWS; r++) {
        seen->doubtful |= !is_trustworthy(patch[r][lane], rows[r], column);
        elements[r] = patch[r][lane] * (rows[r].unit * column.unit);
        seen->surplus += (double)elements[r] * elements[r];
        mean_squares += rows[r].mean_square;
    }
    seen->surplus -= FEWEST_TERMS * (double)mean_squares * column.mean_square;
    __syncwarp();

    Matrices p = plan.p;
    size_t y = task.top + top, x = task.left + left + lane;
    int inside = y < p.m && x < p.n ? (int)smaller(p.m - y, PATCH_ROWS) : 0;
    float *out = plan.partial + (task.share * p.m + y) * p.n + x;
    for (int r = 0; r < PATCH_ROWS; r++, out += p.n) {
        if (r < inside) *out = elements[r];
    }
}

// Every lane gets the sum.
__device__ double warp_sum(double sum) {
    for (int half = WARP / 2; half > 0; half /= 2) sum += __shfl_xor_sync(0xffffffff, sum, half);
    return sum;
}

// A tile is trusted if its reports add up to zero or more.
__device__ double *reports_on(const Plan &plan, size_t row, size_t column) {
    return plan.reports + (row / TILE * plan.b.tiles + column / TILE) * plan.shares * WARPS;
}

__device__ void write_report(const Plan &plan, const Task &task, Findings seen) {
    double surplus = warp_sum(seen.doubtful ? -INFINITY : seen.surplus);
    if (threadIdx.x % WARP > 0) return;
    reports_on(plan, task.top, task.left)[task.share * WARPS + threadIdx.x / WARP] = surplus;
    if (surplus < 0) atomicOr(plan.any_doubt, 1);
}

// Rungs 1 and 2. With wmma, a warp as a whole multiplies *fragments* of F x F, held in its lanes' registers. Each
// warp takes DOWN x ACROSS fragments. PARTS is 1 for the high parts alone, and 2 for the split product.
enum { WMMA_BLOCK = WARPS * WARP };

#if HAS_WMMA
enum { F = 16, DOWN = 4, ACROSS = 2 };
using namespace nvcuda::wmma;
typedef fragment<matrix_a, F, F, F, __half, row_major> FragmentOfA;
typedef fragment<matrix_b, F, F, F, __half, col_major> FragmentOfB;
typedef fragment<accumulator, F, F, F, float> Sums;

// Half a slab at a time fits in any GPU's shared memory. One piece of padding spreads a fragment over the banks.
enum { STEP = PIECES / 2, DEEP = STEP * PIECE / F, PITCH = (STEP + 1) * PIECE, HELD = STEP * TILE / WMMA_BLOCK };
typedef uint4 HalfSlab[TILE][STEP + 1];

template <int PARTS>
__device__ void fetch_step(uint4 (*held)[HELD], const Slab *slabs, int step) {
    int line = threadIdx.x % TILE, piece = step % 2 * STEP + threadIdx.x / TILE * HELD;
    for (int part = 0; part < PARTS; part++) {
        for (int i = 0; i < HELD; i++) held[part][i] = slabs[step / 2].pieces[place(part, line, piece + i)];
    }
}

template <int PARTS>
__device__ void stash_step(HalfSlab *shared, const uint4 (*held)[HELD]) {
    int line = threadIdx.x % TILE, piece = threadIdx.x / TILE * HELD;
    for (int part = 0; part < PARTS; part++) {
        for (int i = 0; i < HELD; i++) shared[part][line][piece + i] = held[part][i];
    }
}

template <int PARTS, class Fragment>
__device__ void load_fragments(Fragment (*to)[DEEP], const HalfSlab *shared, int line) {
    for (int part = 0; part < PARTS; part++) {
        for (int d = 0; d < DEEP; d++) load_matrix_sync(to[part][d], (const __half *)shared[part][line] + d * F, PITCH);
    }
}

template <int PARTS>
__device__ void multiply_fragments(Sums &total, Sums &small, FragmentOfA (*a)[DEEP], FragmentOfB (*b)[DEEP]) {
    Sums fresh;
    fill_fragment(fresh, 0);
    for (int d = 0; d < DEEP; d++) {
        mma_sync(fresh, a[HIGH][d], b[HIGH][d], fresh);
        if (PARTS == 2) mma_sync(small, a[LOW][d], b[HIGH][d], small);
        if (PARTS == 2) mma_sync(small, a[HIGH][d], b[LOW][d], small);
    }
    for (int e = 0; e < Sums::num_elements; e++) total.x[e] += fresh.x[e];
}
#endif

// The high parts alone need so few registers that two blocks can share an SM.
template <int PARTS>
__global__ void __launch_bounds__(WMMA_BLOCK, PARTS == 1 ? 2 : 1) multiply_wmma(Plan plan) {
#if HAS_WMMA
    __shared__ __align__(32) HalfSlab shared[2 * PARTS];
    HalfSlab *a = shared, *b = shared + PARTS;
    Task task = find_task(plan, blockIdx.x);
    int warp = threadIdx.x / WARP, top = warp / 4 * DOWN * F, left = warp % 4 * ACROSS * F;
    Sums total[DOWN * ACROSS], small[DOWN * ACROSS];
    for (int i = 0; i < DOWN * ACROSS; i++) {
        fill_fragment(total[i], 0);
        fill_fragment(small[i], 0);
    }

    // As in lesson 08, the next step travels to registers while this one is multiplied.
    uint4 held_a[PARTS][HELD], held_b[PARTS][HELD];
    fetch_step<PARTS>(held_a, task.a, 0);
    fetch_step<PARTS>(held_b, task.b, 0);
    for (int next = 1; next <= 2 * task.slabs; next++) {
        stash_step<PARTS>(a, held_a);
        stash_step<PARTS>(b, held_b);
        if (next < 2 * task.slabs) {
            fetch_step<PARTS>(held_a, task.a, next);
            fetch_step<PARTS>(held_b, task.b, next);
        }
        __syncthreads();
        FragmentOfA of_a[2][DEEP];
        FragmentOfB of_b[ACROSS][2][DEEP];
        for (int c = 0; c < ACROSS; c++) load_fragments<PARTS>(of_b[c], b, left + c * F);
#pragma unroll
        for (int i = 0; i < DOWN * ACROSS; i++) {
            if (i % ACROSS == 0) load_fragments<PARTS>(of_a, a, top + i / ACROSS * F);
            multiply_fragments<PARTS>(total[i], small[i], of_a, of_b[i % ACROSS]);
        }
        __syncthreads();
    }

    // The slabs are done with, so the patches can have their memory. A row of fragments fills one.
    Patch *patch = (Patch *)shared + warp;
    Line column = task.columns[left + threadIdx.x % WARP];
    Findings seen = {};
#pragma unroll
    for (int r = 0; r < DOWN; r++, top += F) {
        for (int c = 0; c < ACROSS; c++) {
            int i = r * ACROSS + c;
            for (int e = 0; e < Sums::num_elements; e++) total[i].x[e] += small[i].x[e] / LOW_SCALE;
            store_matrix_sync(**patch + c * F, total[i], PATCH_PITCH, mem_row_major);
        }
        store_patch(plan, task, *patch, top, left, &task.rows[top], column, &seen);
    }
    write_report(plan, task, seen);
#endif
}

// Rung 3. Hopper's tensor cores read shared memory by themselves, and its copy engine fills shared memory by itself,
// both while the threads do something else. C has no words for that, so these small functions hold PTX.
// Three stages of 64 KiB fill an SM's shared memory. Four warps, a *warpgroup*, issue each wgmma together.
enum { STAGES = 3, WARPGROUP = 4 * WARP, WGMMA_BLOCK = 3 * WARPGROUP };
typedef struct {
    Slab a, b;
} Stage;

#if HAS_WGMMA
__device__ unsigned shared_address(const void *pointer) { return (unsigned)__cvta_generic_to_shared(pointer); }

// An mbarrier counts arrivals, and bytes. When all that it expects have come, its phase flips and it starts again.
__device__ void barrier_init(uint64_t *barrier, int arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(barrier)), "r"(arrivals) : "memory");
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");  // let the copy engine see it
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

// Arrives at the barrier, tells it to expect a slab's bytes as well, and starts the copy that will bring them.
__device__ void copy_slab(Slab *to, const Slab *from, uint64_t *barrier) {
    unsigned bytes = sizeof(Slab), signal = shared_address(barrier), target = shared_address(to);
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(signal), "r"(bytes) : "memory");
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
                 :
                 : "r"(target), "l"(from), "r"(bytes), "r"(signal)
                 : "memory");
}

// A descriptor tells wgmma, in units of 16 bytes, where the first brick is (bits 0-13), how far it is to the next
// piece's brick (bits 16-29), and how far to the brick of the next 8 lines (bits 32-45). A piece is 16
// bytes too, so adding place(...) to a descriptor moves it there.
__device__ uint64_t describe(const uint4 *first) {
    return (shared_address(first) / 16 & 0x3fff) | (uint64_t)BRICK << 16 | (uint64_t)(PIECES * BRICK) << 32;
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

// The stages form a ring. `turn` counts slabs: each uses stage turn % STAGES, on lap turn / STAGES.
__device__ void fetch_slabs(const Plan &plan, Stage *stages, uint64_t *filled, uint64_t *emptied) {
    unsigned turn = 0;
    for (unsigned number = blockIdx.x; number < count_tasks(plan); number += gridDim.x) {
        Task task = find_task(plan, number);
        for (int slab = 0; slab < task.slabs; slab++, turn++) {
            unsigned s = turn % STAGES;
            barrier_wait(&emptied[s], turn / STAGES);
            copy_slab(&stages[s].a, &task.a[slab], &filled[s]);
            copy_slab(&stages[s].b, &task.b[slab], &filled[s]);
        }
    }
}

// A warp holds 16 rows. Of every 8 columns, a lane has a pair in row lane / 4, and the pair 8 rows below.
__device__ void store_sums(const Plan &plan, const Task &task, float *total, const float *small) {
    __shared__ __align__(8) Patch patches[WARPS];
    int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP, top = warp * PATCH_ROWS;
    for (int i = 0; i < SUMS; i++) total[i] += small[i] / LOW_SCALE;
    Line rows[PATCH_ROWS], columns[TILE / WARP];  // all loaded at once, so that there is only one wait
    for (int r = 0; r < PATCH_ROWS; r++) rows[r] = task.rows[top + r];
    for (int c = 0; c < TILE / WARP; c++) columns[c] = task.columns[c * WARP + lane];
    Findings seen = {};
#pragma unroll
    for (int c = 0; c < TILE / WARP; c++) {
        for (int i = 0; i < PATCH_ROWS; i++) {
            patches[warp][lane / 4 + i / 2 % 2 * 8][i / 4 * 8 + lane % 4 * 2 + i % 2] = total[c * PATCH_ROWS + i];
        }
        store_patch(plan, task, patches[warp], top, c * WARP, rows, columns[c], &seen);
    }
    write_report(plan, task, seen);
}

__device__ void multiply_slabs(const Plan &plan, const Stage *stages, uint64_t *filled, uint64_t *emptied) {
    // The shuffle only shows the compiler that all lanes agree, so that it keeps the descriptors once for the warp.
    int top = __shfl_sync(0xffffffff, threadIdx.x / WARPGROUP * 64, 0), lane = threadIdx.x % WARP;
    unsigned turn = 0;
    for (unsigned number = blockIdx.x; number < count_tasks(plan); number += gridDim.x) {
        Task task = find_task(plan, number);
        float total[SUMS] = {}, fresh[SUMS] = {}, small[SUMS] = {};
        for (int slab = 0; slab < task.slabs; slab++, turn++) {
            const Stage *stage = &stages[turn % STAGES];
            uint64_t a = describe(&stage->a.pieces[place(HIGH, top, 0)]), b = describe(stage->b.pieces);
            barrier_wait(&filled[turn % STAGES], turn / STAGES + 1);
#pragma unroll
            for (int first = 0; first < PIECES; first += PIECES / 2) {  // half a slab, as in rung 2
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
        barrier_init(&filled[threadIdx.x], 2);       // by a slab of A and a slab of B
        barrier_init(&emptied[threadIdx.x], WARPS);  // by each multiplying warp
    }
    __syncthreads();
    cudaGridDependencySynchronize();  // see launch
    if (threadIdx.x < 2 * WARPGROUP) {
        take_232_registers();
        multiply_slabs(plan, stages, filled, emptied);
    } else {
        keep_40_registers();
        if (threadIdx.x == 2 * WARPGROUP) fetch_slabs(plan, stages, filled, emptied);
    }
#endif
}

// ---- Step 3: finish

// A block of 16 x 16 threads adds up one *part* of a tile, EACH x EACH elements a thread.
enum { FINISH_BLOCK = 16 * 16 };

template <int EACH>
__device__ void add_shares(const Plan &plan, Corner corner) {
    Matrices p = plan.p;
    size_t top = corner.row + threadIdx.x / 16, left = corner.column + threadIdx.x % 16;
    float sums[EACH * EACH] = {};
#pragma unroll(EACH == 1 ? 16 : 2)
    for (size_t share = 0; share < plan.shares; share++) {
        const float *partial = plan.partial + (share * p.m + top) * p.n + left;
#pragma unroll
        for (int i = 0; i < EACH * EACH; i++) {
            int r = i / EACH * 16, c = i % EACH * 16;
            sums[i] += top + r < p.m && left + c < p.n ? partial[r * p.n + c] : 0;
        }
    }
#pragma unroll
    for (int i = 0; i < EACH * EACH; i++) {
        size_t row = top + i / EACH * 16, column = left + i % EACH * 16;
        if (row < p.m && column < p.n) p.c[row * p.n + column] = sums[i];
    }
}

// If a tile is in doubt, its parts are computed again with ordinary float32 arithmetic.
template <int EACH>
__global__ void __launch_bounds__(FINISH_BLOCK, 2) finish(Plan plan) {
#if HAS_WGMMA
    cudaGridDependencySynchronize();  // see launch
#endif
    if (plan.shares == 1 && !*plan.any_doubt) return;  // a single share is in place already
    enum { SIDE = 16 * EACH };
    for (unsigned part = blockIdx.x; part < count_tiles(plan.p, SIDE, SIDE); part += gridDim.x) {
        Corner corner = corner_of_tile(plan.p, SIDE, SIDE, part);
        const double *reports = reports_on(plan, corner.row, corner.column);
        double surplus = 0;
        for (size_t i = threadIdx.x % WARP; i < plan.shares * WARPS; i += WARP) surplus += reports[i];
        if (plan.shares > 1) add_shares<EACH>(plan, corner);
        if (warp_sum(surplus) < 0) plain_tile<SIDE, SIDE, EACH, EACH>(plan.p, plan.p.c, corner, 0, plan.p.k);
    }
}

// ---- The host's side

// Packing makes a copy of the inputs, padded to whole tiles. The shares' results may have what is left.
static double scratch_limit(Size size) { return 2.0 * sizeof(float) * ((double)size.m + size.n) * size.k + MIB; }

static Plan make_plan(Job job) {
    Matrices p = job.p;
    Plan plan = {p, {blocks_for(p.m, TILE)}, {blocks_for(p.n, TILE)}, blocks_for(p.k, SLAB)};
    size_t input_tiles = plan.a.tiles + plan.b.tiles, tiles = plan.a.tiles * plan.b.tiles;
    size_t once = input_tiles * plan.slabs * sizeof(Slab) + sizeof *plan.any_doubt;
    size_t per_share = input_tiles * TILE * sizeof(Line) + tiles * WARPS * sizeof *plan.reports;
    plan.fits = once + per_share <= job.scratch_bytes;
    if (!plan.fits) return plan;

    size_t affordable = (job.scratch_bytes - once) / (per_share + p.m * p.n * sizeof(float));
    size_t to_fill_sms = job.sms / tiles;
    size_t most_shares = larger(1, smaller(smaller(affordable, to_fill_sms), plan.slabs / 2));
    plan.shares = blocks_for(plan.slabs, blocks_for(plan.slabs, most_shares));  // fewer, if that is no slower
    plan.slabs_each = plan.slabs / plan.shares;

    // The arrays follow one another in the scratch memory.
    plan.a.packed = (Slab *)job.scratch;
    plan.b.packed = plan.a.packed + plan.a.tiles * plan.slabs;
    plan.a.found = (Line *)(plan.b.packed + plan.b.tiles * plan.slabs);
    plan.b.found = plan.a.found + plan.shares * plan.a.tiles * TILE;
    plan.reports = (double *)(plan.b.found + plan.shares * plan.b.tiles * TILE);
    plan.partial = plan.shares > 1 ? (float *)(plan.reports + tiles * plan.shares * WARPS) : p.c;
    plan.any_doubt = (unsigned *)job.scratch + job.scratch_bytes / sizeof(unsigned) - 1;  // the very last word
    return plan;
}

// With a short k the split is less accurate than float32. With a thin C, most of each tile is padding and the long
// input is packed only to be read once. And prepare counts along a line in an int.
static bool suits_tensor_cores(const Plan *plan) {
    Matrices p = plan->p;
    size_t narrow = smaller(p.m, p.n);
    bool thin = narrow < 48 || (narrow <= TILE / 2 && larger(p.m, p.n) > TILE);
    return p.k >= SLAB && p.k <= GIB && !thin && plan->fits;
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

static void multiply(Job job, Kernel kernel, float least) {
    Matrices p = job.p;
    Plan plan = make_plan(job);
    if (!suits_tensor_cores(&plan)) return plain_product(p, job.scratch, job.scratch_bytes, job.sms);
    plan.least = least;

    size_t workers = smaller(blocks_for(plan.slabs, plan.shares) * PIECES / BATCH, MOST_WORKERS);
    dim3 groups((plan.a.tiles + plan.b.tiles) * TILE / BRICK, plan.shares);
    prepare<<<groups, dim3(BRICK, workers)>>>(plan);
    CHECK(cudaGetLastError());

    bool hopper = kernel == multiply_wgmma;
    if (hopper) {
        launch(kernel, smaller(count_tasks(plan), job.sms), WGMMA_BLOCK, STAGES * sizeof(Stage), true, plan);
    } else {
        launch(kernel, count_tasks(plan), WMMA_BLOCK, 0, false, plan);
    }

    // The largest parts that still give every SM one. Mostly there is nothing to do, so the grid is kept small.
    int side = count_tiles(p, 64, 64) >= job.sms ? 64 : count_tiles(p, 32, 32) >= job.sms ? 32 : 16;
    Kernel last = side == 64 ? finish<4> : side == 32 ? finish<2> : finish<1>;
    launch(last, smaller(count_tiles(p, side, side), 8 * job.sms), FINISH_BLOCK, 0, hopper, plan);
}

// The last argument is the least scaled result that outweighs what one lossy line can lose: see the walkthrough.
static void multiply_in_halves(Job job) { multiply(job, multiply_wmma<1>, 2.0f * job.p.k); }
static void multiply_split(Job job) { multiply(job, multiply_wmma<2>, 32); }
static void multiply_on_hopper(Job job) { multiply(job, multiply_wgmma, 32); }

static const Rung rungs[] = {
    {"half", multiply_in_halves, ON_DEVICE, WMMA},
    {"split-wmma", multiply_split, ON_DEVICE, WMMA},
    {"split-wgmma", multiply_on_hopper, ON_DEVICE, WGMMA},
};

// Why this build or GPU cannot run the rung; an empty text if it can.
static Text obstacle(const Rung *rung, const Gpu *gpu) {
    int built[COUNT(built_with)];
    CHECK(cudaMemcpyFromSymbol(built, built_with, sizeof built));
    if (built[rung->setting]) return Text{""};
    if (rung->setting == WMMA && gpu->architecture < 70) return Text{"no tensor cores here; try make run BACKEND=cpu"};
    if (rung->setting == WMMA) return format_text("not in this build; use make, or add -arch=sm_%d", gpu->architecture);
    if (ON_CPU) return Text{"it is written in PTX, which only a real Hopper GPU (H100, H200) runs"};
    if (gpu->architecture != 90) return Text{"needs a Hopper GPU (H100, H200), where make run builds it"};
    return Text{"not in this build; use make, or add -gencode=arch=compute_90a,code=sm_90a (CUDA 12 or later)"};
}

static Job open_job(Size size, const Gpu *gpu) {
    if (!*obstacle(&rungs[2], gpu).text) {  // more than 48 KiB of shared memory must be asked for
        int bytes = STAGES * sizeof(Stage);
        CHECK(cudaFuncSetAttribute(multiply_wgmma, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
    }
    size_t scratch_bytes = (size_t)scratch_limit(size);
    return Job{{}, (float *)device_bytes(scratch_bytes), scratch_bytes, (size_t)gpu->sms};
}

static void measure(Run *run, const Rung *rung, Job job, Product *product) {
    bool halves = rung->run == multiply_in_halves;
    Bound bound = float32_bound(product);
    if (halves) bound.relative += 1.0 / 512;  // 2^-11 for rounding a, 2^-11 for b, and 2^-10 for lossy lines
    poison_product(product);
    CHECK(cudaMemset(job.scratch, POISON, job.scratch_bytes));
    rung->run(job);
    fetch_product(product);
    double error = 0;
    Verdict verdict = check_product(product, job.p.m, bound, &error);

    Timer timer = start_timer(rung->place);
    while (verdict.right && timer_running(&timer)) rung->run(job);
    Work work = product_work(run->size, 0, error);  // no CUDA call reports the tensor cores' limit
    work.estimate = timer.estimate;
    if (halves) work.note = format_text("error %.1e: NOT float32-accurate", error);
    report(run, rung, verdict, timer.ms, work);
}

static Need need(Size size) {
    Need both = product_need(size);
    both.device += scratch_limit(size);
    return both;
}

int main(int argc, char **argv) {
    Lesson lesson = {
        "09_tensor_cores", "C = A B on tensor cores", rungs, COUNT(rungs), "(M x N x K)", need, matrix_data_kinds,
        MATRIX_FILES};
    set_default_sizes(&lesson, 4096, 2048, 256, 64);
    Run run = start_lesson(&lesson, argc, argv);
    Product product = open_product(run.size, &run.options);
    Job job = open_job(run.size, &run.gpu);
    job.p = product.device;

    for (const Rung *rung = rungs; rung < rungs + COUNT(rungs); rung++) {
        if (!wanted(&run, rung)) continue;
        Text why_not = obstacle(rung, &run.gpu);
        if (*why_not.text) {
            report_skipped(&run, rung, why_not.text);
        } else {
            measure(&run, rung, job, &product);
        }
    }
    Plan plan = make_plan(job);
    if (!suits_tensor_cores(&plan)) {
        puts("\nThis shape does not suit tensor cores, so ordinary float32 cores did the work.");
    }
    if (run.gpu.peak_gflop_per_s > 0) {
        printf("\nThe ordinary float32 cores' limit is %.0f GFLOP/s.\n", run.gpu.peak_gflop_per_s);
    }

    save_product(&product, &run);
    free_product(&product);
    CHECK(cudaFree(job.scratch));
    return finish_lesson(&run);
}
