// Goes through a warp's steps, and runs the ops of each basic block. translate.h says how.
#include "translate.h"

enum {
    UNROLLED = 4,        // turns of a loop that nvcc makes into one
    MUCH_UNROLLED = 16,  // the same, if each has at most so many instructions
    SETTING_UP = 4,      // instructions that every thread has: its arguments, and its end
    ARGUMENTS = 8,       // of each kind, that may come in registers
    FRAGMENT_BYTES = 32,
};

struct cursor cpu_cursor;

static const struct value none;
static struct value slots[NO_SLOT + 1];
static uint32_t last_end, warp_serial;
static struct site *tested_loop;  // by the next branch
static LIST(struct caller {
    const struct step *block;
    uint32_t op;
}) callers;

// It becomes an instruction only if something uses it.
static struct comparison {
    struct value x, y;
    bool is_real, is_long;
} flags;

static struct last_test {
    const struct op *op;
    struct comparison flags;
    int64_t step;  // by which what it compares has moved
    unsigned turns;
    size_t instructions;  // so far
} last_test;

static bool is_fixed(struct value value) { return value.id < FIXED_VALUES && !value.counts; }
static bool is_decided(void) { return !flags.is_real && is_fixed(flags.x) && is_fixed(flags.y); }

static struct value condition(void) {
    if (flags.is_real) return cpu_emit_once(flags.is_long ? OP_double : OP_compare, REAL_COMPARE, flags.x, flags.y);
    if (flags.is_long) cpu_emit_once(OP_integer, MOVE, flags.x, flags.y);
    return cpu_emit_once(OP_integer, COMPARE, cpu_whole(flags.x), cpu_whole(flags.y));
}

// nvcc unrolls a loop whose turns it can count beforehand: one whose only test moves by the same constant each time.
static bool is_unrolled_here(const struct op *op) {
    struct last_test now = {op, flags,
                            flags.x.number - flags.y.number - last_test.flags.x.number + last_test.flags.y.number,
                            last_test.turns + 1, cpu_cursor.warp->instructions.count};
    bool is_same = last_test.op == op && last_test.flags.x.id == flags.x.id && last_test.flags.y.id == flags.y.id;
    bool is_short = now.turns >= MUCH_UNROLLED / 2 && now.instructions - last_test.instructions <= MUCH_UNROLLED;
    if (!is_same || (last_test.turns && now.step != last_test.step)) now.turns = 0;
    last_test = now;
    return now.turns % (is_short ? MUCH_UNROLLED : UNROLLED) != 0;
}

static void branch(const struct op *op) {
    if (tested_loop && !is_decided() && is_unbroken()) tested_loop->is_open = true;
    if (!tested_loop) {
        if (!is_decided()) cpu_emit(OP_branch, condition(), none, none);
    } else if (is_decided() || is_unrolled_here(op)) {
        cpu_emit(OP_unrolled, none, none, none);
    } else {
        if (flags.x.counts || flags.y.counts) cpu_emit(OP_multiply, none, none, none);
        cpu_emit(OP_loop, condition(), none, none);
        cpu_forget_accesses();
    }
}

// The accesses that this call has reported. Returns the last load's value.
static struct value take_accesses(struct value to, struct value from, struct value data) {
    struct value result = none;
    const struct step *end = cpu_cursor.warp->steps.items + cpu_cursor.warp->steps.count;
    for (; cpu_cursor.next < end && cpu_cursor.next->site == cpu_cursor.op->site; cpu_cursor.next++) {
        bool writes = cpu_cursor.next->kind == WRITE;
        struct value value =
            cpu_translate_access(cpu_cursor.next, writes ? to : from, writes && result.id ? result : data);
        if (!writes) result = value;
    }
    return result;
}

static void copy(struct value to, struct value from, struct value size) {
    struct value loaded = take_accesses(to, from, none);
    if (to.id != ON_STACK) return;
    for (int64_t done = 0; done < size.number && done < 1024; done += 4, to.number += 4, from.number += 4)
        cpu_store_variable(to, 4, from.id == ON_STACK ? cpu_load_variable(from, 4) : loaded);
}

// It is taken for a load whose address comes from the index and the coordinates.
static void read_texture(const struct value *arguments) {
    struct value place = cpu_emit(OP_integer, cpu_whole(arguments[3]), slots[FIRST_REAL], slots[FIRST_REAL + 1]);
    cpu_store_variable(arguments[0], 4 * sizeof(float), take_accesses(none, place, none));
}

