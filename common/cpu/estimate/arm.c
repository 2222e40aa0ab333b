// Turns a 64-bit Arm instruction into ops. An instruction that is not listed here becomes a move, which costs nothing.
#include <ctype.h>

#include "code.h"

struct operand {
    int slot, bytes;
    int64_t number;
};

static struct operand read_operand(const char *text) {
    static const char letters[] = "wxbhsdqv";
    static const int sizes[] = {4, 8, 1, 2, 4, 8, 16, 16};
    const char *letter = strchr(letters, *text);
    if (starts_with(text, "sp")) return (struct operand){STACK_POINTER, 8};
    if (starts_with(text, "tpidr")) return (struct operand){THREAD_POINTER, 8};
    if (!letter || !isdigit(text[1])) return (struct operand){NUMBER, *text == 'x' ? 8 : 4, strtoll(text + 1, NULL, 0)};
    int number = (int)strtol(text + 1, NULL, 10);
    return (struct operand){letter < letters + 2 ? number : FIRST_REAL + number, sizes[letter - letters]};
}

// A last operand such as "lsl #2" or "sxtw #2" shifts the one before it.
static struct operand shifted(struct operand operand, const char *how) {
    const char *amount = how ? strchr(how, '#') : NULL;
    if (!amount) return operand;
    int64_t bits = strtoll(amount + 1, NULL, 0) & 63;
    if (operand.slot == NUMBER)
        return (struct operand){NUMBER, operand.bytes, (int64_t)((uint64_t)operand.number << bits)};
    cpu_add_op(starts_with(how + 1, "sr") ? SHIFT_RIGHT : SHIFT_LEFT, operand.bytes, INDEX, operand.slot, NUMBER, bits);
    return (struct operand){INDEX, operand.bytes};
}

// Such as "ldp x19, x20, [sp, #16]", "str s0, [x1, w2, sxtw #2]" or "ldr w0, [x1], #4".
static void decode_transfer(const char *name, char *const *texts, int count) {
    int place = 0;
    while (place < count && *texts[place] != '[') place++;
    if (place == count) return;
    const char *second = strchr(texts[place], ' '), *third = second ? strchr(second + 1, ' ') : NULL;
    struct operand base = read_operand(texts[place] + 1), offset = {NUMBER};
    if (second) offset = shifted(read_operand(second + 1), third ? third + 1 : NULL);
    cpu_add_op(ADD, 8, ADDRESS, base.slot, offset.slot, offset.number);
    if (strchr(texts[place], '!')) cpu_add_op(MOVE, 8, base.slot, ADDRESS, NO_SLOT, 0);
    for (int i = 0; i < place; i++) {
        struct operand value = read_operand(texts[i]);
        int bytes = name[strlen(name) - 1] == 'b' ? 1 : starts_with(name + strlen(name) - 2, "sw") ? 4 : value.bytes;
        if (*name == 'l') cpu_add_op(LOAD, bytes, value.slot, ADDRESS, NO_SLOT, 0);
        if (*name == 's') cpu_add_op(STORE, bytes, NO_SLOT, ADDRESS, value.slot, 0);
        cpu_add_op(ADD, 8, ADDRESS, ADDRESS, NUMBER, bytes);
    }
    if (place + 1 < count) cpu_add_op(ADD, 8, base.slot, base.slot, NUMBER, read_operand(texts[place + 1]).number);
}

static bool decode_control(const char *name, char *const *texts, int count) {
    int64_t target = count ? (int64_t)strtoull(texts[count - 1], NULL, 16) : 0;
    if (cpu_is_one_of(name, "bl blr")) return cpu_add_op(CALL, 0, FIRST_ARGUMENT, NO_SLOT, NO_SLOT, target);
    if (cpu_is_one_of(name, "ret brk")) return cpu_add_op(RETURN, 0, NO_SLOT, NO_SLOT, NO_SLOT, 0);
    if (cpu_is_one_of(name, "b br")) return cpu_add_op(JUMP, 0, NO_SLOT, NO_SLOT, NO_SLOT, target);
    if (count < 2 && !starts_with(name, "b.")) return true;
    struct operand first = read_operand(texts[0]);
    if (starts_with(name, "adr")) return cpu_add_op(ADD, 8, first.slot, PROGRAM_POINTER, NUMBER, target);
    if (cpu_is_one_of(name, "cbz cbnz tbz tbnz")) {
        cpu_add_op(COMPARE, first.bytes, FLAGS, first.slot, NUMBER, 0);
    } else if (!starts_with(name, "b.")) {
        return strcmp(name, "movk") == 0;
    }
    return cpu_add_op(BRANCH, 0, NO_SLOT, FLAGS, NO_SLOT, target);
}

