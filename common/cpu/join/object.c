// Reads an ELF object file, lets its names and sizes be changed, and writes it back.
#include <errno.h>

#include "join.h"

struct named {
    const char *name;
    struct symbol *symbol;
};

static struct section *section_of_type(const struct object *object, unsigned type) {
    FOR_EACH(section, object->sections) {
        if (section->header.sh_type == type) return section;
    }
    return NULL;
}

// Numbers that do not fit the file's header are kept in that of section 0.
static struct section *section_names(const struct object *object) {
    size_t number = object->header.e_shstrndx;
    return &object->sections.items[number == SHN_XINDEX ? object->sections.items[0].header.sh_link : number];
}

static void read_sections(struct object *object, char *file) {
    const Elf64_Shdr *headers = (Elf64_Shdr *)(file + object->header.e_shoff);
    size_t count = object->header.e_shnum ? object->header.e_shnum : headers[0].sh_size;
    if (!count) cpu_die("%s has no sections.", object->path);
    for (size_t i = 0; i < count; i++)
        APPEND(object->sections, (struct section){headers[i], object, .bytes = file + headers[i].sh_offset});
    FOR_EACH(section, object->sections) {
        section->name = section_names(object)->bytes + section->header.sh_name;
        if (section->header.sh_type != SHT_RELA) continue;
        struct section *subject = &object->sections.items[section->header.sh_info];
        subject->relocations = (Elf64_Rela *)section->bytes;
        subject->relocation_count = section->header.sh_size / sizeof(Elf64_Rela);
    }
}

static bool is_definition(const struct symbol *symbol) {
    unsigned type = ELF64_ST_TYPE(symbol->entry.st_info);
    return symbol->section && (type == STT_FUNC || type == STT_OBJECT || type == STT_TLS) && *symbol->name != '.';
}

static void read_symbols(struct object *object) {
    const struct section *table = section_of_type(object, SHT_SYMTAB), *far = section_of_type(object, SHT_SYMTAB_SHNDX);
    if (!table) return;
    const char *names = object->sections.items[table->header.sh_link].bytes;
    for (size_t i = 0; i < table->header.sh_size / sizeof(Elf64_Sym); i++) {
        Elf64_Sym entry = ((Elf64_Sym *)table->bytes)[i];
        size_t number = far && entry.st_shndx == SHN_XINDEX ? ((uint32_t *)far->bytes)[i]
                        : entry.st_shndx < SHN_LORESERVE    ? entry.st_shndx
                                                            : 0;
        APPEND(object->symbols,
               (struct symbol){entry, names + entry.st_name, number ? &object->sections.items[number] : NULL});
    }
}

// clang calls a lambda's type 3$_0, 3$_1 and so on, in an order that differs between outputs. The front end tags them.
static const char *without_lambda_numbers(const char *name) {
    if (!strstr(name, "$_")) return name;
    char *plain = cpu_format("%s", name), *out = plain;
    while (*name) {
        if (starts_with(name + 1, "$_")) name += 3 + strspn(name + 3, "0123456789");
        if (*name) *out++ = *name++;
    }
    *out = '\0';
    return plain;
}

static int compare_names(const void *x, const void *y) {
    return strcmp(((const struct named *)x)->name, ((const struct named *)y)->name);
}

struct object *read_object(const char *path) {
    size_t size;
    char *file = cpu_read_file(path, &size);
    if (size < sizeof(Elf64_Ehdr) || memcmp(file, ELFMAG, SELFMAG) != 0 || file[EI_CLASS] != ELFCLASS64)
        cpu_die("%s is no 64-bit ELF file.", path);
    struct object *object = cpu_allocate(sizeof *object);
    *object = (struct object){path, *(Elf64_Ehdr *)file};
    read_sections(object, file);
    read_symbols(object);
    FOR_EACH(symbol, object->symbols) {
        if (!is_definition(symbol)) continue;
        if (!symbol->section->holds && !(symbol->section->header.sh_flags & SHF_MERGE)) symbol->section->holds = symbol;
        APPEND(object->by_name, (struct named){without_lambda_numbers(symbol->name), symbol});
    }
    if (object->by_name.count) qsort(object->by_name.items, object->by_name.count, sizeof(struct named), compare_names);
    return object;
}

struct symbol *find_definition(const struct object *object, const char *name) {
    struct named wanted = {without_lambda_numbers(name), NULL};
    const struct named *found = object->by_name.count ? bsearch(&wanted, object->by_name.items, object->by_name.count,
                                                                sizeof wanted, compare_names)
                                                      : NULL;
    return found ? found->symbol : NULL;
}

struct symbol *target_of(const struct section *section, const Elf64_Rela *relocation) {
    struct symbol *symbol = &section->object->symbols.items[ELF64_R_SYM(relocation->r_info)];
    if (symbol->elsewhere) symbol = symbol->elsewhere;
    return symbol->section ? symbol->section->holds : *symbol->name ? symbol : NULL;
}

