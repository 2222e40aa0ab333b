// A case's arrays: fills them, puts them where the answer finds them, and compares what it leaves there.
#include <cuda_fp16.h>

#include "../random.h"
#include "../verify.h"
#include "cases.h"

enum { MOST_ARRAYS = 8, PIECE_BYTES = 1 << 20, HOST_MARGIN = 4096 };

typedef enum { INPUT, OUTPUT, IN_OUT } Role;

// Large arrays are read back a piece at a time.
typedef struct {
    Array array;  // first, so that a pointer to one is a pointer to the other
    Role role;
    char *given, *piece;
    size_t expected, written;  // elements so far. The second is counted in a sample
} Record;

Totals case_totals;
static Record records[MOST_ARRAYS];
static int record_count;

static size_t size_of(Type type) { return type == BYTE ? 1 : type == HALF ? 2 : 4; }
static size_t bytes_of(const Array *array) { return array->rows * array->columns * size_of(array->type); }
static size_t smaller(size_t x, size_t y) { return x < y ? x : y; }

static double get(Type type, const void *elements, size_t i) {
    if (type == FLOAT) return ((const float *)elements)[i];
    if (type == HALF) return __half2float(((const __half *)elements)[i]);
    if (type == INT) return ((const int *)elements)[i];
    return ((const uint8_t *)elements)[i];
}

double given(const Array *array, size_t i) { return get(array->type, ((const Record *)array)->given, i); }

void give(Array *array, size_t i, double value) {
    void *elements = ((Record *)array)->given;
    if (array->type == FLOAT) ((float *)elements)[i] = (float)value;
    if (array->type == HALF) ((__half *)elements)[i] = __float2half((float)value);
    if (array->type == INT) ((int *)elements)[i] = (int)value;
    if (array->type == BYTE) ((uint8_t *)elements)[i] = (uint8_t)value;
}

// Making them

static char *zeroed_bytes(size_t bytes) {
    char *memory = (char *)calloc(bytes + 1, 1);
    if (!memory) run_out_of_memory();
    return memory;
}

static void fill_randomly(Record *record) {
    static uint64_t seed;
    Array *array = &record->array;
    seed++;
    if (array->type == BYTE) return fill_random_bytes(record->given, array->count, seed);
    if (array->type == FLOAT) return fill_random_floats((float *)record->given, array->count, seed);
    double scale = array->type == INT ? 1000 : 1;
    for (size_t i = 0; i < array->count; i++) give(array, i, scale * random_number(seed, i));
}

static Array *add_array(const char *name, Type type, size_t rows, size_t columns, Role role) {
    if (record_count == MOST_ARRAYS) fail(EXIT_USAGE, "A case has at most %d arrays.", MOST_ARRAYS);
    Record *record = &records[record_count++];
    Array array = {name, type, rows, columns, rehearsing ? 0 : rows * columns, false, {NULL}};
    *record = Record{array, role, zeroed_bytes(role == OUTPUT ? 0 : bytes_of(&array)), zeroed_bytes(PIECE_BYTES), 0, 0};
    if (role != OUTPUT) fill_randomly(record);
    return &record->array;
}

Array *input(const char *name, Type type, size_t rows, size_t columns) {
    return add_array(name, type, rows, columns, INPUT);
}

Array *output(const char *name, Type type, size_t rows, size_t columns) {
    return add_array(name, type, rows, columns, OUTPUT);
}

Array *in_out(const char *name, Type type, size_t rows, size_t columns) {
    return add_array(name, type, rows, columns, IN_OUT);
}

// The checker guards the ends of device memory only, so a host array gets a poisoned margin.
static void place_on_host(Record *record, size_t bytes_to_fill) {
    Array *array = &record->array;
    array->memory = zeroed_bytes(bytes_of(array) + HOST_MARGIN);
    memset(array->bytes + bytes_of(array), POISON, HOST_MARGIN);
    if (record->role == OUTPUT) {
        memset(array->memory, POISON, bytes_to_fill);
    } else {
        memcpy(array->memory, record->given, bytes_to_fill);
    }
    // The speed of a copy to pageable memory depends on the host, and has no estimate.
    if (graded_stage == ESTIMATE) CHECK(cudaHostRegister(array->memory, bytes_of(array), cudaHostRegisterDefault));
}

static void place_on_device(Record *record, size_t bytes_to_fill) {
    Array *array = &record->array;
    if (cudaMalloc(&array->memory, bytes_of(array)) != cudaSuccess) run_out_of_memory();
    if (array->memory) name_memory(array->memory, array->name);
    if (record->role == OUTPUT) {
        CHECK(cudaMemset(array->memory, POISON, bytes_to_fill));
    } else {
        CHECK(cudaMemcpy(array->memory, record->given, bytes_to_fill, cudaMemcpyHostToDevice));
    }
}

