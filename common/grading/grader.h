// What a grader is written with. A grader is host code: it makes data, calls the learner's function, and says what it
// expects back. One case goes like this:
//
//     begin_case("n = %zu", n);
//     Array *in = input("in", FLOAT, 1, n), *out = output("out", FLOAT, 1, n);
//     hand_over();
//     twice(out->floats, in->floats, n);
//     take_back();
//     for (size_t i = 0; i < out->count; i++) expect_next(out, 2 * given(in, i));
//     end_case();
#pragma once
#include <stddef.h>

#include <initializer_list>

#include "watch.h"

// Each grader defines these three.
void grade_results(void);    // tries small, awkward sizes: first for the results, and again under the checker
void grade_technique(void);  // tries one tidy size, and then says what it expects of the way the work was done
void grade_sizes(void);      // tries sizes that are too large for the checker

// That of a "make it fast" exercise also tries one size that fills an H100, for the estimate. It ends at take_back.
void try_full_size(void);
enum { FULL_SIDE = 4096, FULL_LENGTH = FULL_SIDE * FULL_SIDE };

// Cases (cases.cu)

__attribute__((format(printf, 1, 2))) void begin_case(const char *format, ...);
void advise(const char *advice);  // to be shown if this case fails
void hand_over(void);             // puts the case's arrays where the answer will find them
void take_back(void);             // waits for the answer's kernels, and sees that its inputs are unchanged
void end_case(void);              // looks for a leak, or an error left behind

__attribute__((noreturn, format(printf, 1, 2))) void wrong(const char *format, ...);
int random_between(int least, int most);

// FOR_EACH(n, 1, 255, 257) try_size(n);
#define FOR_EACH(name, ...) for (int name : {__VA_ARGS__})

// Arrays (arrays.cu). Graders see every element as a double, which holds each type exactly.

typedef enum { FLOAT, HALF, INT, BYTE } Type;

typedef struct {
    const char *name;
    Type type;
    size_t rows, columns;
    size_t count;  // of the elements to give and to expect: all of them, or in a rehearsal none
    bool on_host;  // in ordinary host memory, not the device's
    union {        // the memory itself, from hand_over to end_case
        void *memory;
        float *floats;
        struct __half *halves;
        int *ints;
        unsigned char *bytes;
    };
} Array;

// An output starts out poisoned. The others are seeded and random: floats and halves from -1 to 1, ints from -1000 to
// 1000, and any byte.
Array *input(const char *name, Type type, size_t rows, size_t columns);
Array *output(const char *name, Type type, size_t rows, size_t columns);
Array *in_out(const char *name, Type type, size_t rows, size_t columns);
double given(const Array *array, size_t i);
void give(Array *array, size_t i, double value);                    // in place of the random one, before hand_over
void expect_next(Array *array, double want, double tolerance = 0);  // once for each element, in order

// The most by which rounding moves a float, as a share of it.
static const double FLOAT_ROUNDING = 1.0 / (1 << 24);

// Matrix products (products.cu)

void give_factors(Array *a, Array *b);
void expect_product(Array *c, const Array *a, const Array *b);

// Large sizes (sizes.cu)

// Each task says that n goes up to 100 million, and a matrix's sides up to 100,000. LONGEST lies a little past a power
// of two, as do its half, its quarter and so on, since that is where a fixed grid or a level of blocks runs out.
enum { LONGEST = (1 << 26) + (1 << 20) + 1, LONGEST_SIDE = 99991 };
// Just past 4096 squared. It is for answers that cost more than their steps say, as those that copy their data do.
enum { FAIRLY_LONG = LONGEST / 4 | 1 };

// In steps, which watch.h explains. DEEP is for work that is done in levels.
typedef enum { USUAL = 40000000, DEEP = 135000000 } Effort;

// Calls try_size with the largest of most, most / 2, most / 4 and so on that this effort pays for. The launches for
// `most` itself are rehearsed, to see whether a GPU would refuse them.
void try_up_to(size_t most, void (*try_size)(size_t n), Effort effort = USUAL);

// Calls try_shape with a tall matrix, a wide one and a large one.
void try_large_shapes(void (*try_shape)(size_t rows, size_t columns));

// Technique (technique.cu). These judge the case that has just ended, which had that many elements to work on.

// Enough for several blocks of any sensible size, and more blocks of 256 than one thread should go through alone.
enum { TIDY = 1 << 16 };

void expect_kernel_work(size_t elements);  // in several blocks, whose threads each do about equal parts
void expect_few_atomics(size_t elements, const char *advice);
void expect_no_lone_thread(const char *advice);  // that goes through a long run of values while the others wait
void expect_few_repeated_loads(size_t elements, const char *advice);
void expect_tensor_cores(size_t multiplications);

// `measure` is SECTORS_READ or SECTORS_WRITTEN. A sector is 32 bytes of global memory.
void allow_sectors(Measure measure, double most, const char *advice);
void allow_no_bank_conflicts(const char *advice);
double sectors_of(size_t bytes);
