// Matrices in files: NumPy's .npy, or raw float32, row by row. A file that is neither exits 2.
#pragma once
#include <math.h>
#include <strings.h>

#include "files.h"
#include "memory.h"
#include "npy.h"
#include "output.h"

typedef struct {
    Input input;
    size_t rows, columns;  // these three after read_matrix
    float *floats;
} MatrixFile;

// How a matrix lies in a file.
typedef struct {
    size_t rows, columns;
    size_t width;  // of a number: 4 or 8 bytes
    bool big_endian, by_columns;
} Layout;

// Reads a file through a buffer, whose first filling shows what kind of file it is. A pipe cannot be read twice.
typedef struct {
    Input *input;
    uint8_t buffer[1 << 16];
    size_t filled, taken;
    double left;  // bytes not yet taken, if the file is seekable
} Reader;

static inline size_t take_bytes(Reader *reader, void *to, size_t count) {
    size_t done = 0;
    while (done < count) {
        if (reader->taken == reader->filled) {
            reader->filled = read_piece(reader->input, reader->buffer, sizeof reader->buffer);
            reader->taken = 0;
            if (reader->filled == 0) break;
        }
        size_t waiting = reader->filled - reader->taken, part = count - done < waiting ? count - done : waiting;
        memcpy((uint8_t *)to + done, reader->buffer + reader->taken, part);
        reader->taken += part;
        done += part;
    }
    reader->left -= done;
    return done;
}

static inline bool starts_with(const Reader *reader, const char *bytes) {
    return reader->filled >= strlen(bytes) && memcmp(reader->buffer, bytes, strlen(bytes)) == 0;
}

static inline bool has_suffix(const char *path, const char *suffix) {
    return strlen(path) >= strlen(suffix) && strcasecmp(path + strlen(path) - strlen(suffix), suffix) == 0;
}

// Text has no control characters, but some floats have none either: 0.7 is "333?" and 0.54 is "q=\n?". So it takes one
// more sign: a byte order mark, a float made of nothing but numerals and separators, or ASCII with spaces or digits.
static inline bool looks_like_text(const Reader *reader) {
    const uint8_t *bytes = reader->buffer;
    bool utf16 = starts_with(reader, "\xff\xfe") || starts_with(reader, "\xfe\xff");
    bool table = false, ascii = true, varied = false, words = false;
    for (size_t i = 0, numerals = 0; i < reader->filled; i++) {
        if (bytes[i] < ' ' && !isspace(bytes[i]) && !(utf16 && bytes[i] == 0)) return false;
        bool ends_tiny_float = i % 4 == 3 && bytes[i] <= ';';  // digits and separators there make it less than 0.008
        numerals = isspace(bytes[i]) || strchr("0123456789+-.,;e\"", bytes[i]) ? numerals + 1 : 0;
        table |= ends_tiny_float && numerals >= 4;
        ascii &= bytes[i] <= '~';
        varied |= bytes[i] != bytes[i % 4];
        words |= ends_tiny_float || bytes[i] == ' ';
    }
    return utf16 || starts_with(reader, "\xef\xbb\xbf") || table || (ascii && varied && words);
}

static inline Layout raw_layout(const Reader *reader, size_t rows, size_t columns) {
    const char *path = reader->input->path;
    if (looks_like_text(reader)) {
        fail(EXIT_USAGE,
             "'%s' is text, such as CSV, and not binary floats. NumPy converts it:\n"
             "    np.save('a.npy', np.loadtxt('a.csv', delimiter=',', ndmin=2))",
             path);
    }
    if (starts_with(reader, "PK\3\4")) {
        fail(EXIT_USAGE, "'%s' is a zip archive, such as .npz or .xlsx. Save each matrix with np.save.", path);
    }
    if (has_suffix(path, ".npy")) fail(EXIT_USAGE, "'%s' does not start as a .npy file does. Save it again.", path);
    if (!rows) fail(EXIT_USAGE, "'%s' is not .npy, and raw floats do not hold their shape. Add --size MxNxK.", path);
    return Layout{rows, columns, sizeof(float), false, false};
}

static inline uint64_t integer_in(const uint8_t *bytes, size_t width, bool big_endian) {
    uint64_t integer = 0;
    for (size_t i = 0; i < width; i++) integer = integer << 8 | bytes[big_endian ? i : width - 1 - i];
    return integer;
}

static inline void take_header_bytes(Reader *reader, void *to, size_t count) {
    if (take_bytes(reader, to, count) == count) return;
    fail(EXIT_USAGE, "'%s' is cut short: it ends inside its .npy header. Save it again.", reader->input->path);
}

static inline NpyHeader read_npy_header(Reader *reader) {
    const char *path = reader->input->path;
    uint8_t start[NPY_SIGNATURE_BYTES + 2], length_bytes[4] = {};
    take_header_bytes(reader, start, sizeof start);
    int major = start[NPY_SIGNATURE_BYTES], minor = start[NPY_SIGNATURE_BYTES + 1];
    if (major < 1 || major > 3 || minor != 0) {
        fail(EXIT_USAGE, "'%s' is .npy version %d.%d. Only 1.0, 2.0 and 3.0 are known here.", path, major, minor);
    }
    take_header_bytes(reader, length_bytes, major == 1 ? 2 : 4);
    size_t length = integer_in(length_bytes, sizeof length_bytes, false);

    NpyHeader header = {};
    bool sound = length <= NPY_LONGEST_HEADER;
    if (sound) {
        char *text = (char *)host_bytes(length + 1);
        take_header_bytes(reader, text, length);
        text[length] = '\0';
        sound = parse_npy_header(text, &header);
        free(text);
    }
    if (!sound) fail(EXIT_USAGE, "'%s' has a damaged .npy header. Save it again.", path);
    return header;
}

