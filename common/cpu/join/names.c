// What a symbol's name says: how a reader would write it, and whether device code may call it.
#include <ctype.h>

#include "join.h"

char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

char *demangled(const char *name) {
    char *plain = starts_with(name, "_Z") ? __cxa_demangle(name, NULL, NULL, NULL) : NULL;
    return plain ? plain : strdup(name);
}

static void remove_each(char *text, const char *unwanted) {
    for (char *found; (found = strstr(text, unwanted));)
        memmove(found, found + strlen(unwanted), strlen(found + strlen(unwanted)) + 1);
}

// Going back from the end, drops a function's parameters, and then the return type that a template's name begins with.
char *short_name(const char *name) {
    char *text = demangled(name);
    remove_each(text, "(anonymous namespace)::");
    remove_each(text, "__cxx11::");
    if (starts_with(text, "cuda_cpu_")) memcpy(text += strlen("cuda_cp"), "__", 2);  // such as __expf, in maths.h
    char *end = strrchr(text, ')');
    if (end && strstr(end, "::")) return strrchr(end, ':') + 1;  // a variable inside a function
    for (int depth = 0; end && end >= text; end--) {
        depth += (*end == ')') - (*end == '(');
        if (depth == 0) break;
    }
    if (end && end >= text) *end = '\0';
    char *start = strstr(text, "operator") ? strstr(text, "operator") : text + strlen(text);
    for (int depth = 0; start > text && (depth || start[-1] != ' '); start--)
        depth += !!strchr(">)}", start[-1]) - !!strchr("<({", start[-1]);
    return start;
}

bool is_constructor(const struct symbol *function) {
    size_t length = strlen(function->name);
    return length > 4 && cpu_is_one_of(function->name + length - 4, "C1Ev C2Ev D1Ev D2Ev");
}

// The first of a kernel's template arguments to be a struct that a function declares, or null.
char *local_type_in(const char *kernel) {
    char *name = demangled(kernel);
    remove_each(name, "(anonymous namespace)::");
    char *type = NULL;
    for (char *colons = name; !type && (colons = strstr(colons + 1, "::"));) {
        bool follows_function =
            colons[-1] == ')' || (colons - name > 4 && starts_with(colons - 4, "main") && strchr("< ", colons[-5]));
        if (follows_function && isalpha((unsigned char)colons[2]) && !starts_with(colons + 2, "operator"))
            type = strndup(colons + 2, strcspn(colons + 2, ",>)*"));
    }
    free(name);
    return type;
}

// Each of these comes for double, and with an f for float.
static const char maths[] =
    "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh cospi erf erfc exp exp10 exp2 expm1 fabs fdim "
    "floor fma "
    "fmax fmin fmod frexp hypot ilogb j0 j1 jn ldexp lgamma llrint llround log log10 log1p log2 logb lrint lround modf "
    "nan "
    "nearbyint nextafter pow remainder remquo rint round rsqrt scalbln scalbn sin sincos sinh sinpi sqrt tan tanh "
    "tgamma trunc "
    "y0 y1 yn abs labs llabs isfinite isinf isnan signbit";

static bool is_maths(const char *name, size_t length) {
    char plain[16];
    if (length >= sizeof plain) return false;
    snprintf(plain, sizeof plain, "%.*s", (int)length, name);
    if (cpu_is_one_of(plain, maths)) return true;
    if (length < 2 || plain[length - 1] != 'f') return false;
    plain[length - 1] = '\0';
    return cpu_is_one_of(plain, maths);
}

// Beside the library proper, that is what the compiler calls on its own account, and this back end's hooks.
static bool is_in_device_library(const char *name) {
    const char *const prefixes[] = {"cuda_cpu_", "_Unwind_", "__",   "_GLOBAL_OFFSET_TABLE_",
                                    "_Znw",      "_Zna",     "_Zdl", "_Zda"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (starts_with(name, prefixes[i]))
            return !starts_with(name, "__isoc") && !starts_with(name, "__errno") && !starts_with(name, "__ctype");
    }
    return is_maths(name, strlen(name)) ||
           cpu_is_one_of(name, "printf malloc free memcpy memset clock _ZSt9terminatev");
}

// std::sqrt(float) is _ZSt4sqrtf, and the template behind std::sqrt(int) is _ZSt4sqrtI and more.
static enum origin origin_in_std(const char *name) {
    if (strstr(name, "St16initializer_list") == name + strspn(name, "_ZNK")) return OF_DEVICE_LIBRARY;
    if (!starts_with(name, "_ZSt")) return OF_HOST_LIBRARY;
    char *word;
    size_t length = strtoul(name + 4, &word, 10);
    const char *const templates[] = {"_ZSt4moveIR", "_ZSt7forwardI", "_ZSt3powI", "_ZSt8copysignI"};
    for (size_t i = 0; i < COUNT_OF(templates); i++) {
        if (starts_with(name, templates[i])) return OF_DEVICE_LIBRARY;
    }
    return !is_maths(word, length) ? OF_HOST_LIBRARY : word[length] == 'I' ? MATHS_OF_OTHER_TYPES : OF_DEVICE_LIBRARY;
}

enum origin origin_of(const struct symbol *function) {
    const char *name = function->name;
    if (!function->section && is_in_device_library(name)) return OF_DEVICE_LIBRARY;
    const char *scope = starts_with(name, "_Z") ? name + 2 + strspn(name + 2, "NKRO") : "";
    if (*scope == 'S') return origin_in_std(name);
    return !function->section || starts_with(scope, "9__gnu_cxx") ? OF_HOST_LIBRARY : OF_PROGRAM;
}
