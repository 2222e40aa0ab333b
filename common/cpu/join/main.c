// join audit fast|check HOST_OUTLINE DEVICE_OUTLINE
// join link fast|check HOST_OUTLINE DEVICE_OUTLINE HOST DEVICE [PTXAS_LOG] >TABLE.c
//
// The first exits with 1 if nvcc would refuse the program. The second changes the objects HOST and DEVICE in place.
#include "join.h"

int main(int argc, char **argv) {
    bool links = argc >= 7 && strcmp(argv[1], "link") == 0;
    if (!links && (argc != 5 || strcmp(argv[1], "audit") != 0))
        cpu_die("usage: join audit|link fast|check HOST_OUTLINE DEVICE_OUTLINE [HOST DEVICE [PTXAS_LOG]]");
    bool checking = strcmp(argv[2], "check") == 0;
    struct object host_outline = read_object(argv[3]), device_outline = read_object(argv[4]);
    if (!links) {
        audit_limits(&device_outline);  // this comes first, since it finds out what kernels use
        audit_device(&device_outline, checking);
        audit_host(&host_outline);
        return errors ? EXIT_FAILURE : EXIT_SUCCESS;
    }
    struct object host = read_object(argv[5]), device = read_object(argv[6]);
    write_table(stdout, &host_outline, &device_outline, &host, &device, argv[7]);
    separate_sides(&host, &device, checking);
    write_object(&host);
    write_object(&device);
    if (fflush(stdout) != 0) cpu_die("Cannot write the table of kernels.");
    return EXIT_SUCCESS;
}
