// Loads and stores. nvcc drops a load that it has just made, and merges neighbours into one of up to 16 bytes if it can
// tell that they are aligned: in shared memory always, and in global memory when their type says so.
#include "translate.h"

enum { WIDEST = 16, REMEMBERED = 64 };

static const struct value none;

static struct recent { struct value address, result; } recent[REMEMBERED];
static size_t recent_count, first_recent;

// A hook announces a load, which the code then makes.
static struct announced {
    struct value address, result;
    int size;
    bool is_made;
} announced[4];

void cpu_forget_accesses(void) {
    first_recent = recent_count;
    memset(announced, 0, sizeof announced);
}

// A store may change what was loaded before, for all that the compiler knows.
static void forget_loads_under(const struct step *store) {
    bool may_alias = is_global(store) && !(cpu_cursor.kernel->traits & CUDA_CPU_HAS_RESTRICT);
    for (size_t i = larger(first_recent + REMEMBERED, recent_count) - REMEMBERED; i < recent_count; i++) {
        const struct step *earlier = instruction_of(recent[i % REMEMBERED].result)->step;
        if (earlier && earlier->kind == READ && (earlier->region == store->region || (may_alias && is_global(earlier))))
            recent[i % REMEMBERED].result = none;
    }
}

// The size of the one access that would serve both, or 0.
static unsigned merged_size(const struct instruction *earlier, const struct step *step) {
    const struct step *first = earlier->step;
    if (!first || first->kind != step->kind || first->lanes != step->lanes ||
        (first->address ^ step->address) >= WIDEST)
        return 0;
    unsigned size = larger(earlier->size, step->size);
    while ((first->address ^ step->address) >= size) size *= 2;
    if (size == step->size && step->kind == WRITE) return 0;
    if (memcmp(first->offsets, step->offsets, WARP * sizeof *step->offsets) != 0) return 0;
    if (size == earlier->size) return size;
    if (is_global(step) && !(cpu_cursor.kernel->traits & CUDA_CPU_HAS_WIDE_TYPES)) return 0;
    FOR_EACH_LANE(lane, step->lanes) {
        if (step->offsets[lane] % (int)size) return 0;
    }
    return size;
}

static struct value merge_with_earlier(const struct step *step, struct value address) {
    if (step->kind == ATOMIC || step->is_volatile) return none;
    for (size_t i = recent_count; i > first_recent && i + REMEMBERED > recent_count; i--) {
        struct recent *earlier = &recent[(i - 1) % REMEMBERED];
        unsigned size = earlier->address.id == address.id ? merged_size(instruction_of(earlier->result), step) : 0;
        if (!size) continue;
        instruction_of(earlier->result)->size = size;
        struct value piece = cpu_emit(OP_nothing, earlier->result, none, none);
        return piece;
    }
    return none;
}

struct value cpu_translate_access(const struct step *step, struct value address, struct value data) {
    if (step->kind != READ) forget_loads_under(step);
    struct value result = merge_with_earlier(step, address);
    if (!result.id) {
        result = cpu_emit(OP_access, address, data, none);
        struct instruction *access = instruction_of(result);
        access->step = step;
        access->size = step->size;
        access->lanes = __builtin_popcount(step->lanes);
        access->times = step->times;
        access->op = &cpu_ops[step->site->op];
        access->follows_load = address.follows_load;
        access->is_operand = step->region->space == CUDA_CPU_CONSTANT && address.id < FIXED_VALUES && !address.counts;
        recent[recent_count++ % REMEMBERED] = (struct recent){address, result};
    }
    result.follows_load = true;
    if (step->kind == READ) {
        memmove(announced + 1, announced, sizeof announced - sizeof *announced);
        announced[0] = (struct announced){address, result, step->size};
    }
    return result;
}

static struct announced *announcement_of(struct value address) {
    for (struct announced *each = announced; each < announced + COUNT_OF(announced); each++) {
        if (each->address.id == address.id && (uint64_t)(address.number - each->address.number) < (uint64_t)each->size)
            return each;
    }
    bool is_fixed = address.id == THREAD_LOCAL || address.id == IN_PROGRAM;
    return announced->size && !announced->is_made && !is_fixed ? announced : NULL;
}

// What is thread-local here is threadIdx and its like, or else the runtime's way of finding shared memory.
struct value cpu_load(struct value address, int bytes) {
    if (address.id == ON_STACK || address.in_array) return cpu_load_variable(address, bytes);
    struct announced *load = announcement_of(address);
    if (load) {
        load->is_made = true;
        load->result.is_long = bytes == 8;
        return load->result;
    }
    if (address.id == IN_PROGRAM || (address.id == THREAD_LOCAL && bytes != sizeof(unsigned)))
        return (struct value){.number = (int64_t)((uint64_t)address.number << 20)};
    return cpu_emit_once(OP_fetch, LOAD, address, none);
}

void cpu_store(struct value address, int bytes, struct value value) {
    if (address.id == ON_STACK || address.in_array) {
        cpu_store_variable(address, bytes, value);
    } else if (address.id != THREAD_LOCAL) {
        cpu_emit(OP_stored, cpu_whole(value), none, none);
    }
}