bool is_call(const struct section *section, const Elf64_Rela *relocation) {
    unsigned type = ELF64_R_TYPE(relocation->r_info);
    if (section->object->header.e_machine == EM_AARCH64) return type == R_AARCH64_CALL26 || type == R_AARCH64_JUMP26;
    enum { CALL_OPCODE = 0xe8 };
    return type == R_X86_64_PLT32 ||
           (is_code(section) && (unsigned char)section->bytes[relocation->r_offset - 1] == CALL_OPCODE);
}

// Changes

void rename_symbol(struct symbol *symbol, const char *name) {
    symbol->name = name;
    symbol->renamed = true;
}

void rename_section(struct section *section, const char *name) {
    section->name = name;
    section->renamed = true;
}

size_t add_symbol(struct object *object, const char *name, const struct symbol *same_as) {
    struct symbol symbol = same_as ? *same_as : (struct symbol){0};
    symbol.entry.st_info = ELF64_ST_INFO(same_as ? STB_WEAK : STB_GLOBAL, STT_NOTYPE);
    symbol.entry.st_other = STV_HIDDEN;
    rename_symbol(&symbol, name);
    APPEND(object->added, symbol);
    return object->symbols.count + object->added.count - 1;
}

void pad_section(struct section *section, size_t bytes) {
    size_t size = section->header.sh_size;
    if (section->header.sh_type != SHT_NOBITS)
        section->bytes = memcpy(cpu_allocate(size + bytes), section->bytes, size);
    section->header.sh_size += bytes;
}

// A section that is being added to.
struct growing {
    FILE *stream;
    char *bytes;
    size_t size;
};

static void begin_growing(struct growing *growing, const struct section *section, size_t kept) {
    growing->stream = cpu_open_text(&growing->bytes, &growing->size);
    if (kept) fwrite(section->bytes, 1, kept, growing->stream);
}

static void end_growing(struct growing *growing, struct section *section) {
    fclose(growing->stream);
    if (!section) return;
    section->bytes = growing->bytes;
    section->header.sh_size = growing->size;
}

static uint32_t add_string(FILE *strings, const char *text) {
    uint32_t offset = ftell(strings);
    fwrite(text, 1, strlen(text) + 1, strings);
    return offset;
}

static void store_section_names(struct object *object) {
    struct growing names;
    begin_growing(&names, section_names(object), section_names(object)->header.sh_size);
    FOR_EACH(section, object->sections) {
        if (section->renamed) section->header.sh_name = add_string(names.stream, section->name);
    }
    end_growing(&names, section_names(object));
}

static void store_symbols(struct object *object) {
    struct section *table = section_of_type(object, SHT_SYMTAB), *far = section_of_type(object, SHT_SYMTAB_SHNDX);
    if (!table) return;
    struct section *strings = &object->sections.items[table->header.sh_link];
    struct growing names, entries, numbers;
    begin_growing(&names, strings, strings->header.sh_size);
    begin_growing(&entries, NULL, 0);
    begin_growing(&numbers, NULL, 0);
    for (size_t i = 0, count = object->symbols.count; i < count + object->added.count; i++) {
        struct symbol *symbol = i < count ? &object->symbols.items[i] : &object->added.items[i - count];
        uint32_t number = symbol->entry.st_shndx == SHN_XINDEX ? symbol->section - object->sections.items : 0;
        if (symbol->renamed) symbol->entry.st_name = add_string(names.stream, symbol->name);
        fwrite(&symbol->entry, sizeof symbol->entry, 1, entries.stream);
        fwrite(&number, sizeof number, 1, numbers.stream);
    }
    end_growing(&names, strings);
    end_growing(&entries, table);
    end_growing(&numbers, far);
}

static size_t write_aligned(FILE *out, const void *bytes, size_t size) {
    size_t offset = round_up(ftell(out), sizeof(uint64_t));
    fseek(out, (long)offset, SEEK_SET);
    fwrite(bytes, 1, size, out);
    return offset;
}

void write_object(struct object *object) {
    store_section_names(object);
    store_symbols(object);
    FILE *out = fopen(object->path, "wb");
    if (!out) cpu_die("Cannot write %s: %s.", object->path, strerror(errno));
    fwrite(&object->header, sizeof object->header, 1, out);
    FOR_EACH(section, object->sections) {
        Elf64_Shdr *header = &section->header;
        if (header->sh_type != SHT_NOBITS && header->sh_type != SHT_NULL)
            header->sh_offset = write_aligned(out, section->bytes, header->sh_size);
    }
    object->header.e_shoff = write_aligned(out, "", 0);
    FOR_EACH(section, object->sections) fwrite(&section->header, sizeof section->header, 1, out);
    fseek(out, 0, SEEK_SET);
    fwrite(&object->header, sizeof object->header, 1, out);
    if (ferror(out) || fclose(out) != 0) cpu_die("Cannot write %s: %s.", object->path, strerror(errno));
}
