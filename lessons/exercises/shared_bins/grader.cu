#include "../../../common/grading/grader.h"

void count_letters(int *counts, const unsigned char *text, size_t n);

enum { LETTERS = 26 };

// Seven bytes in eight lie from `first` to `last`.
static void try_text(size_t n, int first, int last) {
    begin_case("n = %zu, and bytes mostly from '%c' to '%c'", n, first, last);
    Array *text = input("text", BYTE, 1, n), *counts = output("counts", INT, 1, LETTERS);
    int want[LETTERS] = {};
    for (size_t i = 0; i < text->count; i++) {
        unsigned byte = given(text, i);
        if (i % 8 != 7) byte = first + byte * (last + 1 - first) / 256;
        give(text, i, byte);
        if (byte >= 'a' && byte <= 'z') want[byte - 'a']++;
    }
    hand_over();
    count_letters(counts->ints, text->bytes, n);
    take_back();
    for (int count : want) expect_next(counts, count);
    end_case();
}

static void try_size(size_t n) { try_text(n, 'a' - 1, 'z' + 1); }

void grade_results(void) { FOR_EACH(n, 256, 1, 25, 257, 20010) try_size(n); }

// With few different letters, even a small block has far fewer totals to add than it has bytes.
void grade_technique(void) {
    size_t n = 2 * TIDY;
    try_text(n, 'a', 'b');
    expect_kernel_work(n);
    expect_few_atomics(n, "Let each block count in shared memory, and add its totals to the counts once.");
    allow_sectors(SECTORS_READ, 8 * sectors_of(n), "A warp should read neighbouring bytes, and the text only once.");
}

// One letter fills its bins soonest.
static void try_one_letter(size_t n) { try_text(n, 'e', 'e'); }

void grade_sizes(void) { try_up_to(LONGEST, try_one_letter); }

void try_full_size(void) { try_size(FULL_LENGTH); }
