// Turns an x86-64 instruction into ops. An instruction that is not listed here becomes a move, which costs nothing.
#include "code.h"

enum { RAX = 8, RDX = 2 };

struct operand {
    int slot, bytes;  // NO_SLOT for memory, whose address is then in ADDRESS
    int64_t number;
};

static struct operand read_register(const char *text) {
    static const char *const names[][5] = {
        {"rdi", "edi", "di", "dil"},      {"rsi", "esi", "si", "sil"},     {"rdx", "edx", "dx", "dl", "dh"},
        {"rcx", "ecx", "cx", "cl", "ch"}, {"r8", "r8d", "r8w", "r8b"},     {"r9", "r9d", "r9w", "r9b"},
        {"rbx", "ebx", "bx", "bl", "bh"}, {"rbp", "ebp", "bp", "bpl"},     {"rax", "eax", "ax", "al", "ah"},
        {"r10", "r10d", "r10w", "r10b"},  {"r11", "r11d", "r11w", "r11b"}, {"r12", "r12d", "r12w", "r12b"},
        {"r13", "r13d", "r13w", "r13b"},  {"r14", "r14d", "r14w", "r14b"}, {"r15", "r15d", "r15w", "r15b"}};
    size_t length = strcspn(++text, ",)");
    if (starts_with(text + 1, "mm"))
        return (struct operand){FIRST_REAL + atoi(text + 3) % 32, *text == 'x' ? 16 : 32};  // NOLINT(cert-err34-c)
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        for (int part = 0; part < 5 && names[i][part]; part++) {
            if (strncmp(text, names[i][part], length) == 0 && !names[i][part][length])
                return (struct operand){(int)i, part < 4 ? 8 >> part : 1};
        }
    }
    return (struct operand){starts_with(text, "rip") ? PROGRAM_POINTER : STACK_POINTER, 8};
}

// Such as 0x80(%rsp,%r14,4) or %fs:0x4(%rax).
static void work_out_address(const char *text, uint64_t comment) {
    bool is_thread_local = starts_with(text, "%fs:");
    if (*text == '%') text += strlen("%fs:");
    char *rest;
    int64_t offset = (int64_t)strtoull(text, &rest, 16);
    int base = starts_with(rest, "(%") ? read_register(rest + 1).slot : NO_SLOT;
    if (base == PROGRAM_POINTER) offset = (int64_t)comment;
    cpu_add_op(ADD, 8, ADDRESS, base, NUMBER, offset);
    const char *index = strchr(rest, ',');
    if (index) {
        cpu_add_op(MULTIPLY, 8, INDEX, read_register(index + 1).slot, NUMBER, strrchr(rest, ',')[1] - '0');
        cpu_add_op(ADD, 8, ADDRESS, ADDRESS, INDEX, 0);
    }
    if (is_thread_local) cpu_add_op(ADD, 8, ADDRESS, ADDRESS, THREAD_POINTER, 0);
}

static struct operand read_operand(const char *text, uint64_t comment) {
    if (*text == '$') return (struct operand){NUMBER, 0, (int64_t)strtoull(text + 1, NULL, 16)};
    if (strcmp(text, "%fs:0x0") == 0) return (struct operand){THREAD_POINTER, 8};
    if (*text == '%' && !strchr(text, ':')) return read_register(text);
    work_out_address(text, comment);
    return (struct operand){NO_SLOT};
}

// Each is known by how its name begins, without the v of AVX. The first that fits counts.
static const struct family {
    const char *starts;
    enum action action;
    bool needs_ending;  // it must end in ss, sd, ps or pd
} families[] = {
    {"add sub", REAL_ADD, true},
    {"mul", REAL_MULTIPLY, true},
    {"div", REAL_DIVIDE, true},
    {"sqrt", REAL_ROOT, true},
    {"min max cmp blendv", REAL_CHOOSE, true},
    {"and or xor unpck shuf insert blend", PACK, true},
    {"fm fnm", REAL_FUSED},
    {"comis ucomis", REAL_COMPARE},
    {"cvtsi cvtdq", TO_REAL},
    {"cvt round", REAL_ROUND},
    {"movlhps movhlps punpck pinsr pxor pand por", PACK},
    {"add adc inc padd", ADD},
    {"sub dec psub", SUBTRACT},
    {"imul mul pmul", MULTIPLY},
    {"shl sal", SHIFT_LEFT},
    {"shr sar", SHIFT_RIGHT},
    {"and", AND},
    {"or xor not rol ror bswap btr bts btc", OTHER_LOGIC},
    {"idiv div", DIVIDE},
    {"bsf bsr tzcnt lzcnt popcnt", COUNT_BITS},
    {"cmp test bt", COMPARE},
    {"cmov set sbb", SELECT},
};

static bool starts_with_any(const char *name, const char *starts) {
    for (size_t length; *starts; starts += length + (starts[length] == ' ')) {
        length = strcspn(starts, " ");
        if (strncmp(name, starts, length) == 0) return true;
    }
    return false;
}

static bool has_real_ending(const char *name) {
    return strlen(name) > 3 && cpu_is_one_of(name + strlen(name) - 2, "ss sd ps pd");
}

static enum action action_of(const char *name) {
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        if ((!families[i].needs_ending || has_real_ending(name)) && starts_with_any(name, families[i].starts))
            return families[i].action;
    }
    return MOVE;
}

static int bytes_of(const char *name, enum action action, const struct operand *operands, int count) {
    char last = name[strlen(name) - 1];
    if (has_real_ending(name) && (action != MOVE || name[strlen(name) - 2] == 's')) return last == 'd' ? 8 : 4;
    if (starts_with_any(name, "movlp movhp movq")) return 8;
    if (starts_with_any(name, "movsl movsb movsw movz") || strcmp(name, "movd") == 0) return 4;
    while (count--) {
        if (operands[count].bytes) return operands[count].bytes;
    }
    return last == 'q' ? 8 : last == 'b' ? 1 : 4;
}

