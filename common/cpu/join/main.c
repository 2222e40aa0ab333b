// join audit|link fast|check|profile FOLDER
//
// FOLDER holds the objects that compile.sh has made. `audit` exits with 1 if nvcc would refuse the program. `link`
// changes the objects in place, and prints the table of kernels and variables, as C.
#include <unistd.h>

#include "join.h"

static struct object *read_side(const char *folder, const char *name) {
    struct object object = read_object(cpu_format("%s/%s.o", folder, name));
    return memcpy(cpu_allocate(sizeof object), &object, sizeof object);
}

// A pointer to a function would lead from one copy of the device's side into the other, whose shared memory differs.
static struct object *read_untraced(const char *folder, const struct object *device_outline) {
    const char *path = cpu_format("%s/untraced.o", folder);
    if (takes_function_addresses(device_outline)) remove(path);
    return access(path, F_OK) == 0 ? read_side(folder, "untraced") : NULL;
}

int main(int argc, char **argv) {
    if (argc != 4 || !cpu_is_one_of(argv[1], "audit link")) cpu_die("usage: join audit|link fast|check|profile FOLDER");
    const char *mode = argv[2], *folder = argv[3];
    struct program program = {read_side(folder, "host-outline"), read_side(folder, "device-outline")};
    if (strcmp(argv[1], "audit") == 0) {
        audit_limits(program.device_outline);  // this comes first, since it finds out what kernels use
        audit_device(program.device_outline, strcmp(mode, "check") == 0);
        audit_host(program.host_outline);
        return errors ? EXIT_FAILURE : EXIT_SUCCESS;
    }
    program.host = read_side(folder, "host");
    program.device = read_side(folder, "device");
    program.untraced = read_untraced(folder, program.device_outline);
    const char *said = cpu_format("%s/ask_nvcc.log", folder);
    write_table(stdout, &program, access(said, F_OK) == 0 ? said : NULL);
    finish_host(program.host, strcmp(mode, "check") == 0);
    finish_device(program.device, "device", strcmp(mode, "fast") != 0);
    if (program.untraced) finish_device(program.untraced, "untraced", false);
    if (fflush(stdout) != 0) cpu_die("Cannot write the table of kernels.");
    return EXIT_SUCCESS;
}