static const struct {
    enum action action;
    const char *names;
} families[] = {
    {PACK, "ins zip1 fabs fneg"},
    {ADD, "add adds"},
    {SUBTRACT, "sub subs"},
    {MULTIPLY, "mul smull umull smulh umulh madd msub smaddl umaddl smsubl umsubl"},
    {SHIFT_LEFT, "lsl sbfiz ubfiz"},
    {SHIFT_RIGHT, "lsr asr ubfx sbfx"},
    {AND, "and ands"},
    {OTHER_LOGIC, "orr orn eor eon bic bics mvn ror extr bfi bfxil rev"},
    {DIVIDE, "sdiv udiv"},
    {COUNT_BITS, "clz cnt rbit"},
    {COMPARE, "cmp cmn tst ccmp ccmn"},
    {SELECT, "csel csinc csinv csneg cset csetm cinc cneg fcsel"},
    {REAL_COMPARE, "fcmp fcmpe fccmp fccmpe"},
    {REAL_ADD, "fadd fsub fabd"},
    {REAL_MULTIPLY, "fmul fnmul"},
    {REAL_FUSED, "fmadd fmsub fnmadd fnmsub"},
    {REAL_CHOOSE, "fmin fmax fminnm fmaxnm"},
    {REAL_DIVIDE, "fdiv"},
    {REAL_ROOT, "fsqrt"},
    {REAL_ROUND, "fcvt fcvtzs fcvtzu fcvtms fcvtps fcvtas frintm frintp frintz frinta frintx frinti"},
    {TO_REAL, "scvtf ucvtf"},
};

static enum action action_of(const char *name) {
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        if (cpu_is_one_of(name, families[i].names)) return families[i].action;
    }
    return MOVE;
}

// The result comes first, unless it only sets the flags.
void cpu_decode_arm(const char *name, char *const *texts, int count) {
    if (decode_control(name, texts, count)) return;
    if (starts_with(name, "ld") || starts_with(name, "st")) return decode_transfer(name, texts, count);
    enum action action = action_of(name);
    int first = action != COMPARE && action != REAL_COMPARE;
    struct operand out = read_operand(texts[0]), in[3] = {{NO_SLOT}, {NO_SLOT}, {NO_SLOT}};
    for (int i = 0; i < 3 && first + i < count; i++) in[i] = read_operand(texts[first + i]);
    if (in[2].slot == NUMBER && action != REAL_FUSED) {
        if (*texts[first + 2] != '#') in[1] = shifted(in[1], texts[first + 2]);
        in[2].slot = NO_SLOT;
    }
    if (action == MOVE) in[1].slot = NO_SLOT;
    int64_t number = in[1].slot == NUMBER ? in[1].number : in[0].number;
    if (action == DIVIDE) number = *name == 's';
    int bytes = action == MOVE ? (int)smaller(out.bytes, in[0].bytes) : out.bytes;

    if (strcmp(name, "neg") == 0) {
        cpu_add_op(SUBTRACT, bytes, out.slot, NUMBER, in[0].slot, 0);
    } else if (action == MULTIPLY && in[2].slot != NO_SLOT) {
        cpu_add_op(MULTIPLY, bytes, OPERAND, in[0].slot, in[1].slot, 0);
        cpu_add_op(strstr(name, "sub") ? SUBTRACT : ADD, bytes, out.slot, in[2].slot, OPERAND, 0);
    } else {
        struct op *op = cpu_add_op(action, bytes, first ? out.slot : FLAGS, in[0].slot, in[1].slot, number);
        op->in[2] = action == SELECT ? FLAGS : in[2].slot;
    }
    if (cpu_is_one_of(name, "adds subs ands bics")) cpu_add_op(COMPARE, bytes, FLAGS, out.slot, NUMBER, 0);
}
