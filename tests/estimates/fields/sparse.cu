// Sparse matrices and graphs: rows of uneven length, and loads that depend on other loads.
#include "../cases.h"

// In compressed rows: row r's entries are those from starts[r] up to starts[r + 1].
struct Pattern {
    std::vector<int> starts = {0}, rows, columns;

    template <class Length, class Column>
    Pattern(int n, Length length, Column column) {
        for (int row = 0; row < n; row++) {
            for (int left = length(); left > 0; left--) {
                rows.push_back(row);
                columns.push_back(column(row));
            }
            starts.push_back((int)columns.size());
        }
    }
};

// A sparse matrix times a vector

constexpr int ROWS = 200000, LONGEST_ROW = 48;

// Rows have 8 to 48 entries, within 2000 of the diagonal.
static Pattern banded() {
    return Pattern(
        ROWS, [] { return 8 + (int)random_below(LONGEST_ROW - 7); },
        [](int row) { return (row + ROWS - 2000 + (int)random_below(4001)) % ROWS; });
}

__global__ void spmv_threads(float *y, const int *starts, const int *columns, const float *values, const float *x,
                             int n) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n) return;
    float sum = 0;
    for (int i = starts[row]; i < starts[row + 1]; i++) sum += values[i] * x[columns[i]];
    y[row] = sum;
}

__global__ void spmv_warps(float *y, const int *starts, const int *columns, const float *values, const float *x,
                           int n) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    if (row >= n) return;
    float sum = 0;
    for (int i = starts[row] + lane; i < starts[row + 1]; i += 32) sum += values[i] * x[columns[i]];
    for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(0xffffffff, sum, distance);
    if (lane == 0) y[row] = sum;
}

// The ELL format: every row's first entry, then every row's second, and so on. A column of -1 pads short rows.
__global__ void spmv_ell(float *__restrict__ y, const int *__restrict__ columns, const float *__restrict__ values,
                         const float *__restrict__ x, int n, int width) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n) return;
    float sum = 0;
    for (int k = 0; k < width; k++) {
        int column = columns[k * n + row];
        if (column >= 0) sum += values[k * n + row] * x[column];
    }
    y[row] = sum;
}

__global__ void spmv_entries(float *y, const int *rows, const int *columns, const float *values, const float *x,
                             int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) atomicAdd(&y[rows[i]], values[i] * x[columns[i]]);
}

CASE("spmv/threads") {
    Pattern matrix = banded();
    int *starts = upload(matrix.starts), *columns = upload(matrix.columns);
    float *values = uniform(matrix.columns.size()), *x = uniform(ROWS), *y = zeros(ROWS);
    measure([&] { spmv_threads<<<blocks_for(ROWS, 256), 256>>>(y, starts, columns, values, x, ROWS); });
}
CASE("spmv/warps") {
    Pattern matrix = banded();
    int *starts = upload(matrix.starts), *columns = upload(matrix.columns);
    float *values = uniform(matrix.columns.size()), *x = uniform(ROWS), *y = zeros(ROWS);
    measure([&] { spmv_warps<<<blocks_for(ROWS, 4), 128>>>(y, starts, columns, values, x, ROWS); });
}
CASE("spmv/ell") {
    Pattern matrix = banded();
    int *columns = array_of<int>(ROWS * LONGEST_ROW, [&](size_t i) {
        int row = i % ROWS, entry = matrix.starts[row] + i / ROWS;
        return entry < matrix.starts[row + 1] ? matrix.columns[entry] : -1;
    });
    float *values = uniform(ROWS * LONGEST_ROW), *x = uniform(ROWS), *y = zeros(ROWS);
    measure([&] { spmv_ell<<<blocks_for(ROWS, 256), 256>>>(y, columns, values, x, ROWS, LONGEST_ROW); });
}
CASE("spmv/entries") {
    Pattern matrix = banded();
    int count = (int)matrix.columns.size(), *rows = upload(matrix.rows), *columns = upload(matrix.columns);
    float *values = uniform(count), *x = uniform(ROWS), *y = zeros(ROWS);
    measure([&] { spmv_entries<<<blocks_for(count, 256), 256>>>(y, rows, columns, values, x, count); });
}

// One level of a breadth-first search: mark the unvisited neighbours of the frontier

constexpr int VERTICES = 500000, UNVISITED = -1, FRONTIER = 3;

// Most vertices have a few edges, and some have up to 2000.
static Pattern network() {
    return Pattern(
        VERTICES, [] { return (int)(2 / random_between(0.001, 1)); }, [](int) { return (int)random_below(VERTICES); });
}

// A tenth of the vertices are on the frontier, and three tenths behind it.
static int *levels_so_far() {
    return array_of<int>(VERTICES, [](size_t) {
        int level = (int)random_between(0, 10);
        return level <= FRONTIER ? level : UNVISITED;
    });
}

__global__ void expand_vertices(int *reached, const int *levels, const int *starts, const int *targets, int n) {
    int vertex = blockIdx.x * blockDim.x + threadIdx.x;
    if (vertex >= n || levels[vertex] != FRONTIER) return;
    for (int edge = starts[vertex]; edge < starts[vertex + 1]; edge++) {
        int target = targets[edge];
        if (levels[target] == UNVISITED) atomicOr(&reached[target], 1);
    }
}

__global__ void expand_edges(int *reached, const int *levels, const int *sources, const int *targets, int edges) {
    int edge = blockIdx.x * blockDim.x + threadIdx.x;
    if (edge >= edges || levels[sources[edge]] != FRONTIER) return;
    int target = targets[edge];
    if (levels[target] == UNVISITED) atomicOr(&reached[target], 1);
}

CASE("bfs/vertices") {
    Pattern graph = network();
    int *starts = upload(graph.starts), *targets = upload(graph.columns);
    int *levels = levels_so_far(), *reached = zeros<int>(VERTICES);
    measure([&] { expand_vertices<<<blocks_for(VERTICES, 256), 256>>>(reached, levels, starts, targets, VERTICES); });
}
CASE("bfs/edges") {
    Pattern graph = network();
    int edges = (int)graph.columns.size(), *sources = upload(graph.rows), *targets = upload(graph.columns);
    int *levels = levels_so_far(), *reached = zeros<int>(VERTICES);
    measure([&] { expand_edges<<<blocks_for(edges, 256), 256>>>(reached, levels, sources, targets, edges); });
}
