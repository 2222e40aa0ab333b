// Pairs each kernel and variable of the host's side with the device's, and writes the lists of program.h as C.
#include <ctype.h>

#include "join.h"

// Gives the symbol, which may be static, a second name that the table can use.
static const char *export(FILE *out, struct object *object, const struct symbol *symbol) {
    static int count;
    if (!symbol) return "0";
    const char *name = cpu_format("cuda_cpu_symbol_%d", count++);
    add_symbol(object, name, symbol);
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

static const char *export_code(FILE *out, struct object *side, const struct symbol *kernel) {
    return side ? export(out, side, find_definition(side, kernel->name)) : "0";
}

static char *describe_kernel(FILE *out, const struct symbol *kernel, const struct program *program) {
    const struct symbol *stub = find_definition(program->host, kernel->name);
    if (!stub) cpu_die("The CPU back end lost the kernel %s.", short_name(kernel->name));
    struct symbol *outlined = find_definition(program->device_outline, kernel->name);
    struct needs needs = outlined ? needs_of(program->device_outline, outlined) : (struct needs){0};
    struct count count = count_for(kernel);
    return cpu_format("{\"%s\", %s, %s, %s, %zu, %zu, %d, %d, %d, %d, %u}", short_name(kernel->name),
                      export(out, program->host, stub), export_code(out, program->device, kernel),
                      export_code(out, program->untraced, kernel), (size_t)stub->entry.st_size, needs.shared_bytes,
                      needs.most_threads, count.registers, count.local_bytes, count.spilled_bytes, needs.traits);
}

// Sends one side's uses of a variable to the device's, where there must be only one.
static void redirect(struct object *side, const struct symbol *variable, const char *name) {
    size_t number = add_symbol(side, name, NULL);
    FOR_EACH(section, side->sections) {
        FOR_EACH_RELOCATION(use, section) {
            size_t old = ELF64_R_SYM(use->r_info);
            if (old < side->symbols.count && side->symbols.items[old].section == variable->section)
                use->r_info = ELF64_R_INFO(number, ELF64_R_TYPE(use->r_info));
        }
    }
}

static char *describe_variable(FILE *out, const struct symbol *variable, const struct program *program) {
    struct object *host = program->host, *device = program->device;
    struct symbol *on_device = find_definition(device, variable->name);
    const struct symbol *on_host = is_in_function(variable) ? NULL : find_definition(host, variable->name);
    if (!on_device || !on_device->entry.st_size) return NULL;
    bool is_managed = is_marked(variable, CUDA_CPU_MARK_MANAGED),
         starts_as_zero = on_device->section->header.sh_type == SHT_NOBITS;
    pad_section(on_device->section, CUDA_CPU_VARIABLE_MARGIN);
    on_device->section->header.sh_flags |= SHF_WRITE;
    if (!starts_as_zero) rename_section(on_device->section, ".data.device");
    const char *address = export(out, device, on_device);
    if (is_managed && on_host) redirect(host, on_host, address);
    const struct symbol *untraced = program->untraced ? find_definition(program->untraced, variable->name) : NULL;
    if (untraced) redirect(program->untraced, untraced, address);
    const char *space = is_managed ? "MANAGED" : is_marked(variable, CUDA_CPU_MARK_CONSTANT) ? "CONSTANT" : "DEVICE";
    return cpu_format("{\"%s\", %s, %s, %zu, CUDA_CPU_%s, %d, %d}", short_name(variable->name), address,
                      is_managed ? address : export(out, host, on_host), (size_t)on_device->entry.st_size, space,
                      is_read_only(variable->section), starts_as_zero);
}

void write_table(FILE *out, const struct program *program, const char *ptxas_log) {
    LIST(char *) kernels = {0}, variables = {0};
    size_t size;
    if (ptxas_log) read_counts(cpu_read_file(ptxas_log, &size));
    fputs("#include <cuda_cpu/program.h>\nconst int cuda_cpu_capability = __CUDA_ARCH__ / 10;\n", out);
    FOR_EACH_DEFINITION(symbol, program->host_outline) {
        if (is_marked(symbol, CUDA_CPU_MARK_KERNEL)) APPEND(kernels, describe_kernel(out, symbol, program));
    }
    FOR_EACH_DEFINITION(symbol, program->device_outline) {
        char *entry = is_device_variable(symbol) ? describe_variable(out, symbol, program) : NULL;
        if (entry) APPEND(variables, entry);
    }
    fputs("const struct cuda_cpu_kernel cuda_cpu_kernels[] = {\n", out);
    FOR_EACH(entry, kernels) fprintf(out, "    %s,\n", *entry);
    fputs("    {0}};\nconst struct cuda_cpu_variable cuda_cpu_variables[] = {\n", out);
    FOR_EACH(entry, variables) fprintf(out, "    %s,\n", *entry);
    fputs("    {0}};\n", out);
    free(kernels.items);
    free(variables.items);
}
