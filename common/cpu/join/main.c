// join audit|link fast|check|profile FOLDER...
//
// Each FOLDER holds the objects that compile.sh has made of one source file. `audit` exits with 1 if nvcc would refuse
// the program. `link` changes the objects in place, and prints the table of kernels and variables, as C.
#include "join.h"

static int audit(const char *mode) {
    // The limits come first, since they find out what kernels use.
    FOR_EACH(unit, units) {
        if (unit->parts[DEVICE_OUTLINE]) audit_limits(unit->parts[DEVICE_OUTLINE]);
    }
    FOR_EACH(unit, units) {
        if (!unit->parts[DEVICE_OUTLINE]) continue;
        audit_device(unit->parts[DEVICE_OUTLINE], strcmp(mode, "check") == 0);
        audit_host(unit->parts[HOST_OUTLINE]);
    }
    return errors ? EXIT_FAILURE : EXIT_SUCCESS;
}

// A pointer to a function would lead from one copy of the device's side into the other, whose shared memory differs.
static void drop_untraced_unless_whole(void) {
    bool is_whole = true;
    FOR_EACH(unit, units) {
        const struct object *outline = unit->parts[DEVICE_OUTLINE];
        if (outline && (!unit->parts[UNTRACED_SIDE] || takes_function_addresses(outline))) is_whole = false;
    }
    FOR_EACH(unit, units) {
        if (is_whole || !unit->parts[UNTRACED_SIDE]) continue;
        remove(unit->parts[UNTRACED_SIDE]->path);
        unit->parts[UNTRACED_SIDE] = NULL;
    }
}

static int link_sides(const char *mode) {
    for (enum part part = HOST_SIDE; part < PARTS; part++) read_parts(part);
    drop_untraced_unless_whole();
    write_table(stdout);
    FOR_EACH(unit, units) {
        finish_host(unit->parts[HOST_SIDE], strcmp(mode, "check") == 0);
        if (unit->parts[DEVICE_SIDE]) finish_device(unit->parts[DEVICE_SIDE], "device", strcmp(mode, "fast") != 0);
        if (unit->parts[UNTRACED_SIDE]) finish_device(unit->parts[UNTRACED_SIDE], "untraced", false);
    }
    if (fflush(stdout) != 0) cpu_die("Cannot write the table of kernels.");
    return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    if (argc < 4 || !cpu_is_one_of(argv[1], "audit link"))
        cpu_die("usage: join audit|link fast|check|profile FOLDER...");
    units = (struct units){cpu_allocate((argc - 3) * sizeof(struct unit)), argc - 3};
    for (size_t i = 0; i < units.count; i++) units.items[i].folder = argv[3 + i];
    read_parts(HOST_OUTLINE);
    read_parts(DEVICE_OUTLINE);
    return strcmp(argv[1], "audit") == 0 ? audit(argv[2]) : link_sides(argv[2]);
}
