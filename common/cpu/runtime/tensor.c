// Tensor cores: 16 x 16 x 16 products of halves, added to floats.
// Each lane holds 8 elements of each tile. As on a GPU, a program must not count on which.
#include <math.h>

#include "block.h"

enum { TILE = 16, PER_LANE = TILE * TILE / WARP, KEPT_BITS = 25, NO_EXPONENT = -1000 };

struct place {
    unsigned row, column;
};

// Four lanes share two rows, in pairs of columns.
static struct place place_of(unsigned lane, unsigned element) {
    return (struct place){lane / 4 + element / 2 % 2 * 8, lane % 4 * 2 + element % 2 + element / 4 * 8};
}

struct transfer {
    char *memory, *elements;
    unsigned stride, element_size;
    bool column_major, store;
};

struct product {
    float *d;
    const uint16_t *a, *b;
    const float *c;
};

static const void *request_of(const struct thread *lane) {
    const void *request;
    memcpy(&request, &lane->call.value, sizeof request);
    return request;
}

static void move_elements(const struct transfer *transfer, unsigned lane, const char *site) {
    for (unsigned element = 0; element < PER_LANE; element++) {
        struct place place = place_of(lane, element);
        size_t index = transfer->column_major ? (size_t)place.column * transfer->stride + place.row
                                              : (size_t)place.row * transfer->stride + place.column;
        char *in_memory = transfer->memory + index * transfer->element_size;
        char *in_fragment = transfer->elements + (size_t)element * transfer->element_size;
        if (cpu_accesses_are_watched)
            cpu_publish_access(in_memory, transfer->element_size, transfer->store ? WRITE : READ, IN_MATRIX, site);
        if (transfer->element_size == sizeof(uint16_t)) {  // a fragment of halves holds its elements twice
            ((uint16_t *)in_fragment)[0] = ((uint16_t *)in_fragment)[PER_LANE] = *(uint16_t *)in_memory;
        } else if (transfer->store) {
            *(float *)in_memory = *(float *)in_fragment;
        } else {
            *(float *)in_fragment = *(float *)in_memory;
        }
    }
}

// A GPU moves a tile 16 bytes a lane, in 8 lines at a time.
static void trace_transfer(const struct transfer *transfer, unsigned lane, const char *site) {
    enum { PIECE = 16 };
    for (size_t piece = lane / TILE; piece < TILE * transfer->element_size / PIECE; piece += WARP / TILE) {
        size_t offset = (size_t)(lane % TILE) * transfer->stride * transfer->element_size + piece * PIECE;
        cpu_publish_access(transfer->memory + offset, PIECE, transfer->store ? WRITE : READ, AT_ONCE, site);
    }
}

static void access_matrix(struct transfer transfer, const char *site) {
    cpu_warp_call_at(site, (struct warp_call){.function = CUDA_CPU_MATRIX_ACCESS,
                                              .mask = ~0U,
                                              .value = (uintptr_t)transfer.memory,
                                              .operand = transfer.stride});
    if ((uintptr_t)transfer.memory % 32 || transfer.stride * transfer.element_size % 16) {
        cpu_fault(
            cudaErrorMisalignedAddress, site, "misaligned matrix",
            "%s gives a tile %zu bytes past a multiple of 32, with rows %u bytes apart.\n"
            "A tile must start at a multiple of 32 bytes, and its leading dimension must be a multiple of 16 bytes.",
            cpu_thread_name(), (uintptr_t)transfer.memory % 32, transfer.stride * transfer.element_size);
    }
    if (cpu_block.fate == BLOCK_IS_TRACED) trace_transfer(&transfer, cpu_block.current % WARP, site);
    move_elements(&transfer, cpu_block.current % WARP, site);
    // Lanes move their elements in turn, and none may go on until the whole tile is moved.
    cpu_warp_call_at(site, (struct warp_call){.function = CUDA_CPU_SYNCWARP, .mask = ~0U});
}

void cuda_cpu_matrix_load(void *elements, const void *memory, unsigned stride, size_t element_size, bool column_major) {
    access_matrix((struct transfer){(char *)memory, elements, stride, element_size, column_major, false}, CALL_SITE);
}

void cuda_cpu_matrix_store(void *memory, const float *elements, unsigned stride, bool column_major) {
    cpu_publish_access(elements, PER_LANE * sizeof *elements, READ, IN_MATRIX, CALL_SITE);
    access_matrix((struct transfer){memory, (char *)elements, stride, sizeof(float), column_major, true}, CALL_SITE);
}

