// What each function that traced code calls would be on a GPU, by its name.
#include <ctype.h>

#include "sample.h"

static const struct {
    const char *names;
    struct callee callee;
} known[] = {
    {"__sanitizer_cov_trace_pc", {BLOCK_HOOK}},
    {"__tsan_func_entry __tsan_func_exit cuda_cpu_static_shared cuda_cpu_dynamic_shared cuda_cpu_poll", {IDLE_HOOK}},
    {"__tsan_memcpy __tsan_memmove __tsan_memset", {COPY_HOOK}},
    {"cuda_cpu_traced_atomic", {ATOMIC_CALL}},
    {"cuda_cpu_barrier", {BARRIER_CALL}},
    {"cuda_cpu_warp", {WARP_CALL}},
    {"cuda_cpu_fence", {FENCE_CALL}},
    {"cuda_cpu_sample", {TEXTURE_READ}},
    {"cuda_cpu_matrix_load", {MATRIX_LOAD}},
    {"cuda_cpu_matrix_store", {MATRIX_STORE}},
    {"cuda_cpu_matrix_product", {MATRIX_PRODUCT}},
    {"__popcountdi2 __popcountsi2 __popc __popcll __clz __clzll __ffs __ffsll __brev __brevll",
     {INTEGER_FUNCTION, OP_count_bits}},
    {"cuda_cpu_half_to_float", {INTEGER_FUNCTION, OP_float}},
    {"half_arithmetic", {INTEGER_FUNCTION, OP_half}},
    {"to_half cuda_cpu_half_from_double", {REAL_FUNCTION, OP_convert}},
    {"fmaf __saturatef copysignf ldexpf scalbnf", {REAL_FUNCTION, OP_float}},
    {"fminf fmaxf fdimf", {REAL_FUNCTION, OP_compare}},
    {"fma fmin fmax copysign ldexp scalbn", {REAL_FUNCTION, OP_double}},
    {"floorf ceilf truncf rintf nearbyintf roundf lrintf lroundf floor ceil trunc rint nearbyint round",
     {REAL_FUNCTION, OP_round}},
    {"cuda_cpu_expf cuda_cpu_exp10f cuda_cpu_logf cuda_cpu_log2f cuda_cpu_log10f cuda_cpu_tanhf __fdividef",
     {REAL_FUNCTION, OP_fast_function}},
    {"cuda_cpu_sinf cuda_cpu_cosf", {REAL_FUNCTION, OP_fast_sine}},
    {"cuda_cpu_powf cuda_cpu_tanf", {REAL_FUNCTION, OP_fast_power}},
    {"sqrtf", {REAL_FUNCTION, OP_sqrtf}},
    {"rsqrtf", {REAL_FUNCTION, OP_rsqrtf}},
    {"expf exp10f", {REAL_FUNCTION, OP_expf}},
    {"exp2f", {REAL_FUNCTION, OP_exp2f}},
    {"powf", {REAL_FUNCTION, OP_powf}},
    {"sinf cosf tanf cpu_watched_sincosf", {REAL_FUNCTION, OP_sinf}},
    {"sinpif cospif", {REAL_FUNCTION, OP_sinpif}},
    {"tanhf", {REAL_FUNCTION, OP_tanhf}},
    {"atan2f", {REAL_FUNCTION, OP_atan2f}},
    {"erff", {REAL_FUNCTION, OP_erff}},
    {"erfcf", {REAL_FUNCTION, OP_erfcf}},
    {"normcdff", {REAL_FUNCTION, OP_normcdff}},
    {"fmodf", {REAL_FUNCTION, OP_fmodf}},
    {"sqrt", {REAL_FUNCTION, OP_sqrt}},
    {"rsqrt", {REAL_FUNCTION, OP_rsqrt}},
    {"exp exp2 exp10", {REAL_FUNCTION, OP_exp}},
    {"pow", {REAL_FUNCTION, OP_pow}},
    {"sin cos tan sinpi cospi cpu_watched_sincos", {REAL_FUNCTION, OP_sin}},
    {"erfc", {REAL_FUNCTION, OP_erfc}},
};

// A C++ name such as _ZN8cuda_cpu8gpu_step7to_half... holds each word after its length.
static char *plain_name(const char *symbol) {
    if (!starts_with(symbol, "_Z")) return strdup(symbol);
    while (*symbol && !isdigit(*symbol)) symbol++;
    while (starts_with(symbol, "8cuda_cpu") || starts_with(symbol, "8gpu_step")) symbol += strlen("8cuda_cpu");
    char *word;
    size_t length = strtoul(symbol, &word, 10);
    return strndup(word, length);
}

// A function of the maths library that was not measured is taken to cost as much as a logarithm.
static struct callee describe(const char *name, bool is_traced, bool is_tagged) {
    if (is_traced && !is_tagged) return (struct callee){OWN_FUNCTION};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (cpu_is_one_of(name, known[i].names)) return known[i].callee;
    }
    if (starts_with(name, "__tsan_")) return (struct callee){ACCESS_HOOK};
    if (starts_with(name, "__float2") || starts_with(name, "__double2"))
        return (struct callee){REAL_FUNCTION, OP_round};
    if (starts_with(name, "_") || starts_with(name, "cuda_cpu_")) return (struct callee){INTEGER_FUNCTION, OP_integer};
    return (struct callee){REAL_FUNCTION, name[strlen(name) - 1] == 'f' && strcmp(name, "erf") != 0 ? OP_logf : OP_log};
}

const struct callee *cpu_callee_named(const char *symbol, bool is_traced) {
    static LIST(struct named {
        char *symbol;
        struct callee *callee;
    }) seen;
    FOR_EACH(each, seen) {
        if (strcmp(each->symbol, symbol) == 0) return each->callee;
    }
    char *name = plain_name(symbol);
    bool is_tagged = strstr(symbol, "8gpu_step") != NULL;
    struct callee *callee = cpu_allocate(sizeof *callee);
    *callee = describe(name, is_traced || !*name, is_tagged);  // a call through a pointer has no name
    callee->is_tagged = is_tagged;
    APPEND(seen, (struct named){strdup(symbol), callee});
    free(name);
    return callee;
}
