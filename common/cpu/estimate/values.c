// Arithmetic on values: which of the CPU's operations would be instructions on a GPU, and which would cost nothing.
#include "translate.h"

static const struct value none;

// A compiler keeps only so many results in registers, and so does this.
static struct result {
    int action;
    struct value x, y;
    uint32_t id;
} results[256];

void cpu_forget_values(void) { memset(results, 0, sizeof results); }

struct value cpu_emit(enum gpu_operation operation, struct value x, struct value y, struct value z) {
    const struct step *block = cpu_cursor.block;
    APPEND(cpu_cursor.warp->instructions, (struct instruction){{x.id, y.id, z.id},
                                                               operation,
                                                               __builtin_popcount(block->lanes),
                                                               .times = block->times,
                                                               .op = cpu_cursor.op,
                                                               .block = block->site});
    return (struct value){cpu_cursor.warp->instructions.count - 1,
                          .follows_load = x.follows_load || y.follows_load || z.follows_load};
}

static bool is_same(struct value x, struct value y) { return x.id == y.id && x.number == y.number; }

static struct result *place_of_result(int action, struct value x, struct value y) {
    uint64_t hash = (((action * 31ULL + x.id) * 8191 + y.id) * 524287 + x.number) * 131071 + y.number;
    return &results[hash * 0x9e3779b97f4a7c15U >> 56];
}

// A GPU multiplies and adds in one instruction, and adds or combines three numbers in one.
static bool fuses(int action, struct value input) {
    if (!action || instruction_of(input)->can_fuse != action) return false;
    instruction_of(input)->can_fuse = 0;
    return true;
}

static int family_of(int action) { return action == SUBTRACT ? ADD : action == AND ? OTHER_LOGIC : action; }

static int fuses_with_next(int action) {
    if (action == MULTIPLY || action == SHIFT_LEFT || action == ADD) return ADD;
    return action == OTHER_LOGIC || action == SELECT ? OTHER_LOGIC : action == REAL_MULTIPLY ? REAL_ADD : 0;
}

static struct value emit_or_fuse(enum gpu_operation operation, int action, struct value x, struct value y) {
    action = family_of(action);
    if (fuses(action, x) || fuses(action, y)) return cpu_emit(OP_nothing, x, y, none);
    struct value result = cpu_emit(operation, x, y, none);
    instruction_of(result)->can_fuse = fuses_with_next(action);
    return result;
}

struct value cpu_emit_once(enum gpu_operation operation, int action, struct value x, struct value y) {
    struct result *known = place_of_result(action, x, y);
    if (!known->id || known->action != action || !is_same(known->x, x) || !is_same(known->y, y))
        *known = (struct result){action, x, y, emit_or_fuse(operation, action, x, y).id};
    return (struct value){known->id, .follows_load = x.follows_load || y.follows_load};
}

static struct value base_of(struct value value) {
    value.number = 0;
    return value;
}

struct value cpu_whole(struct value value) {
    if (value.id < FIXED_VALUES || !value.number) return value;
    struct value sum = cpu_emit_once(OP_multiply, ADD, base_of(value), (struct value){.number = value.number});
    sum.is_long = value.is_long;
    return sum;
}

// A 64-bit sum or shift takes a second instruction, for the upper half.
static struct value emit_integer(enum gpu_operation operation, int action, struct value x, struct value y, bool twice) {
    size_t before = cpu_cursor.warp->instructions.count;
    struct value result = cpu_emit_once(operation, action, x, y);
    if (twice && result.id >= before && instruction_of(result)->operation != OP_nothing)
        cpu_emit(operation, x, y, none);
    return result;
}

static int64_t fold(enum action action, uint64_t x, uint64_t y) {
    switch (action) {
    case MULTIPLY: return (int64_t)(x * y);
    case SHIFT_LEFT: return (int64_t)(x << (y & 63));
    case SHIFT_RIGHT: return (int64_t)x >> (y & 63);
    case AND: return (int64_t)(x & y);
    default: return (int64_t)(x ^ y);
    }
}

// Sums keep their constants apart, so that a[i] and a[i + 1] are seen to share their work.
static struct value add(enum action action, int bytes, struct value x, struct value y) {
    struct value sum = y.id == CONSTANT ? x : y;
    if (y.id != CONSTANT && (x.id != CONSTANT || action == SUBTRACT)) {
        sum = emit_integer(OP_multiply, action, base_of(x), base_of(y), bytes == 8 && x.is_long && y.is_long);
        sum.is_long = x.is_long || y.is_long;
        sum.in_array = x.in_array || y.in_array || x.id == ON_STACK || y.id == ON_STACK;
    }
    sum.number = (int64_t)(action == ADD ? (uint64_t)x.number + y.number : (uint64_t)x.number - y.number);
    return sum;
}

