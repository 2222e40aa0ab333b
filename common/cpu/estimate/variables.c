// A thread's own variables. The CPU keeps many of them on its stack. A GPU keeps them in registers, unless an index is
// known only at run time: such an array lies in *local memory*, which is as far away as global memory.
#include "translate.h"

enum { WORD = 4, WORDS = 2048, MOST_LOCAL_BYTES = 512 << 10, SAVED_BYTES = 64 };

static struct word {
    struct value value;
    unsigned serial;  // of the warp that set it
} words[WORDS];
static unsigned serial;
static int64_t lowest_local, lowest_scattered;  // places on the stack
static const struct value none;

void cpu_forget_variables(void) { serial++; }
void cpu_forget_arrays(void) { lowest_local = lowest_scattered = 0; }

static struct word *word_at(int64_t offset) { return &words[(uint64_t)offset / WORD % WORDS]; }

enum local_use { IN_REGISTERS, SAME_INDEX, OWN_INDICES };

// A compiler puts a function's arrays above its other variables, and below the registers that it saves. So once lanes
// have indexed an array by their own data, what lies there is in local memory whatever its index.
static enum local_use local_use(struct value address) {
    const struct cuda_cpu_kernel *kernel = cpu_cursor.kernel;
    struct op *op = &cpu_ops[cpu_cursor.op - cpu_ops];
    if ((kernel->registers && !kernel->local_bytes) || op->in[0] == STACK_POINTER) return IN_REGISTERS;
    bool is_plausible = address.number < 0 && address.number > -MOST_LOCAL_BYTES;
    if (!is_unbroken() || !is_plausible) return op->local_use;
    op->local_use = address.in_array                                       ? OWN_INDICES
                    : address.counts || address.number >= lowest_scattered ? SAME_INDEX
                                                                           : IN_REGISTERS;
    if (op->local_use == OWN_INDICES && address.number < lowest_scattered) lowest_scattered = address.number;
    if (op->local_use && address.number < lowest_local) lowest_local = address.number;
    return op->local_use;
}

static struct value use_local_memory(enum gpu_operation operation, struct value address, struct value data) {
    struct value result = cpu_emit(operation, address, data, none);
    instruction_of(result)->follows_load = cpu_cursor.op->local_use == OWN_INDICES;
    result.follows_load = true;
    return result;
}

// What has never been stored is one of the kernel's arguments.
struct value cpu_load_variable(struct value address, int bytes) {
    if (local_use(address)) return use_local_memory(OP_local_load, address, none);
    if (address.in_array) return cpu_emit(OP_integer, address, none, none);  // nvcc chooses among registers
    if (word_at(address.number)->serial != serial) {
        struct value argument = cpu_emit(OP_nothing, none, none, none);
        argument.is_long = bytes == 8;
        cpu_store_variable(address, bytes, argument);
    }
    return word_at(address.number)->value;
}

void cpu_store_variable(struct value address, int bytes, struct value value) {
    if (local_use(address)) {
        use_local_memory(OP_local_store, address, value);
        return;
    }
    if (address.in_array) return;
    for (int done = 0; done < bytes && done < WORD * WORDS; done += WORD)
        *word_at(address.number + done) = (struct word){value, serial};
}

// nvcc keeps to 32 if it nearly can, since an SM then holds all its 2048 threads. What takes more is data that stays in
// variables, along with the next of it on its way.
int cpu_guess_registers(void) {
    enum { USUAL = 32, NEARLY = 40, FOR_ADDRESSES = 16 };
    struct map seen = {sizeof(uint64_t)};
    int data = 0;
    for (const struct word *word = words; word < (lowest_local ? word_at(lowest_local) : words + WORDS); word++) {
        if (word->serial != serial || !word->value.follows_load) continue;
        size_t before = seen.count;
        cpu_map_find(&seen, word->value.id);
        if (seen.count > before) data += 1 + word->value.is_long;
    }
    cpu_map_clear(&seen);
    int registers = FOR_ADDRESSES + data * 3 / 2;
    return registers <= NEARLY ? USUAL : registers;
}

int cpu_guess_local_bytes(void) { return (int)larger(-lowest_local, SAVED_BYTES + WORD) - SAVED_BYTES; }
