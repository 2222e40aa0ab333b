// Makes two objects that were compiled from one source fit into one program.
//
// The device's side gets its own names, so each side keeps its own functions, strings and tables of virtual functions,
// as under nvcc. Its code and its constants are gathered in two sections, by which the runtime tells them from the
// host's.
#include "join.h"

static const char *const device_library[][2] = {
    {"printf", "cuda_cpu_printf"}, {"__assert_fail", "cuda_cpu_assert_fail"},
    {"clock", "cuda_cpu_clock"},   {"malloc", "cuda_cpu_malloc"},
    {"_Znwm", "cuda_cpu_malloc"},  {"_Znam", "cuda_cpu_malloc"},
    {"free", "cuda_cpu_free"},     {"_ZdlPv", "cuda_cpu_free"},
    {"_ZdaPv", "cuda_cpu_free"},   {"_ZdlPvm", "cuda_cpu_free"},
    {"_ZdaPvm", "cuda_cpu_free"},
};

// See ../runtime/instrumented.c and ../runtime/watched_calls.c.
static void watch_call(struct symbol *symbol) {
    if (cpu_is_one_of(symbol->name, "memcpy memmove memset")) {
        rename_symbol(symbol, cpu_format("__tsan_%s", symbol->name));
    } else if (cpu_is_one_of(symbol->name,
                             "__stack_chk_fail sem_post sem_wait pthread_create sincos sincosf modf modff frexp frexpf "
                             "remquo remquof")) {
        rename_symbol(symbol, cpu_format("cpu_watched_%s", symbol->name));
    }
}

static bool is_programs_own(const struct symbol *symbol) { return symbol->section || symbol->elsewhere; }

static void rename_for_device(struct symbol *symbol, const char *suffix) {
    if (is_programs_own(symbol) && *symbol->name && *symbol->name != '$')
        rename_symbol(symbol, cpu_format("%s.%s", symbol->name, suffix));
    for (size_t i = 0; i < COUNT_OF(device_library) && !symbol->section; i++) {
        if (strcmp(symbol->name, device_library[i][0]) == 0) rename_symbol(symbol, device_library[i][1]);
    }
}

static void place_on_device(struct section *section) {
    Elf64_Shdr *header = &section->header;
    if (header->sh_type == SHT_INIT_ARRAY || header->sh_type == SHT_FINI_ARRAY) {  // the host's constructors run once
        header->sh_type = SHT_PROGBITS;
        rename_section(section, ".data.unused");
    } else if (is_code(section)) {
        rename_section(section, "cuda_cpu_code");
    } else if (starts_with(section->name, ".rodata") || starts_with(section->name, ".data.rel.ro")) {
        header->sh_flags = (header->sh_flags & SHF_GROUP) | SHF_ALLOC | SHF_WRITE;
        header->sh_entsize = 0;
        rename_section(section, "cuda_cpu_constants");
    }
}

void finish_device(struct object *device, const char *suffix, bool watched) {
    FOR_EACH(section, device->sections) place_on_device(section);
    FOR_EACH(symbol, device->symbols) {
        rename_for_device(symbol, suffix);
        if (watched && !symbol->section) watch_call(symbol);
    }
    write_object(device);
}

void finish_host(struct object *host, bool watched) {
    FOR_EACH(symbol, host->symbols) {
        // A program may have a cpu_count or a cpu_seconds of its own, which must not meet the runtime's.
        if (is_programs_own(symbol) && starts_with(symbol->name, "cpu_"))
            rename_symbol(symbol, cpu_format("%s.program", symbol->name));
        if (watched && !symbol->section) watch_call(symbol);
    }
    write_object(host);
}
