// frontend [--host] [--device] [--outline] --fast|--check|--profile [--untraced] [--clang] [--no-inlining] INPUT OUTPUT
//
// frontend.h says what it does. It exits with 1 after a complaint about the program. On stdout it prints `volatile` if
// device code uses such memory, since it must then be compiled to take turns. With --includes it only judges
// which headers INPUT includes.
#include <errno.h>
#include <getopt.h>

#include "frontend.h"

struct options options;

static bool read_options(int argc, char **argv) {
    int on[10] = {0};
    const struct option known[] = {{"host", no_argument, &on[0], 1},
                                   {"device", no_argument, &on[1], 1},
                                   {"outline", no_argument, &on[2], 1},
                                   {"check", no_argument, &on[3], 1},
                                   {"clang", no_argument, &on[4], 1},
                                   {"no-inlining", no_argument, &on[5], 1},
                                   {"fast", no_argument, &on[6], 1},
                                   {"profile", no_argument, &on[7], 1},
                                   {"untraced", no_argument, &on[8], 1},
                                   {"includes", no_argument, &on[9], 1},
                                   {0}};
    int result;
    while ((result = getopt_long(argc, argv, "", known, NULL)) == 0) continue;
    options = (struct options){on[0], on[1], on[2], on[3], on[4], on[5], on[7] && !on[8], on[9]};
    return result == -1 && argc - optind == 2;
}

int main(int argc, char **argv) {
    if (!read_options(argc, argv))
        cpu_die("usage: frontend [--host] [--device] [--outline] --fast|--check|--profile [OPTION...] INPUT OUTPUT");
    size_t size;
    char *text = cpu_read_file(argv[optind], &size);
    learn_keywords();
    read_tokens(text, size);
    if (options.only_includes) return complaints ? EXIT_FAILURE : EXIT_SUCCESS;
    if (complaints || !pair_brackets()) return EXIT_FAILURE;
    read_declarations(1, token_count, AT_FILE_SCOPE);
    check_names();
    rewrite_calls();
    if (complaints) return EXIT_FAILURE;

    FILE *out = fopen(argv[optind + 1], "w");
    if (out) write_program(out);
    if (!out || ferror(out) || fclose(out) != 0) cpu_die("Cannot write %s: %s.", argv[optind + 1], strerror(errno));
    if (device_uses_volatile) puts("volatile");
    return EXIT_SUCCESS;
}