static bool decode_control(const char *name, char *const *operands, int count) {
    int64_t target = count ? (int64_t)strtoull(operands[0], NULL, 16) : 0;
    if (starts_with(name, "call")) return cpu_add_op(CALL, 8, RAX, NO_SLOT, NO_SLOT, target);
    if (starts_with_any(name, "ret ud2")) return cpu_add_op(RETURN, 8, NO_SLOT, NO_SLOT, NO_SLOT, 0);
    if (*name == 'j') return cpu_add_op(starts_with(name, "jmp") ? JUMP : BRANCH, 0, NO_SLOT, FLAGS, NO_SLOT, target);
    if (starts_with_any(name, "cltd cqto")) return cpu_add_op(MOVE, 8, RDX, NUMBER, NO_SLOT, 0);
    return count == 0 || starts_with_any(name, "nop cs data16 rep lock xchg");
}

static bool decode_special(const char *name, enum action action, const struct operand *operands, int count, int bytes) {
    int first = operands[0].slot == NO_SLOT ? OPERAND : operands[0].slot;
    if (starts_with(name, "push")) {
        cpu_add_op(ADD, 8, STACK_POINTER, STACK_POINTER, NUMBER, -8);
        return cpu_add_op(STORE, 8, NO_SLOT, STACK_POINTER, first, operands[0].number);
    }
    if (starts_with(name, "pop") && action == MOVE) {
        cpu_add_op(LOAD, 8, first, STACK_POINTER, NO_SLOT, 0);
        return cpu_add_op(ADD, 8, STACK_POINTER, STACK_POINTER, NUMBER, 8);
    }
    if (starts_with(name, "neg")) return cpu_add_op(SUBTRACT, bytes, first, NUMBER, first, 0);
    if (count == 1 && (action == DIVIDE || action == MULTIPLY)) {
        cpu_add_op(action, bytes, RAX, RAX, first, *name == 'i');
        return cpu_add_op(MOVE, bytes, RDX, RAX, NO_SLOT, 0);
    }
    bool cancels = count >= 2 && operands[0].slot == operands[1].slot && starts_with_any(name, "xor pxor");
    return cancels && cpu_add_op(MOVE, bytes, operands[count - 1].slot, NUMBER, NO_SLOT, 0);
}

// The sources come first and the result last. With two operands, the last is also the left-hand source.
static void decode_plain(const char *name, enum action action, const struct operand *operands, int count, int bytes) {
    int slots[4] = {0}, last = count - 1;
    for (int i = 0; i < count; i++) slots[i] = operands[i].slot == NO_SLOT ? OPERAND : operands[i].slot;
    int64_t number = bytes == 4 ? (int32_t)operands[0].number : operands[0].number;
    bool has_one_source = action == MOVE || action == COUNT_BITS || action >= REAL_ROOT;
    int source = slots[0] == NUMBER && count > 2 && (has_one_source || action != MULTIPLY);  // that number is a mode
    bool only_compares = action == COMPARE || action == REAL_COMPARE;

    struct op *op;
    if (has_one_source) {
        op = cpu_add_op(action, bytes, slots[last], slots[source], NO_SLOT, number);
    } else if (count == 1) {
        op = cpu_add_op(action, bytes, slots[0], action == SELECT ? NO_SLOT : slots[0], NUMBER, 1);
    } else {
        op = cpu_add_op(action, bytes, only_compares ? FLAGS : slots[last], slots[source + 1], slots[source], number);
    }
    if (action == REAL_FUSED) op->in[2] = slots[last];
    if (action == SELECT) op->in[2] = FLAGS;
    if (starts_with(name, "blendv")) op->in[2] = slots[source + 2 < count ? source + 2 : last];
    if (action >= ADD && action <= OTHER_LOGIC) cpu_add_op(COMPARE, bytes, FLAGS, slots[last], NUMBER, 0);
    if (operands[last].slot == NO_SLOT && !only_compares) cpu_add_op(STORE, bytes, NO_SLOT, ADDRESS, OPERAND, 0);
}

void cpu_decode_x86(const char *mnemonic, char *const *texts, int count, uint64_t comment) {
    const char *name = mnemonic + (*mnemonic == 'v');
    if (decode_control(name, texts, count) || count < 1 || count > 4) return;
    struct operand operands[4] = {0};
    for (int i = 0; i < count; i++) operands[i] = read_operand(texts[i], comment);
    if (starts_with(name, "lea")) {
        cpu_add_op(MOVE, operands[count - 1].bytes, operands[count - 1].slot, ADDRESS, NO_SLOT, 0);
        return;
    }
    if (starts_with_any(name, "movzb movzw") && operands[0].slot != NO_SLOT) {
        cpu_add_op(AND, 4, operands[1].slot, operands[0].slot, NUMBER,
                   strchr(texts[0], 'h')    ? 0xff00
                   : operands[0].bytes == 1 ? 0xff
                                            : 0xffff);
        return;
    }
    enum action action = action_of(name);
    int bytes = bytes_of(name, action, operands, count);
    for (int i = 0; i < count; i++) {
        bool is_only_written = i == count - 1 && ((action == MOVE && count > 1) || starts_with(name, "set"));
        if (operands[i].slot == NO_SLOT && !is_only_written) cpu_add_op(LOAD, bytes, OPERAND, ADDRESS, NO_SLOT, 0);
    }
    if (!decode_special(name, action, operands, count, bytes)) decode_plain(name, action, operands, count, bytes);
}
