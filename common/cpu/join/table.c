// Pairs each kernel and variable of the host's side with the device's, and writes the lists of program.h as C.
#include <ctype.h>
#include <unistd.h>

#include "join.h"

// Gives the symbol, which may be static, a second name that the table can use.
static const char *export(FILE *out, const struct symbol *symbol) {
    static int count;
    if (!symbol) return "0";
    const char *name = cpu_format("cuda_cpu_symbol_%d", count++);
    add_symbol(symbol->section->object, name, symbol);
    fprintf(out, "extern char %s[];\n", name);
    return name;
}

// ptxas says "Compiling entry function 'NAME'", then "N bytes stack frame, N bytes spill stores", and then "Used N
// registers". It names a static kernel a little differently, so names are compared as a reader would write them.
struct count {
    char *kernel;
    int registers, local_bytes, spilled_bytes;
};
static LIST(struct count) counts;

static int number_before(const char *text, const char *words) {
    const char *end = strstr(text, words);
    while (end && end > text && isdigit(end[-1])) end--;
    return end ? (int)strtol(end, NULL, 10) : 0;
}

static void read_counts(char *log) {
    const char entry[] = "entry function '";
    for (char *name = strstr(log, entry), *rest; name && (rest = strchr(name + strlen(entry), '\''));
         name = strstr(rest, entry)) {
        *rest++ = '\0';
        APPEND(counts,
               (struct count){demangled(name + strlen(entry)), number_before(rest, " registers"),
                              number_before(rest, " bytes stack frame"), number_before(rest, " bytes spill stores")});
    }
}

static struct count count_for(const struct symbol *kernel) {
    const char *name = demangled(kernel->name);
    struct count most = {0};
    FOR_EACH(count, counts) {
        if (strcmp(count->kernel, name) == 0 && count->registers > most.registers) most = *count;
    }
    return most;
}

// A stub mentions the function that can call it with an array of arguments: see launch.h.
static const struct symbol *unpacker_of(const struct unit *unit, const struct symbol *kernel) {
    const struct section *stub = find_definition(unit->parts[HOST_SIDE], kernel->name)->section;
    FOR_EACH_RELOCATION(use, stub) {
        const struct symbol *target = target_of(stub, use);
        if (target && starts_with(target->name, "_ZN8cuda_cpu6unpackI"))
            return kept_definition(unit, HOST_SIDE, target->name);
    }
    return NULL;
}

static char *describe_kernel(FILE *out, const struct symbol *kernel, const struct unit *unit) {
    const struct symbol *stub = kept_definition(unit, HOST_SIDE, kernel->name);
    if (!stub) cpu_die("The CPU back end lost the kernel %s.", short_name(kernel->name));
    if (stub->section->object != unit->parts[HOST_SIDE]) return NULL;
    struct symbol *outlined = find_definition(unit->parts[DEVICE_OUTLINE], kernel->name);
    struct needs needs = outlined ? needs_of(outlined) : (struct needs){0};
    struct count count = count_for(kernel);
    return cpu_format("{\"%s\", %s, %s, %s, %s, %zu, %zu, %d, %d, %d, %d, %u}", short_name(kernel->name),
                      export(out, stub), export(out, kept_definition(unit, DEVICE_SIDE, kernel->name)),
                      export(out, kept_definition(unit, UNTRACED_SIDE, kernel->name)),
                      export(out, unpacker_of(unit, kernel)), (size_t)stub->entry.st_size, needs.shared_bytes,
                      needs.most_threads, count.registers, count.local_bytes, count.spilled_bytes, needs.traits);
}

static bool stands_for(const struct symbol *symbol, const struct symbol *variable) {
    bool is_repeat = symbol->section && binding_of(symbol) != STB_LOCAL && binding_of(symbol) != STB_GLOBAL &&
                     strcmp(symbol->name, variable->name) == 0;
    return symbol->section == variable->section || symbol->elsewhere == variable || is_repeat;
}