static struct value scale(enum action action, int bytes, struct value x, struct value factor) {
    if (action == MULTIPLY && factor.number == 1 && !factor.counts) return x;
    bool is_long = bytes == 8 && (x.is_long || (factor.number >> 31 && action == MULTIPLY));
    struct value product = emit_integer(OP_multiply, action, base_of(x), factor, bytes == 8 && x.is_long);
    product.number = fold(action, x.number, factor.number);
    product.is_long = is_long;
    return product;
}

// A GPU divides by multiplying with a reciprocal, which it need work out only once for each divisor. It has a
// short cut for 64-bit numbers that fit in 32, as indices are taken to, and data not.
static struct value divide(int bytes, struct value x, struct value y) {
    struct result *known = place_of_result(DIVIDE, none, y);
    bool is_known = known->action == DIVIDE && is_same(known->y, y) && known->x.id == CONSTANT;
    *known = (struct result){DIVIDE, none, y};
    enum gpu_operation operation = cpu_cursor.op->number ? OP_divide_signed : OP_divide_unsigned;
    if (bytes == 8) operation = x.is_long && x.follows_load ? OP_divide_large : OP_divide_longs;
    if (is_known && bytes < 8) operation++;
    return cpu_emit_once(operation, DIVIDE, x, y);
}

static struct value compute_integer(enum action action, int bytes, struct value x, struct value y) {
    if (action == ADD || action == SUBTRACT) return add(action, bytes, x, y);
    if (x.id == ON_STACK && action == AND) return x;  // this aligns the stack
    if (x.id == CONSTANT && y.id == CONSTANT && action != DIVIDE) {
        if ((x.counts || y.counts) && action != MULTIPLY && action != SHIFT_LEFT)
            cpu_emit(OP_integer, none, none, none);
        return (struct value){.number = fold(action, x.number, y.number)};
    }
    if (action == MULTIPLY && x.id == CONSTANT) return scale(action, bytes, y, x);
    if ((action == MULTIPLY || action == SHIFT_LEFT) && y.id == CONSTANT) return scale(action, bytes, x, y);
    x = cpu_whole(x);
    y = cpu_whole(y);
    bool is_long = bytes == 8 && (x.is_long || y.is_long);
    struct value result = action == DIVIDE       ? divide(bytes, x, y)
                          : action == COUNT_BITS ? cpu_emit_once(OP_count_bits, action, x, none)
                          : action == MULTIPLY
                              ? emit_integer(is_long && x.is_long && y.is_long ? OP_multiply_longs : OP_multiply,
                                             action, x, y, is_long && x.is_long != y.is_long)
                              : emit_integer(OP_integer, action, x, y, is_long);
    result.is_long = is_long || (bytes == 8 && action == MULTIPLY);
    return result;
}

static enum gpu_operation real_operation(enum action action, bool is_double) {
    switch (action) {
    case REAL_DIVIDE: return is_double ? OP_divide_doubles : OP_divide;
    case REAL_ROOT: return is_double ? OP_sqrt : OP_sqrtf;
    case REAL_ROUND: return OP_round;
    case TO_REAL: return is_double ? OP_round : OP_convert;
    case REAL_CHOOSE: return is_double ? OP_double : OP_compare;
    default: return is_double ? OP_double : OP_float;
    }
}

// A real number is never taken for a constant, since a long loop may start from one.
static struct value compute_real(enum action action, int bytes, struct value x, struct value y, struct value z) {
    if (action == TO_REAL && x.id == CONSTANT && !x.counts) return x;
    enum gpu_operation operation = real_operation(action, bytes == 8);
    struct value result = action == REAL_ADD || action == REAL_MULTIPLY ? emit_or_fuse(operation, action, x, y)
                          : action == TO_REAL ? cpu_emit_once(operation, action, cpu_whole(x), none)
                                              : cpu_emit(operation, x, y, z);
    instruction_of(result)->flops = action == REAL_FUSED ? 2 : action == REAL_ADD || action == REAL_MULTIPLY;
    instruction_of(result)->is_double = result.is_long = bytes == 8;
    return result;
}

// A sum that is another constant each time round a loop which nvcc cannot unroll completely.
static bool is_counter(struct value sum) {
    struct op *op = &cpu_ops[cpu_cursor.op - cpu_ops];
    const struct site *loop = cpu_cursor.block->site->loop;
    if (sum.id != CONSTANT || !loop || !loop->is_open) return false;
    bool has_changed = op->last_sum && op->last_sum != (uint32_t)(2 * sum.number + 1);
    op->last_sum = 2 * sum.number + 1;
    return has_changed;
}

struct value cpu_compute(enum action action, int bytes, struct value x, struct value y, struct value z) {
    if (action == PACK) return x.id > y.id ? x : y;
    if (action >= REAL_ADD) return compute_real(action, bytes, x, y, z);
    struct value result = action == MOVE ? x : compute_integer(action, bytes, x, y);
    result.counts = x.counts || y.counts || ((action == ADD || action == SUBTRACT) && is_counter(result));
    result.is_long &= bytes >= 8;
    if (bytes == 4) result.number = (int32_t)result.number;
    return result;
}
