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

// How many registers they would fill.
int cpu_count_variables(void) {
    struct map seen = {sizeof(uint64_t)};
    size_t longs = 0;
    for (const struct word *word = words; word < words + WORDS; word++) {
        if (word->serial != serial || word->value.id < FIXED_VALUES || instruction_of(word->value)->op == cpu_ops) continue;
        size_t before = seen.count;
        cpu_map_find(&seen, word->value.id);
        longs += seen.count > before && word->value.is_long;
    }
    int count = (int)(seen.count + longs);
    cpu_map_clear(&seen);
    return count;
}
