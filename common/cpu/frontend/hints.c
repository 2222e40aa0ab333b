// Tells the estimate, by way of the outline, two things that nvcc acts on and that machine code does not show.
#include "frontend.h"

// float4, uint2, half2 and the like.
static bool is_vector_type(const struct token *token) {
    char stem[16];
    if (token->length >= (int)sizeof stem || !strchr("24", token->text[token->length - 1])) return false;
    snprintf(stem, sizeof stem, "%.*s", token->length - 1, token->text);
    return cpu_is_one_of(stem,
                         "char uchar short ushort int uint long ulong longlong ulonglong float double half __half");
}

static bool mentions_wide_type(int first, int end) {
    for (int i = first; i < end; i++) {
        if (tokens[i].kind == IDENTIFIER && (tokens[i].name->is_wide || is_vector_type(&tokens[i]))) return true;
    }
    return false;
}

static bool mentions(int first, int end, const char *words) {
    while (first < end && !is_any(first, words)) first++;
    return first < end;
}

void note_wide_name(int name, int first, int end) {
    if (options.traced && options.outline && name)
        tokens[name].name->is_wide |= mentions_wide_type(first, end) || mentions(first, end, "alignas aligned");
}

void leave_hints(const struct declarator *function) {
    int first = function->parameters, end = tokens[function->body].partner;
    if (!options.traced || !options.outline || function->words & CONSTEXPR) return;
    if (mentions_wide_type(first, end)) put_after(function->body, "::cuda_cpu::mention(&cuda_cpu_hint_wide);");
    if (mentions(first, end, "__restrict__ __restrict __ldg"))
        put_after(function->body, "::cuda_cpu::mention(&cuda_cpu_hint_restrict);");
}
