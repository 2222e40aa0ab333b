// Has objdump list the traced code, and turns that into ops.
#include <inttypes.h>
#include <unistd.h>

#include "code.h"

enum { MOST_OPERANDS = 6, LONGEST_INSTRUCTION = 15 };

struct op *cpu_ops;
size_t cpu_op_count, cpu_site_count;
struct site_index cpu_sites;

static LIST(struct op) ops;
static LIST(struct function {
    uint32_t first_op;
    bool is_hidden;
}) functions;
static const char *instruction_address;

struct op *cpu_add_op(enum action action, int bytes, int out, int first, int second, int64_t number) {
    APPEND(ops, (struct op){action, bytes, out, {first, second, NO_SLOT}, 0, number, instruction_address});
    return &ops.items[ops.count - 1];
}

// Commas inside brackets belong to one operand.
static int split_operands(char *text, char **operands) {
    int count = 0, depth = 0;
    if (*text) operands[count++] = text;
    for (; *text; text++) {
        depth += (strchr("([{", *text) != NULL) - (strchr(")]}", *text) != NULL);
        if (*text != ',' || depth || count == MOST_OPERANDS) continue;
        *text = '\0';
        operands[count++] = text + 1 + strspn(text + 1, " ");
    }
    return count;
}

// Such as "call   dac0 <name>", or "mov    0x10(%rip),%eax   # 2697c <name>".
static void read_instruction(char *text) {
    char *name = strchr(text, '<'), *comment = strstr(text, "# "), *operands[MOST_OPERANDS];
    if (name) name[strcspn(name, ">@")] = '\0', *name++ = '\0';
    if (comment) *comment++ = '\0';
    text[strcspn(text, "/\n")] = '\0';
    for (char *end = text + strlen(text); end > text && strchr(" \t", end[-1]);) *--end = '\0';
    char *rest = text + strcspn(text, " \t");
    if (*rest) *rest++ = '\0';
    int count = split_operands(rest + strspn(rest, " \t"), operands);

    size_t first = ops.count;
#ifdef __aarch64__
    cpu_decode_arm(text, operands, count);
#else
    cpu_decode_x86(text, operands, count, comment ? strtoull(comment, NULL, 16) : 0);
#endif
    if (ops.count > first && ops.items[ops.count - 1].action == CALL)
        ops.items[ops.count - 1].callee =
            cpu_callee_named(name && !comment ? name : "", name && strstr(name, ".device"));
}

static void read_listing(FILE *listing, uintptr_t load_address) {
    char *line = NULL;
    bool wanted = false;
    for (size_t capacity = 0; getline(&line, &capacity, listing) > 0;) {
        char *rest;
        instruction_address =
            (const char *)program_start + (load_address + strtoull(line, &rest, 16) - (uintptr_t)program_start);
        if (starts_with(rest, " <")) {
            wanted = !strstr(rest, ".untraced");
            rest[strcspn(rest, ">")] = '\0';
            APPEND(functions, (struct function){ops.count, cpu_callee_named(rest + 2, true)->is_tagged});
        } else if (wanted && starts_with(rest, ":\t")) {
            read_instruction(rest + 2);
        }
    }
    free(line);
}

// The first op at or after an address.
static uint32_t op_at(const char *address) {
    size_t low = 1, high = ops.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (ops.items[middle].address < address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < ops.count && address >= cpu_sites.start ? low : 0;
}

// A site is the last byte of its call, which is 5 bytes long on x86-64 and 4 on Arm.
static void add_site(uint32_t number, struct function function) {
    struct op *op = &ops.items[number];
    op->site = cpu_allocate(sizeof *op->site);
    *op->site = (struct site){number, cpu_site_count++, .function = function.first_op};
    uint32_t *entries = &cpu_sites.ops[op->address - cpu_sites.start];
    if (!function.is_hidden) entries[3] = entries[4] = number;
}

static void link_function(struct function function, uint32_t end, uintptr_t load_address) {
    for (uint32_t i = function.first_op; i < end; i++) {
        struct op *op = &ops.items[i];
        if (op->action >= BRANCH && op->number)
            op->target = op_at(program_start + (load_address + op->number - (uintptr_t)program_start));
        if (op->action == CALL) add_site(i, function);
    }
    cpu_order_blocks(function.first_op, end);
}

void cpu_read_code(void) {
    if (cpu_ops) return;
    uintptr_t load_address;
    int program = cpu_open_program(&load_address);
    char *command = cpu_format("LC_ALL=C objdump -d --no-show-raw-insn -j cuda_cpu_code /dev/fd/%d", program);
    FILE *listing = popen(command, "r");                  // NOLINT(cert-env33-c): the command holds only a number
    cpu_add_op(RETURN, 0, NO_SLOT, NO_SLOT, NO_SLOT, 0);  // so that no real op is number 0
    if (listing) read_listing(listing, load_address);
    if (listing) pclose(listing);
    if (ops.count == 1) cpu_die("An estimate needs objdump, which could not list this program. Install binutils.");
    free(command);
    close(program);

    cpu_ops = ops.items;
    cpu_op_count = ops.count;
    cpu_sites.start = cpu_ops[1].address;
    cpu_sites.size = cpu_ops[ops.count - 1].address - cpu_sites.start + LONGEST_INSTRUCTION;
    cpu_sites.ops = cpu_allocate(cpu_sites.size * sizeof *cpu_sites.ops);
    FOR_EACH(function, functions) {
        bool is_last = function + 1 == functions.items + functions.count;
        link_function(*function, is_last ? ops.count : function[1].first_op, load_address);
    }
}
