// The traced code, read back from the program's own file, in a form that is the same for x86-64 and Arm.
#pragma once
#include "cuda_cpu/events.h"

// Integer registers come first, starting with those that hold a call's arguments.
enum slot {
    FIRST_ARGUMENT = 0,
    STACK_POINTER = 31,
    FIRST_REAL = 32,
    FLAGS = 64,
    THREAD_POINTER,   // where thread-local variables such as threadIdx lie
    PROGRAM_POINTER,  // where constants and __device__ variables lie
    ADDRESS,          // this and the next two hold what one machine instruction works out on its way
    INDEX,
    OPERAND,
    NUMBER,  // the op's own
    NO_SLOT,
};

enum action {
    MOVE,
    PACK,  // puts values side by side in one register, or changes a sign
    LOAD,
    STORE,
    ADD,
    SUBTRACT,
    MULTIPLY,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    AND,
    OTHER_LOGIC,
    DIVIDE,  // its number is 1 if it is signed
    COUNT_BITS,
    COMPARE,
    SELECT,
    REAL_COMPARE,
    REAL_ADD,
    REAL_MULTIPLY,
    REAL_FUSED,
    REAL_CHOOSE,  // min, max and the like
    REAL_DIVIDE,
    REAL_ROOT,
    REAL_ROUND,  // to an integer, or between float and double
    TO_REAL,
    BRANCH,
    JUMP,
    CALL,
    RETURN,
};

// A machine instruction is one or more of these. A LOAD's or STORE's address is in[0], and a STORE's value in[1].
struct op {
    uint8_t action, bytes, out, in[3];
    uint32_t target;  // of a branch, jump or call, as the number of an op; 0 if it lies elsewhere
    int64_t number;   // before the ops are linked, that target's address
    const char *address;
    const struct callee *callee;
    struct site *site;  // of a call that can report something
    uint8_t local_use;  // see variables.c
    uint32_t last_sum;  // see values.c
};

// A call that tells of a basic block, or of an access.
struct site {
    uint32_t op, number;
    bool tests_loop;  // its branch decides whether a loop goes round again
    bool is_open;     // it is the latch of a loop that has been seen to end on a test which no compiler could decide
    // Of basic blocks: an order in which each comes before those that follow from it, and each loop is one stretch.
    int rank;                            // an even distance from every other
    struct site *head, *outermost_loop;  // the first blocks of loops that it is in
    struct site *loop;                   // the latch of the innermost: the block that goes back to the head
    LIST(struct site *) latches;         // if it is a head
    uint32_t function;                   // its first op
    LIST(struct site *) next;
    LIST(struct bridge) bridges;
    int visit;
    uint32_t parted_in;     // which warp
    struct value *parting;  // the registers at its end, when the lanes last parted there
};

// The ops that run between the end of one basic block and the site of the next.
struct bridge {
    uint32_t from;
    LIST(uint32_t) ops;  // backwards
};

// disassembly.c

extern struct op *cpu_ops;
extern size_t cpu_op_count, cpu_site_count;
void cpu_read_code(void);  // the first time that it is called
extern struct site_index {
    const char *start;
    size_t size;
    uint32_t *ops;  // for each byte of the code
} cpu_sites;
// Its op; or 0 if it is inside a function that is one step on a GPU.
static inline uint32_t cpu_site_at(const char *address) {
    return within(address, cpu_sites.start, cpu_sites.size) ? cpu_sites.ops[address - cpu_sites.start] : 0;
}
struct op *cpu_add_op(enum action action, int bytes, int out, int first, int second, int64_t number);

// x86.c, arm.c. Each turns one line of objdump's into ops.

void cpu_decode_x86(const char *mnemonic, char *const *operands, int count, uint64_t comment);
void cpu_decode_arm(const char *mnemonic, char *const *operands, int count);

// flow.c

void cpu_order_blocks(uint32_t first_op, uint32_t end);  // of one function
uint32_t cpu_end_of_block(uint32_t op);  // the first from there on that leaves it, or that begins the next
const struct bridge *cpu_find_bridge(uint32_t from, struct site *to);  // from such an end, or from 0 at the start

// callees.c

struct callee {
    enum {
        OWN_FUNCTION,  // traced like the kernel
        BLOCK_HOOK,
        ACCESS_HOOK,
        COPY_HOOK,  // memcpy and memset
        IDLE_HOOK,  // nothing that a GPU does
        ATOMIC_CALL,
        BARRIER_CALL,
        WARP_CALL,
        FENCE_CALL,
        TEXTURE_READ,
        MATRIX_LOAD,
        MATRIX_STORE,
        MATRIX_PRODUCT,
        INTEGER_FUNCTION,
        REAL_FUNCTION,
    } role;
    int operation;   // of a function: see sample.h
    bool is_tagged;  // it is in the traced code, but stands for a step or two of a GPU's
};
const struct callee *cpu_callee_named(const char *symbol, bool is_traced);