void cuda_cpu_matrix_product(float *d, const void *a, const void *b, const float *c) {
    struct product product = {d, a, b, c};
    cpu_publish_access(a, PER_LANE * sizeof *product.a, READ, IN_MATRIX, CALL_SITE);
    cpu_publish_access(b, PER_LANE * sizeof *product.b, READ, IN_MATRIX, CALL_SITE);
    cpu_publish_access(c, PER_LANE * sizeof *product.c, READ, IN_MATRIX, CALL_SITE);
    cpu_warp_call_at(
        CALL_SITE, (struct warp_call){.function = CUDA_CPU_MATRIX_PRODUCT, .mask = ~0U, .value = (uintptr_t)&product});
}

// A row of A or a column of B.
struct line {
    float value[TILE];
    int16_t exponent[TILE];
    bool not_finite;
};

static void set_element(struct line *line, unsigned k, uint16_t bits) {
    int biased = bits >> 10 & 31;
    line->value[k] = cuda_cpu_half_to_float(bits);
    line->exponent[k] = (int16_t)(line->value[k] == 0 ? NO_EXPONENT : (biased ? biased : 1) - 15);
    line->not_finite |= biased == 31;
}

static float power_of_two(int exponent) {
    uint32_t bits = (uint32_t)(exponent + 127) << 23;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static float truncate_to_float(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits &= ~(uint64_t)0 << (52 - 23);
    memcpy(&value, &bits, sizeof value);
    return (float)value;
}

// The products are exact. They and c are lined up with the largest, and lose their bits beyond the 25th after
// its point. The sum is then cut, not rounded, to a float.
static float dot(const struct line *a, const struct line *b, float c) {
    if (a->not_finite || b->not_finite || !isfinite(c)) {
        double sum = c;
        for (int k = 0; k < TILE; k++) sum += a->value[k] * b->value[k];
        return (float)sum;
    }
    int16_t largest = NO_EXPONENT;
    for (int k = 0; k < TILE; k++) {
        int16_t exponent = (int16_t)(a->exponent[k] + b->exponent[k]);
        largest = (int16_t)(exponent > largest ? exponent : largest);
    }
    if (largest < NO_EXPONENT / 2) return c + 0.0F;
    uint32_t c_bits;
    memcpy(&c_bits, &c, sizeof c_bits);
    int c_exponent = (int)(c_bits >> 23 & 0xff) - 127;
    int top = c_exponent > largest ? c_exponent : largest;
    float scale = power_of_two(KEPT_BITS - top);
    int32_t units = 0;  // 16 products, each under 2^27 units
    for (int k = 0; k < TILE; k++) units += (int32_t)(a->value[k] * b->value[k] * scale);
    return truncate_to_float(((double)units + (int32_t)(c * scale)) * power_of_two(top - KEPT_BITS));
}

static void multiply(const struct thread *lanes) {
    struct line rows[TILE] = {0};
    struct line columns[TILE] = {0};
    for (unsigned lane = 0; lane < WARP; lane++) {
        const struct product *product = request_of(&lanes[lane]);
        for (unsigned element = 0; element < PER_LANE; element++) {
            struct place place = place_of(lane, element);
            set_element(&rows[place.row], place.column, product->a[element]);
            set_element(&columns[place.column], place.row, product->b[element]);
        }
    }
    for (unsigned lane = 0; lane < WARP; lane++) {
        const struct product *product = request_of(&lanes[lane]);
        for (unsigned element = 0; element < PER_LANE; element++) {
            struct place place = place_of(lane, element);
            product->d[element] = dot(&rows[place.row], &columns[place.column], product->c[element]);
        }
    }
}

static __attribute__((noreturn)) void refuse(const struct thread *lane, const char *problem) {
    cpu_block.current = lane - cpu_block.threads;
    cpu_fault(cudaErrorIllegalInstruction, lane->site, "divergent wmma call",
              "%s %s.\nAll 32 lanes of a warp must make each wmma call together, with the same arguments.",
              cpu_thread_name(), problem);
}

void cpu_complete_matrix_call(const struct thread *lanes, unsigned group) {
    if (group != ~0U) refuse(&lanes[__builtin_ctz(group)], "makes a wmma call that part of its warp does not");
    if (lanes[0].call.function == CUDA_CPU_MATRIX_PRODUCT) {
        multiply(lanes);
        return;
    }
    for (unsigned lane = 1; lane < WARP; lane++) {
        if (lanes[lane].call.value != lanes[0].call.value || lanes[lane].call.operand != lanes[0].call.operand) {
            refuse(&lanes[lane], "names a different tile from lane 0's");
        }
    }
}