// Sends one side's uses of a variable, in every file, to the device's, where there must be only one.
static void redirect(enum part part, const struct symbol *variable, const char *name) {
    FOR_EACH(unit, units) {
        struct object *side = unit->parts[part];
        if (!side) continue;
        size_t number = add_symbol(side, name, NULL);
        FOR_EACH(section, side->sections) {
            FOR_EACH_RELOCATION(use, section) {
                size_t old = ELF64_R_SYM(use->r_info);
                if (old < side->symbols.count && stands_for(&side->symbols.items[old], variable))
                    use->r_info = ELF64_R_INFO(number, ELF64_R_TYPE(use->r_info));
            }
        }
    }
}

// Without -rdc, nvcc lets two files each have a variable of one name.
static void keep_apart(const struct unit *unit, const struct symbol *variable) {
    bool is_taken = false;
    for (const struct unit *earlier = units.items; earlier < unit; earlier++)
        is_taken |= kept_definition(earlier, DEVICE_OUTLINE, variable->name) != NULL;
    for (enum part part = HOST_SIDE; part < PARTS && is_taken; part++) {
        struct symbol *own = kept_definition(unit, part, variable->name);
        if (own) rename_symbol(own, cpu_format("%s.%td", own->name, unit - units.items));
    }
}

static char *describe_variable(FILE *out, const struct symbol *variable, const struct unit *unit) {
    struct symbol *on_device = kept_definition(unit, DEVICE_SIDE, variable->name);
    const struct symbol *on_host = is_in_function(variable) ? NULL : kept_definition(unit, HOST_SIDE, variable->name);
    if (!on_device || !on_device->entry.st_size || on_device->section->object != unit->parts[DEVICE_SIDE]) return NULL;
    bool is_managed = is_marked(variable, CUDA_CPU_MARK_MANAGED),
         starts_as_zero = on_device->section->header.sh_type == SHT_NOBITS;
    pad_section(on_device->section, CUDA_CPU_VARIABLE_MARGIN);
    on_device->section->header.sh_flags |= SHF_WRITE;
    if (!starts_as_zero) rename_section(on_device->section, ".data.device");
    const char *address = export(out, on_device);
    if (is_managed && on_host) redirect(HOST_SIDE, on_host, address);
    const struct symbol *untraced = kept_definition(unit, UNTRACED_SIDE, variable->name);
    if (untraced) redirect(UNTRACED_SIDE, untraced, address);
    keep_apart(unit, variable);
    const char *space = is_managed ? "MANAGED" : is_marked(variable, CUDA_CPU_MARK_CONSTANT) ? "CONSTANT" : "DEVICE";
    return cpu_format("{\"%s\", %s, %s, %zu, CUDA_CPU_%s, %d, %d}", short_name(variable->name), address,
                      is_managed ? address : export(out, on_host), (size_t)on_device->entry.st_size, space,
                      is_read_only(variable->section), starts_as_zero);
}

static LIST(char *) kernels, variables;

static void describe_unit(FILE *out, const struct unit *unit) {
    const char *said = cpu_format("%s/ask_nvcc.log", unit->folder);
    size_t size;
    counts.count = 0;
    if (access(said, F_OK) == 0) read_counts(cpu_read_file(said, &size));
    FOR_EACH_DEFINITION(symbol, unit->parts[HOST_OUTLINE]) {
        char *entry = is_marked(symbol, CUDA_CPU_MARK_KERNEL) ? describe_kernel(out, symbol, unit) : NULL;
        if (entry) APPEND(kernels, entry);
    }
    FOR_EACH_DEFINITION(symbol, unit->parts[DEVICE_OUTLINE]) {
        char *entry = is_device_variable(symbol) ? describe_variable(out, symbol, unit) : NULL;
        if (entry) APPEND(variables, entry);
    }
}

void write_table(FILE *out) {
    fputs("#include <cuda_cpu/program.h>\nconst int cuda_cpu_capability = __CUDA_ARCH__ / 10;\n", out);
    FOR_EACH(unit, units) {
        if (unit->parts[HOST_OUTLINE]) describe_unit(out, unit);
    }
    fputs("const struct cuda_cpu_kernel cuda_cpu_kernels[] = {\n", out);
    FOR_EACH(entry, kernels) fprintf(out, "    %s,\n", *entry);
    fputs("    {0}};\nconst struct cuda_cpu_variable cuda_cpu_variables[] = {\n", out);
    FOR_EACH(entry, variables) fprintf(out, "    %s,\n", *entry);
    fputs("    {0}};\n", out);
}
