// A thread's own variables. The CPU keeps many of them on its stack. A GPU keeps them in registers, unless an index is
// known only at run time: such an array lies in *local memory*, which is as far away as global memory.
#include "translate.h"

enum { WORD = 4, WORDS = 2048 };

static struct word {
    struct value value;
    unsigned serial;  // of the warp that set it
} words[WORDS];
static unsigned serial;
static const struct value none;

void cpu_forget_variables(void) { serial++; }

static struct word *word_at(int64_t offset) { return &words[(uint64_t)offset / WORD % WORDS]; }

static bool is_local_memory(struct value address) { return address.in_array || address.counts; }

static struct value use_local_memory(struct value address, struct value data) {
    struct value result = cpu_emit(OP_local_access, address, data, none);
    instruction_of(result)->follows_load = address.in_array;
    result.follows_load = true;
    return result;
}

// What has never been stored is one of the kernel's arguments.
struct value cpu_load_variable(struct value address, int bytes) {
    if (is_local_memory(address)) return use_local_memory(address, none);
    if (word_at(address.number)->serial != serial) {
        struct value argument = cpu_emit(OP_nothing, none, none, none);
        argument.is_long = bytes == 8;
        cpu_store_variable(address, bytes, argument);
    }
    return word_at(address.number)->value;
}

void cpu_store_variable(struct value address, int bytes, struct value value) {
    if (is_local_memory(address)) {
        use_local_memory(address, value);
        return;
    }
    for (int done = 0; done < bytes && done < WORD * WORDS; done += WORD) *word_at(address.number + done) = (struct word){value, serial};
}

// nvcc keeps to 32 if it nearly can, since an SM then holds all its 2048 threads. What takes more is data that stays in
// variables, along with the next of it on its way.
int cpu_guess_registers(void) {
    enum { USUAL = 32, NEARLY = 40, FOR_ADDRESSES = 16 };
    struct map seen = {sizeof(uint64_t)};
    int data = 0;
    for (const struct word *word = words; word < words + WORDS; word++) {
        if (word->serial != serial || !word->value.follows_load) continue;
        size_t before = seen.count;
        cpu_map_find(&seen, word->value.id);
        if (seen.count > before) data += 1 + word->value.is_long;
    }
    cpu_map_clear(&seen);
    int registers = FOR_ADDRESSES + data * 3 / 2;
    return registers <= NEARLY ? USUAL : registers;
}
