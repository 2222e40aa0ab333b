// Every extern __shared__ array starts at the same address. Programs may use that on purpose, so it is a finding only
// when a thread reads, through one name, what was written through that name and then overwritten through another.
#include "check.h"

struct word {
    const char *writer, *overwritten;  // names
    unsigned block_serial;
};

static struct word *words;
static const char *next_element, *next_name;

void cpu_note_dynamic_name(const char *element, const char *name) {
    next_element = element;
    next_name = name;
}

static bool is_same(const char *name, const char *other) { return name && other && strcmp(name, other) == 0; }

void cpu_check_aliases(const struct access *access) {
    if (!next_name) return;
    if (!words) words = cpu_reserve(cpu_properties()->sharedMemPerBlockOptin / 4 * sizeof *words);
    size_t offset = access->address - access->region->base;
    struct word *word = &words[offset / 4];
    if (word->block_serial != cpu_block.serial) *word = (struct word){.block_serial = cpu_block.serial};
    const char *name = access->address == next_element ? next_name : NULL;
    if (is_write(access->kind) && !is_same(name, word->writer)) {
        word->overwritten = name ? word->writer : NULL;
        word->writer = name;
    } else if (!is_write(access->kind) && is_same(name, word->overwritten)) {
        cpu_add_finding(error_at(access->site, "two dynamic shared arrays in one place"),
                        "%s reads byte %zu of `%s`, which a write to `%s` has overwritten.\n"
                        "Every extern __shared__ array starts at the same address. Declare one, and point the others "
                        "past the end of each other.",
                        cpu_thread_name(), offset, name, word->writer);
    }
}
