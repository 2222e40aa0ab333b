// Compares printf's format with its arguments.
//
// A kernel's printf packs its arguments, and the host unpacks them by the format. So an argument of the wrong size, or
// a conversion that CUDA does not know, spoils every argument after it too. On the host, a wrong size does no harm.
#include "check.h"

enum { MOST_ARGUMENTS = 32 };

struct conversion {
    const char *text, *size;  // the second points at its h, l, z and so on
    int length;
    int stars;
    char letter;
};

static const char *read_conversion(const char *percent, struct conversion *conversion) {
    const char *size = percent + 1 + strspn(percent + 1, "-+ #0123456789.*'$");
    const char *letter = size + strspn(size, "hlLztj");
    *conversion = (struct conversion){percent, size, (int)(letter - percent) + (*letter != '\0'), 0, *letter};
    for (const char *character = percent; character < size; character++) conversion->stars += *character == '*';
    return percent + conversion->length;
}

static bool holds_text(const struct conversion *conversion, const char *text) {
    return memmem(conversion->text, conversion->length, text, strlen(text));
}

// As an H100 behaves with CUDA 13.0. Some conversions come out right themselves, and spoil only what follows.
static bool is_beyond_cuda(const struct conversion *conversion, bool is_last) {
    if (holds_text(conversion, ".*") || holds_text(conversion, "$") || *conversion->size == 'L') return true;
    return !is_last &&
           (strchr("ztj", *conversion->size) || holds_text(conversion, "hh") || holds_text(conversion, "'"));
}

// What the argument should have been, or null if it fits.
static const char *mismatch(const struct conversion *conversion, const struct cuda_cpu_print_argument *argument) {
    if (strchr("fFeEgGaA", conversion->letter)) return argument->type == CUDA_CPU_REAL ? NULL : "a float or a double";
    if (conversion->letter == 's') return argument->type == CUDA_CPU_POINTER ? NULL : "a string";
    bool is_whole = argument->type == CUDA_CPU_INTEGER || argument->type == CUDA_CPU_POINTER;
    bool wants_long = conversion->letter == 'p' || strchr("lztj", *conversion->size);
    if (is_whole && (!in_kernel() || wants_long == (argument->size == 8))) return NULL;
    return conversion->letter == 'p' ? "a pointer" : wants_long ? "a 64-bit integer" : "an int";
}

static const char *describe(const struct cuda_cpu_print_argument *argument) {
    switch (argument->type) {
    case CUDA_CPU_REAL: return "floating-point: print it with %f or %g";
    case CUDA_CPU_POINTER: return "a pointer: print it with %p, or print what it points to";
    case CUDA_CPU_STRUCT: return "a struct: print its members, or cast a half to float";
    default:
        return argument->size == 8 ? "a 64-bit integer: print it with %lld or %llu" : "an int: print it with %d or %u";
    }
}

static void check_string(const char *site, const char *text) {
    if (!in_kernel() || !text || cpu_is_stack(text)) return;
    if (!within(text, cpu_block.launch->arguments, cpu_block.launch->arguments_size))
        cpu_check_access(&(struct access){text, site, 1, READ, AT_ONCE, cpu_find_region(text)});
}

void cpu_check_format(const char *site, const char *format, const struct cuda_cpu_print_argument *arguments,
                      size_t count) {
    struct suspicion suspicion = error_at(site, "printf's format does not fit its arguments");
    check_string(site, format);
    size_t used = 0;
    for (const char *next = format; (next = strchr(next, '%'));) {
        struct conversion conversion;
        next = read_conversion(next, &conversion);
        if (!conversion.letter || !strchr("diouxXcspfFeEgGaAn", conversion.letter)) continue;
        if (!in_kernel() && holds_text(&conversion, "$")) return;
        used += conversion.stars + 1;
        const char *wanted = used <= count ? mismatch(&conversion, &arguments[used - 1]) : NULL;
        if (used > count) {
            cpu_add_finding(suspicion,
                            "The format has more conversions than the %zu arguments after it.\nGive %.*s its value.",
                            count, conversion.length, conversion.text);
        } else if (wanted) {
            cpu_add_finding(suspicion, "%.*s takes %s.\nValue %zu is %s.", conversion.length, conversion.text, wanted,
                            used, describe(&arguments[used - 1]));
        } else if (in_kernel() && is_beyond_cuda(&conversion, used == count)) {
            cpu_add_finding(
                suspicion,
                "A kernel's printf does not know %.*s, and prints garbage from there on.\n"
                "Its only sizes are h, l and ll, and a precision must be written out. Print a size_t with %%llu.",
                conversion.length, conversion.text);
        } else if (in_kernel() && used > MOST_ARGUMENTS) {
            cpu_add_finding(
                suspicion,
                "A kernel's printf takes at most %d values, and prints garbage for the rest.\nSplit the call.",
                MOST_ARGUMENTS);
        } else {
            if (conversion.letter == 's') check_string(site, arguments[used - 1].pointer);
            continue;
        }
        return;
    }
}