static struct value fragment_at(struct value address) {
    return address.id == ON_STACK ? cpu_load_variable(address, 4) : none;
}

static void multiply_fragments(const struct value *arguments) {
    struct value sums =
        cpu_emit(OP_mma_sync, fragment_at(arguments[1]), fragment_at(arguments[2]), fragment_at(arguments[3]));
    instruction_of(sums)->flops = 2 * 16 * 16 * 16 / WARP;
    cpu_store_variable(arguments[0], FRAGMENT_BYTES, sums);
}

static struct value call_function(const struct callee *callee, const struct value *arguments) {
    enum gpu_operation operation = callee->operation;
    struct value result = cpu_emit(operation, arguments[0], arguments[1], operation == OP_half ? arguments[2] : none);
    result.is_long = cpu_cost_of(operation).unit == DOUBLES;
    if (operation == OP_half) instruction_of(result)->flops = 2;
    return result;
}

static struct value shuffle(struct value value) {
    if (value.is_long) cpu_emit(OP_shuffle, value, none, none);
    struct value result = cpu_emit(OP_shuffle, value, none, none);
    result.is_long = value.is_long;
    return result;
}

static void wait_for_others(enum gpu_operation operation) {
    cpu_emit(operation, none, none, none);
    cpu_forget_accesses();
}

// A call or a return is a jump, and an instruction to set it up. A kernel's own end is counted already.
static void jump_far(int stack_bytes) {
    slots[STACK_POINTER].number += stack_bytes;
    if (cpu_cursor.op->action == CALL || callers.count)
        cpu_emit(OP_loop, cpu_emit(OP_float, none, none, none), none, none);
}

static void call(const struct op *op) {
    struct value *arguments = &slots[FIRST_ARGUMENT], result = none;
    switch (op->callee->role) {
    case OWN_FUNCTION: jump_far(-op->bytes); return;
    case ACCESS_HOOK: take_accesses(arguments[0], arguments[0], none); break;
    case COPY_HOOK: copy(arguments[0], arguments[1], arguments[2]); break;
    case ATOMIC_CALL: result = take_accesses(none, arguments[0], cpu_whole(arguments[1])); break;
    case BARRIER_CALL: wait_for_others(OP_barrier); break;
    case FENCE_CALL: wait_for_others(OP_fence); break;
    case WARP_CALL: result = shuffle(cpu_whole(arguments[2])); break;
    case TEXTURE_READ: read_texture(arguments); break;
    case MATRIX_LOAD: cpu_store_variable(arguments[0], FRAGMENT_BYTES, take_accesses(none, arguments[1], none)); break;
    case MATRIX_STORE: take_accesses(arguments[0], none, fragment_at(arguments[1])); break;
    case MATRIX_PRODUCT: multiply_fragments(arguments); break;
    case INTEGER_FUNCTION: result = call_function(op->callee, arguments); break;
    case REAL_FUNCTION: result = call_function(op->callee, &slots[FIRST_REAL]); break;
    default: break;
    }
    // Only a function of the program's own is known to leave the other registers alone.
    for (int i = 1; i < 3 && !op->callee->is_tagged; i++) arguments[i] = slots[FIRST_REAL + i] = none;
    bool returns_real = op->callee->role == REAL_FUNCTION || op->callee->operation == OP_float;
    if (returns_real || !op->callee->is_tagged) slots[FIRST_REAL] = result;
    slots[op->out] = result;
}

static struct value choose(struct value x, struct value y) {
    if (is_decided()) return x.id > y.id ? x : y;
    struct value result = cpu_emit(OP_integer, cpu_whole(x), cpu_whole(y), condition());
    instruction_of(result)->can_fuse = OTHER_LOGIC;
    result.is_long = x.is_long || y.is_long;
    return result;
}

static void run(const struct op *op) {
    cpu_cursor.op = op;
    slots[NUMBER] = (struct value){.number = op->number};
    slots[NO_SLOT] = none;
    struct value x = slots[op->in[0]], y = slots[op->in[1]];
    switch (op->action) {
    case LOAD: slots[op->out] = cpu_load(x, op->bytes); break;
    case STORE: cpu_store(x, op->bytes, y); break;
    case COMPARE:
    case REAL_COMPARE:
        flags = (struct comparison){x, y, op->action == REAL_COMPARE, op->bytes == 8 && (x.is_long || y.is_long)};
        break;
    case SELECT: slots[op->out] = choose(x, y); break;
    case BRANCH: branch(op); break;
    case JUMP: break;
    case CALL: call(op); break;
    case RETURN: jump_far(op->bytes); break;
    default: slots[op->out] = cpu_compute(op->action, op->bytes, x, y, slots[op->in[2]]);
    }
}

