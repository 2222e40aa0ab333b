// choose [ARCHITECTURE...]
//
// Prints the generation to play for architectures such as sm_86, as nvcc writes it after "sm_". Of several, the oldest
// decides: what passes on it has the best chance on them all. Exits with 2 if one is not an architecture.
#include "../base/base.h"
#include "../base/generations.h"

enum { EXIT_USAGE = 2 };

struct architecture {
    int capability;
    const char *suffix;  // "a" and "f" add instructions that later generations need not have
};

static struct architecture read_architecture(const char *name) {
    const char *number = starts_with(name, "sm_") ? name + strlen("sm_") : "";
    size_t digits = strspn(number, "0123456789");
    const char *suffix = number + digits;
    if (digits < 2 || digits > 3 || (*suffix && !cpu_is_one_of(suffix, "a f"))) {
        fprintf(stderr, "'%s' is not a GPU architecture. Write it as in sm_86.\n", name);
        exit(EXIT_USAGE);
    }
    return (struct architecture){(int)strtol(number, NULL, 10), suffix};
}

static bool is_older(struct architecture x, struct architecture y) {
    return x.capability < y.capability || (x.capability == y.capability && !*x.suffix);
}

static bool has_valid_suffix(struct architecture architecture) {
    return architecture.capability >= (*architecture.suffix == 'f' ? 100 : 90);
}

int main(int argc, char **argv) {
    struct architecture oldest = {USUAL_CAPABILITY, ""};
    for (int i = 1; i < argc; i++) {
        struct architecture next = read_architecture(argv[i]);
        if (i == 1 || is_older(next, oldest)) oldest = next;
    }
    int played = cpu_nearest_generation(oldest.capability)->capability;
    printf("%d%s\n", played, played == oldest.capability && has_valid_suffix(oldest) ? oldest.suffix : "");
    return EXIT_SUCCESS;
}
