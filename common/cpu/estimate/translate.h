// The translation of one warp's steps into a GPU's instructions.
//
// It runs the ops that the warp ran, not on numbers but on *values*, which say how much a compiler would know. What
// follows from constants alone costs nothing, since nvcc unrolls such loops and works it out beforehand. Nor does what
// has been worked out already, or a constant added to an address.
#pragma once
#include "sample.h"

// The result of an instruction, plus a constant. The first few instructions stand for nought and three fixed addresses.
enum { CONSTANT, ON_STACK, THREAD_LOCAL, IN_PROGRAM, FIXED_VALUES };
struct value {
    uint32_t id;
    bool is_long;       // it needs two of a GPU's registers
    bool follows_load;  // it depends on data
    bool counts;        // it depends on the counter of a loop that nvcc cannot unroll completely
    bool in_array;      // it points into the thread's own variables, at a place that is known only at run time
    int64_t number;
};

// What is being translated.
extern struct cursor {
    struct traced_warp *warp;
    const struct step *block;
    const struct step *next;  // the first step that has not been dealt with
    const struct op *op;
    const struct cuda_cpu_kernel *kernel;
} cpu_cursor;

// Once steps have been dropped, values may be stale, and nothing new is concluded from them.
static inline bool is_unbroken(void) {
    return !cpu_cursor.warp->unbroken || cpu_cursor.next <= cpu_cursor.warp->steps.items + cpu_cursor.warp->unbroken;
}

// values.c

void cpu_forget_values(void);
static inline struct instruction *instruction_of(struct value value) {
    return &cpu_cursor.warp->instructions.items[value.id];
}
struct value cpu_emit(enum gpu_operation operation, struct value x, struct value y, struct value z);
struct value cpu_emit_once(enum gpu_operation operation, int action, struct value x, struct value y);
struct value cpu_whole(struct value value);  // with its constant added in, which may take an instruction
struct value cpu_compute(enum action action, int bytes, struct value x, struct value y, struct value z);

// variables.c

void cpu_forget_variables(void);  // for each warp
void cpu_forget_arrays(void);     // for each launch
struct value cpu_load_variable(struct value address, int bytes);
void cpu_store_variable(struct value address, int bytes, struct value value);
int cpu_guess_registers(void);
int cpu_guess_local_bytes(void);

// accesses.c

void cpu_forget_accesses(void);
struct value cpu_translate_access(const struct step *step, struct value address, struct value data);
struct value cpu_load(struct value address, int bytes);
void cpu_store(struct value address, int bytes, struct value value);
