// Finds lambdas. One with no keyword runs where the function around it does.
#include "frontend.h"

struct lambda {
    int parameters, after_parameters, arrow, body;
    unsigned words;
};

static bool find_lambda(int opening, struct lambda *lambda) {
    if (ends_value(opening - 1) || word_at(opening - 1) & (BUILT_IN_TYPE | AUTO) ||
        is_any(opening - 1, "* & > [ operator delete") || is(opening + 1, "["))
        return false;
    int i = step(opening);
    for (; word_at(i) & CUDA; i++) lambda->words |= word_at(i);
    if (tokens[i].angle > i) i = stride(i);
    if (is(i, "(")) i = step(lambda->parameters = i);
    lambda->after_parameters = i;
    for (; is_any(i, "mutable constexpr noexcept") || word_at(i) & (CUDA | ATTRIBUTE);
         i = is(i + 1, "(") ? step(i + 1) : i + 1)
        lambda->words |= word_at(i);
    lambda->arrow = i;
    if (is(i, "->") && lambda->parameters) {
        for (i++; i < token_count && (tokens[i].kind == IDENTIFIER || is_any(i, ":: * & && (") || tokens[i].angle > i);)
            i = stride(i);
    }
    lambda->body = i;
    return is(i, "{");
}

static void check_captures(int opening) {
    for (int i = opening + 1; i < tokens[opening].partner; i = find(i, tokens[opening].partner, ",") + 1) {
        if (is(i, "&"))
            complain(i, "__device__ lambda that captures by reference",
                     "The GPU cannot reach the host's variables. Capture by value, with [=].");
    }
}

// clang numbers a lambda's type by the order in which it needs the name, which differs between the two sides. The tag
// gives a kernel that takes the lambda a name that ../join can pair.
static void tag_lambda(int opening, int closing) {
    static int line, count;
    count = tokens[opening].line == line ? count + 1 : 0;
    line = tokens[opening].line;
    put_before(opening, "::cuda_cpu::tag<%d, %d>(", line, count);
    put_after(closing, ")");
}

int read_lambda(int opening) {
    struct lambda lambda = {0};
    if (!find_lambda(opening, &lambda) || !go_deeper(opening)) return 0;
    for (int i = step(opening); i < lambda.arrow; i = step(i)) claim(i);
    read_expression(opening + 1, tokens[opening].partner);
    parameter_list parameters = lambda.parameters ? read_parameters(lambda.parameters) : (parameter_list){0};
    enum space outside = context.function ? smaller(context.function->space, ON_DEVICE) : ON_HOST;
    struct function function = {.space = space_for(lambda.words, outside), .body = lambda.body, .is_lambda = true};
    function.is_constexpr = lambda.words & CONSTEXPR || (context.function && context.function->is_constexpr);
    function.keeps_locals =
        function.is_constexpr || function.space == ON_HOST || has_decltype_auto(lambda.arrow, lambda.body);
    read_body(&function, &parameters, lambda.body);

    int place = options.clang ? lambda.after_parameters : lambda.arrow;  // each compiler wants attributes elsewhere
    const char *empty = lambda.parameters ? "" : "()";
    if (options.outline && (context.function || !context.in_device_variable))
        put_before(place, "%s __attribute__((aligned(%d)))", empty, mark_for(function.space));
    if (needs_inlining(function.space, lambda.words, &parameters)) put_before(place, "__attribute__((always_inline))");
    if (outside == ON_HOST && function.space != ON_HOST) {
        check_captures(opening);
        if (options.outline && context.function && context.function->bars_lambdas) {
            complain(
                opening, "__device__ lambda in a function that cannot hold one",
                "nvcc allows none in %s.\nMove the launch into a public function whose return type is written out.",
                context.function->bars_lambdas);
        }
        if (options.clang) tag_lambda(opening, tokens[lambda.body].partner);
    }
    free(parameters.items);
    context.depth--;
    return step(lambda.body);
}
