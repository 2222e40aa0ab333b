// join audits a program's outline, and then makes its host side and its device side fit to be linked together.
#pragma once
#include <elf.h>

#include "../base/base.h"
#include "../include/cuda_cpu/marks.h"
#include "../include/cuda_cpu/program.h"

// object.c: an ELF object file

struct section {
    Elf64_Shdr header;
    struct object *object;
    const char *name;
    char *bytes;
    Elf64_Rela *relocations;
    size_t relocation_count;
    struct symbol *holds;  // the function or variable that it was made for, if any
    bool renamed;
};

struct symbol {
    Elf64_Sym entry;
    const char *name;
    struct section *section;   // null if it is defined elsewhere
    struct symbol *elsewhere;  // that definition, if another of the program's files has it
    bool renamed;
    // What the audit has worked out about it
    const struct symbol *offends[2];  // for each side, something that it reaches and should not
    bool judged[2], used_by_kernel;
    size_t visit;
};

struct object {
    const char *path;
    Elf64_Ehdr header;
    LIST(struct section) sections;
    LIST(struct symbol) symbols;
    LIST(struct symbol) added;
    LIST(struct named) by_name;
};

struct object *read_object(const char *path);
void write_object(struct object *object);
struct symbol *find_definition(const struct object *object, const char *name);
size_t add_symbol(struct object *object, const char *name, const struct symbol *same_as);  // returns its number
void rename_symbol(struct symbol *symbol, const char *name);
void rename_section(struct section *section, const char *name);
void pad_section(struct section *section, size_t bytes);
struct symbol *target_of(const struct section *section, const Elf64_Rela *relocation);  // null for a literal
bool is_call(const struct section *section, const Elf64_Rela *relocation);

static inline unsigned binding_of(const struct symbol *symbol) { return ELF64_ST_BIND(symbol->entry.st_info); }

static inline bool is_code(const struct section *section) { return section->header.sh_flags & SHF_EXECINSTR; }
static inline bool is_read_only(const struct section *section) {
    return !(section->header.sh_flags & SHF_WRITE) || starts_with(section->name, ".data.rel.ro");
}
static inline bool is_thread_local(const struct symbol *symbol) {
    return ELF64_ST_TYPE(symbol->entry.st_info) == STT_TLS;
}
// Local to a function, as `static int calls;` is.
static inline bool is_in_function(const struct symbol *symbol) { return starts_with(symbol->name, "_ZZ"); }

static inline bool is_marked(const struct symbol *symbol, enum cuda_cpu_mark mark) {
    return symbol->section && symbol->section->header.sh_addralign == mark &&
           is_code(symbol->section) == (mark <= CUDA_CPU_MARK_KERNEL);
}
static inline bool is_device_variable(const struct symbol *symbol) {
    return is_marked(symbol, CUDA_CPU_MARK_GLOBAL) || is_marked(symbol, CUDA_CPU_MARK_CONSTANT) ||
           is_marked(symbol, CUDA_CPU_MARK_MANAGED);
}

// NOLINTBEGIN(bugprone-macro-parentheses): these declare their first arguments
#define FOR_EACH_RELOCATION(relocation, section)          \
    for (Elf64_Rela *relocation = (section)->relocations; \
         relocation < (section)->relocations + (section)->relocation_count; relocation++)
// Each function and variable that the object defines.
#define FOR_EACH_DEFINITION(each, object) \
    FOR_EACH(its_section, (object)->sections) for (struct symbol *each = its_section->holds; each; each = NULL)
// NOLINTEND(bugprone-macro-parentheses)

// names.c

char *demangled(const char *name);
char *short_name(const char *name);                  // as a reader would write it: add<4>
bool is_constructor(const struct symbol *function);  // or a destructor
char *local_type_in(const char *kernel);
enum origin { OF_PROGRAM, OF_DEVICE_LIBRARY, OF_HOST_LIBRARY, MATHS_OF_OTHER_TYPES };
enum origin origin_of(const struct symbol *function);

// audit.c, limits.c

extern int errors;
struct place {
    const struct section *section;
    size_t offset;
};
__attribute__((format(printf, 4, 5))) void report(struct place place, bool is_error, const char *title,
                                                  const char *format, ...);
struct place place_of_variable(const struct object *outline, const struct symbol *variable);
void audit_host(const struct object *outline);
void audit_device(const struct object *outline, bool checking);

struct needs {
    size_t shared_bytes;
    int most_threads;
    unsigned traits;
    bool takes_function_addresses;
};
struct needs needs_of(struct symbol *kernel);  // and marks what it reaches
bool takes_function_addresses(const struct object *outline);
void audit_limits(const struct object *outline);

// units.c

// What one source file has become. A plain C or C++ file has only a host's side, and most have no untraced copy.
enum part { HOST_OUTLINE, DEVICE_OUTLINE, HOST_SIDE, DEVICE_SIDE, UNTRACED_SIDE, PARTS };
struct unit {
    const char *folder;
    struct object *parts[PARTS];
};
extern struct units {
    struct unit *items;
    size_t count;
} units;
void read_parts(enum part part);
// A template or an inline variable may be in several files. This is the one that the linker keeps.
struct symbol *kept_definition(const struct unit *unit, enum part part, const char *name);

// sides.c, table.c

void write_table(FILE *out);
// Each also writes the object back.
void finish_host(struct object *host, bool watched);
void finish_device(struct object *device, const char *suffix, bool watched);