// rows and columns are those that --size asks for, or 0.
static inline Layout npy_layout(Reader *reader, size_t rows, size_t columns) {
    const char *path = reader->input->path;
    NpyHeader header = read_npy_header(reader);
    Text type = npy_type_name(header.type);
    size_t width = strcmp(type.text, "float32") == 0 ? 4 : strcmp(type.text, "float64") == 0 ? 8 : 0;
    if (!width) {
        fail(EXIT_USAGE, "'%s' holds %s values, not float32 or float64. Save it with .astype(np.float32).", path,
             type.text);
    }
    if (header.dimensions != 2) {
        fail(EXIT_USAGE, "'%s' is %zu-dimensional, and a matrix has rows and columns. Save it with .reshape(M, N).",
             path, header.dimensions);
    }
    Layout layout = {header.sides[0], header.sides[1], width, header.type[0] == '>', header.by_columns};
    if (!layout.rows || !layout.columns) {
        fail(EXIT_USAGE, "'%s' is %zu x %zu, so there is nothing to multiply.", path, layout.rows, layout.columns);
    }
    if (rows && (rows != layout.rows || columns != layout.columns)) {
        fail(EXIT_USAGE, "'%s' is %zu x %zu, but --size makes it %zu x %zu. A .npy file needs no --size.", path,
             layout.rows, layout.columns, rows, columns);
    }
    return layout;
}

static inline double number_in(const uint8_t *bytes, const Layout *layout) {
    uint64_t bits = integer_in(bytes, layout->width, layout->big_endian);
    float narrow;
    double wide;
    memcpy(&narrow, &bits, sizeof narrow);  // every host that CUDA runs on is little-endian
    memcpy(&wide, &bits, sizeof wide);
    return layout->width == sizeof narrow ? narrow : wide;
}

// Fills floats, row by row, and returns how many bytes there were: too few if the file ends early.
static inline size_t read_numbers(Reader *reader, const Layout *layout, float *floats) {
    size_t count = layout->rows * layout->columns;
    bool as_in_memory = layout->width == sizeof(float) && !layout->big_endian && !layout->by_columns;
    if (as_in_memory) return take_bytes(reader, floats, count * sizeof(float));
    for (size_t i = 0; i < count; i++) {
        uint8_t bytes[sizeof(double)];
        size_t got = take_bytes(reader, bytes, layout->width);
        if (got < layout->width) return i * layout->width + got;
        size_t at = layout->by_columns ? i % layout->rows * layout->columns + i / layout->rows : i;
        double number = number_in(bytes, layout);
        floats[at] = (float)number;
        if (isinf(floats[at]) && !isinf(number)) {
            fail(EXIT_USAGE, "'%s' holds %g at row %zu, column %zu, which is too large for float32. Scale it down.",
                 reader->input->path, number, at / layout->columns, at % layout->columns);
        }
    }
    return count * layout->width;
}

// rows and columns are those that --size asks for, or 0.
static inline void read_matrix(MatrixFile *matrix, size_t rows, size_t columns) {
    Input *input = &matrix->input;
    open_input(input);
    Reader reader = {input, {}, 0, 0, (double)(input->status.st_size - input->offset)};
    reader.filled = read_piece(input, reader.buffer, sizeof reader.buffer);
    bool npy = starts_with(&reader, NPY_SIGNATURE);
    Layout layout = npy ? npy_layout(&reader, rows, columns) : raw_layout(&reader, rows, columns);
    matrix->rows = layout.rows;
    matrix->columns = layout.columns;

    double count = (double)layout.rows * layout.columns, bytes = count * layout.width, found = reader.left;
    bool longer = false;
    if (!input->seekable || found == bytes) {  // a pipe shows its length only by being read
        require_host_memory(Need{count * sizeof(float), 0});
        matrix->floats = (float *)host_bytes((size_t)count * sizeof(float));
        found = (double)read_numbers(&reader, &layout, matrix->floats);
        char extra;
        longer = take_bytes(&reader, &extra, 1) == 1;
    }
    if (found == bytes && !longer) return;
    const char *cure = !npy            ? "Check --size, and that it is raw float32"
                       : found < bytes ? "It is cut short, so save it again"
                                       : "Save one matrix in each file";
    fail(EXIT_USAGE, "'%s' holds %s%.0f bytes%s, but %zu x %zu floats take %.0f. %s.", input->path,
         longer ? "more than " : "", found, npy ? " after its header" : "", layout.rows, layout.columns, bytes, cure);
}

static inline void refuse_text_name(const char *path) {
    if (!has_suffix(path, ".csv") && !has_suffix(path, ".tsv")) return;
    fail(EXIT_USAGE, "The answer is binary floats, and '%s' names text. Give a name that ends in .npy.", path);
}

static inline void write_matrix(const Output *output, const float *floats, size_t rows, size_t columns) {
    FILE *file = begin_output(output);
    if (has_suffix(output->path, ".npy")) write_npy_header(file, rows, columns);
    fwrite(floats, sizeof(float), rows * columns, file);
    finish_output(output, file);
}
