// The program's source files, and which of them defines each name that they share.
#include <unistd.h>

#include "join.h"

struct units units;

static struct symbol *first_shared_definition(enum part part, const char *name) {
    FOR_EACH(unit, units) {
        struct symbol *symbol = unit->parts[part] ? find_definition(unit->parts[part], name) : NULL;
        if (symbol && binding_of(symbol) != STB_LOCAL) return symbol;
    }
    return NULL;
}

void read_parts(enum part part) {
    const char *const names[] = {"host-outline", "device-outline", "host", "device", "untraced"};
    FOR_EACH(unit, units) {
        const char *path = cpu_format("%s/%s.o", unit->folder, names[part]);
        if (access(path, F_OK) == 0) unit->parts[part] = read_object(path);
    }
    FOR_EACH(unit, units) {
        if (!unit->parts[part]) continue;
        FOR_EACH(symbol, unit->parts[part]->symbols) {
            if (!symbol->section) symbol->elsewhere = first_shared_definition(part, symbol->name);
        }
    }
}

struct symbol *kept_definition(const struct unit *unit, enum part part, const char *name) {
    struct symbol *own = unit->parts[part] ? find_definition(unit->parts[part], name) : NULL;
    bool is_sole = !own || binding_of(own) == STB_LOCAL || binding_of(own) == STB_GLOBAL;
    return is_sole ? own : first_shared_definition(part, name);
}