// Runs as far as the end of a basic block. Where that returns from a function, it goes on in the caller's.
static void run_from(uint32_t first) {
    tested_loop = cpu_cursor.block->site->tests_loop ? cpu_cursor.block->site->loop : NULL;
    for (last_end = cpu_end_of_block(first); first <= last_end; first++) run(&cpu_ops[first]);
    const struct op *end = &cpu_ops[last_end];
    if (end->action == CALL && end->callee->role == OWN_FUNCTION)
        APPEND(callers, (struct caller){cpu_cursor.block, last_end});
    if (end->action != RETURN || !callers.count) return;
    struct caller caller = callers.items[--callers.count];
    cpu_cursor.block = caller.block;
    run_from(caller.op + 1);
}

// Lanes that wait while others take a branch go on afterwards with the registers that they had.
static void change_lanes(const struct step *last, const struct step *step) {
    size_t bytes = FLAGS * sizeof *slots;
    if (step->from == last->site && last->lanes & ~step->lanes) {
        if (!last->site->parting) last->site->parting = cpu_allocate(bytes);
        memcpy(last->site->parting, slots, bytes);
        last->site->parted_in = warp_serial;
    } else if (step->from && !(step->lanes & last->lanes) && step->from->parted_in == warp_serial) {
        memcpy(slots, step->from->parting, bytes);
    }
}

static void run_block(const struct step *step) {
    if (step->lanes != cpu_cursor.block->lanes) change_lanes(cpu_cursor.block, step);
    uint32_t from = step->from ? cpu_end_of_block(step->from->op + 1) : 0;
    bool has_returned = from && cpu_ops[from].action == RETURN;
    const struct bridge *bridge = cpu_find_bridge(has_returned ? last_end : from, step->site);
    cpu_cursor.block = step;
    tested_loop = step->from && step->from->tests_loop && cpu_ops[from].action == JUMP ? step->from->loop : NULL;
    for (size_t i = bridge->ops.count; i-- > 0;) run(&cpu_ops[bridge->ops.items[i]]);
    run_from(step->site->op + 1);
}

static void begin_warp(struct traced_warp *warp, const struct cuda_cpu_kernel *kernel) {
    cpu_cursor = (struct cursor){warp, warp->steps.items, warp->steps.items, cpu_ops, kernel};
    cpu_forget_values();
    cpu_forget_variables();
    cpu_forget_accesses();
    memset(slots, 0, sizeof slots);
    warp_serial++;
    callers.count = 0;
    last_test = (struct last_test){0};
    flags = last_test.flags;
    for (int i = 0; i < FIXED_VALUES; i++) cpu_emit(OP_nothing, none, none, none);
    slots[STACK_POINTER].id = ON_STACK;
    slots[THREAD_POINTER].id = THREAD_LOCAL;
    slots[PROGRAM_POINTER].id = IN_PROGRAM;
    for (int i = 0; i < 2 * ARGUMENTS; i++) {
        struct value *argument = &slots[i < ARGUMENTS ? FIRST_ARGUMENT + i : FIRST_REAL + i - ARGUMENTS];
        *argument = cpu_emit(OP_nothing, none, none, none);
        argument->is_long = i < ARGUMENTS;
    }
    cpu_cursor.op = &cpu_ops[warp->steps.items->site->op];
    for (int i = 0; i < SETTING_UP; i++) cpu_emit(OP_float, none, none, none);
}

static void translate_warp(struct traced_warp *warp, const struct cuda_cpu_kernel *kernel) {
    begin_warp(warp, kernel);
    while (cpu_cursor.next < warp->steps.items + warp->steps.count) {
        const struct step *step = cpu_cursor.next++;
        if (step->region) {
            cpu_translate_access(step, none, none);  // its basic block was cut out
        } else {
            run_block(step);
        }
    }
}

void cpu_translate(struct sample *sample) {
    cpu_forget_arrays();
    FOR_EACH_BLOCK(block, sample) {
        FOR_EACH_WARP(warp, block, sample) {
            if (!warp->steps.count) continue;
            translate_warp(warp, sample->launch->kernel);
            if (warp == block->warps) sample->registers = (int)larger(sample->registers, cpu_guess_registers());
        }
    }
    sample->local_bytes = cpu_guess_local_bytes();
}
