#include <stdint.h>

#include "../../../common/grading/grader.h"
#include "../../../common/memory.h"

bool allocate_both(void **a, size_t a_bytes, void **b, size_t b_bytes);

static const size_t TOO_MUCH = (size_t)1 << 46;

static void use_and_free(const char *name, void *memory, size_t bytes) {
    cudaPointerAttributes attributes;
    if (cudaPointerGetAttributes(&attributes, memory) != cudaSuccess || attributes.type != cudaMemoryTypeDevice ||
        cudaMemset(memory, 0, bytes) != cudaSuccess || cudaFree(memory) != cudaSuccess) {
        wrong("%s is not an allocation of %zu bytes of device memory.", name, bytes);
    }
}

static void try_sizes(size_t a_bytes, size_t b_bytes) {
    begin_case("a_bytes = %zu, b_bytes = %zu", a_bytes, b_bytes);
    void *a = &a, *b = &b;  // anything but NULL
    bool fits = (double)a_bytes + (double)b_bytes < free_device_bytes();
    input("the caller's other memory", BYTE, 1, 1000);
    hand_over();
    bool got = allocate_both(&a, a_bytes, &b, b_bytes);
    if (got != fits)
        wrong("it returns %s", got ? "true, though this GPU has less than that." : "false, though both fit.");
    if (fits) {
        use_and_free("*a", a, a_bytes);
        use_and_free("*b", b, b_bytes);
    } else if (a || b) {
        wrong("it returns false, but %s is not NULL.", a ? "*a" : "*b");
    }
    take_back();
    end_case();
}

void grade_results(void) {
    try_sizes(1000, 70001);
    try_sizes(70001, 1);
    try_sizes(TOO_MUCH, 1000);
    try_sizes(1000, TOO_MUCH);
    try_sizes(TOO_MUCH, TOO_MUCH);
    try_sizes(1000, SIZE_MAX);  // their sum wraps around
    if (ON_CPU) {               // each fits, but not both. On a GPU that would take other programs' room
        size_t bytes = (size_t)(0.6 * free_device_bytes());
        try_sizes(bytes, bytes);
    }
    try_sizes(random_between(1, 99999), random_between(1, 99999));
}

void grade_technique(void) {}
void grade_sizes(void) {}