void place_arrays(void) {
    case_totals = Totals{0, 0, 0, 0, record_count > 0};
    for (Record *record = records; record < records + record_count; record++) {
        const Array *array = &record->array;
        size_t bytes = array->count * size_of(array->type);
        (array->on_host ? place_on_host : place_on_device)(record, bytes);
        case_totals.elements += array->count;
        if (array->count > case_totals.most_elements) case_totals.most_elements = array->count;
        if (record->role != OUTPUT) case_totals.bytes_given += bytes;
        if (record->role != INPUT) case_totals.bytes_expected += bytes;
        if (array->on_host) case_totals.all_on_device = false;
    }
}

// Judging them

static bool is_poison(const void *memory, size_t bytes) {
    for (size_t i = 0; i < bytes; i++) {
        if (((const uint8_t *)memory)[i] != POISON) return false;
    }
    return true;
}

static const char *element_name(const Array *array, size_t i) {
    static char name[128];
    if (array->rows == 1) {
        snprintf(name, sizeof name, "%s[%zu]", array->name, i);
    } else {
        snprintf(name, sizeof name, "%s[%zu] (row %zu, column %zu)", array->name, i, i / array->columns,
                 i % array->columns);
    }
    return name;
}

// Returns how many bytes the piece has.
static size_t fetch_piece(Record *record, size_t offset) {
    const Array *array = &record->array;
    size_t bytes = smaller(PIECE_BYTES, bytes_of(array) - offset);
    cudaError_t error = cudaMemcpy(record->piece, array->bytes + offset, bytes, cudaMemcpyDefault);
    if (error != cudaSuccess) wrong("%s cannot be read back: %s. Was it freed?", array->name, cudaGetErrorName(error));
    return bytes;
}

static void check_unchanged(Record *record) {
    const Array *array = &record->array;
    size_t size = size_of(array->type);
    for (size_t offset = 0; offset < array->count * size; offset += PIECE_BYTES) {
        size_t bytes = fetch_piece(record, offset), same = 0;
        if (memcmp(record->piece, record->given + offset, bytes) == 0) continue;
        while (record->piece[same] == record->given[offset + same]) same++;
        size_t i = (offset + same) / size;
        wrong("%s is an input, but it changed from %.10g to %.10g.", element_name(array, i), given(array, i),
              get(array->type, record->piece, same / size));
    }
}

void check_inputs(void) {
    for (Record *record = records; record < records + record_count; record++) {
        const Array *array = &record->array;
        if (record->role == INPUT) check_unchanged(record);
        if (array->on_host && !is_poison(array->bytes + bytes_of(array), HOST_MARGIN)) {
            wrong("something wrote past the end of %s, which has %zu bytes.", array->name, bytes_of(array));
        }
    }
}

__attribute__((noreturn)) static void report_element(const Record *record, const char *element, double want,
                                                     double tolerance) {
    const Array *array = &record->array;
    size_t i = record->expected;
    double got = get(array->type, element, 0);
    bool untouched = record->role == OUTPUT ? is_poison(element, size_of(array->type)) : got == given(array, i);
    char title[sizeof run_report.complaint.title], margin[32] = "";
    if (tolerance > 0) snprintf(margin, sizeof margin, " within %.2g", tolerance);
    snprintf(title, sizeof title, "%s is %.10g, want %.10g%s.%s", element_name(array, i), isnan(got) ? NAN : got, want,
             margin, untouched ? " Was it ever written?" : "");
    fail_with(*case_watch.launches ? message_at(0, title, "It launched %s.", case_watch.launches)
                                   : message_at(0, title, "%s", ""));
}

void expect_next(Array *array, double want, double tolerance) {
    if (rehearsing) return;
    Record *record = (Record *)array;
    size_t offset = record->expected * size_of(array->type);
    if (offset % PIECE_BYTES == 0) fetch_piece(record, offset);
    const char *element = record->piece + offset % PIECE_BYTES;
    if (sampling) {
        record->written += !is_poison(element, size_of(array->type));
    } else if (!is_close(get(array->type, element, 0), want, tolerance)) {
        report_element(record, element, want, tolerance);
    }
    record->expected++;
}

// Blocks may share the work a little unevenly, so only a clear shortfall counts.
static void judge_sample(const Record *record) {
    size_t reach = record->written * case_watch.most_blocks / SAMPLED_BLOCKS;
    if (record->role != OUTPUT || reach == 0 || reach >= record->array.count / 5 * 4) return;
    fail_with(message_at(0, "the grid is too small",
                         "It launched %s, and the first %zu of those %zu blocks write %zu elements of %s.\n"
                         "At that rate the grid writes %zu, out of %zu.",
                         case_watch.launches, SAMPLED_BLOCKS, case_watch.most_blocks, record->written,
                         record->array.name, reach, record->array.count));
}

void release_arrays(void) {
    for (; record_count > 0; record_count--) {
        Record *record = &records[record_count - 1];
        const Array *array = &record->array;
        if (record->role != INPUT && record->expected != array->count) {
            wrong("the grader itself is at fault: it compares %zu elements of %s.", record->expected, array->name);
        }
        if (sampling) judge_sample(record);
        if (array->on_host) {
            free(array->memory);
        } else {
            CHECK(cudaFree(array->memory));
        }
        free(record->given);
        free(record->piece);
    }
}
