// Decides where each function runs, reads its body, and marks or changes it to suit the output.
#include "../include/cuda_cpu/marks.h"
#include "frontend.h"

bool has_empty_constructor, has_bit_fields;

static const char *const space_names[] = {"a host function", "__host__ __device__", "__device__", "__global__"};
static const int marks[] = {CUDA_CPU_MARK_HOST, CUDA_CPU_MARK_BOTH, CUDA_CPU_MARK_DEVICE, CUDA_CPU_MARK_KERNEL};

static enum space space_for(unsigned words, enum space otherwise) {
    if (words & GLOBAL) return IN_KERNEL;
    return words & DEVICE ? (words & HOST ? ON_BOTH : ON_DEVICE) : words & HOST ? ON_HOST : otherwise;
}

// A hash of the parameters' types as they are spelled. It tells a redeclaration from an overload.
static uint64_t signature_of(const struct declarator *function, const parameter_list *parameters) {
    uint64_t hash = function->is_destructor;
    for (int i = function->name; function->is_operator && i < function->parameters; i++)
        hash = hash * 31 + (uintptr_t)tokens[i].name;
    FOR_EACH(parameter, *parameters) {
        const struct declarator *declarator = &parameter->declarator;
        for (int i = parameter->specifiers.first; i < declarator->end; i++) {
            if (!(declarator->is_named && i == declarator->name) && !(word_at(i) & CUDA))
                hash = hash * 31 + (uintptr_t)tokens[i].name;
        }
    }
    return hash;
}

static bool is_base(const struct name *name) {
    for (int i = context.bases; i < context.class_body; i++) {
        if (tokens[i].name == name) return true;
    }
    return false;
}

// A function keeps what its earlier declaration said. Returns what is now known of it.
static struct prototype reconcile(const struct specifiers *specifiers, const struct declarator *declarator,
                                  enum place place, uint64_t signature) {
    struct name *name = tokens[declarator->name].name;
    unsigned words = declarator->words;
    struct prototype now = {declarator->owner, signature, space_for(words, context.local_space), words & VIRTUAL,
                            specifiers->bounds};
    FOR_EACH(earlier, name->prototypes) {
        if (earlier->signature != signature) continue;
        if (place == IN_CLASS && earlier->is_virtual && is_base(earlier->owner) && !(words & FRIEND)) {
            now.is_virtual = true;
            if (earlier->space == now.space) continue;
            complain(declarator->name, "virtual function overridden on another side",
                     "This is %s, but in `%s` it is %s.\nGive both the same keywords.", space_names[now.space],
                     earlier->owner->text, space_names[earlier->space]);
        }
        if (place == IN_CLASS || earlier->owner != now.owner) continue;
        if (!now.bounds) now.bounds = earlier->bounds;
        if ((earlier->space == IN_KERNEL) != (now.space == IN_KERNEL)) {
            if (context.in_template || specifiers->is_instantiation || tokens[declarator->name + 1].angle) continue;
            complain(declarator->name, "kernel declared with and without __global__",
                     "This is %s, but was declared as %s.\nWrite __global__ each time.", space_names[now.space],
                     space_names[earlier->space]);
        } else if (earlier->space != now.space) {
            now.space = now.space == ON_HOST ? earlier->space : ON_BOTH;
        }
        return now;
    }
    if ((!declarator->body && !(words & FRIEND)) || now.is_virtual) APPEND(name->prototypes, now);
    return now;
}

// The parameters, one bit each, that may be structs taken by value.
static uint32_t struct_parameters(const parameter_list *parameters) {
    uint32_t bits = 0;
    for (size_t i = 0; i < smaller(parameters->count, 32); i++) {
        const struct declarator *declarator = &parameters->items[i].declarator;
        bool is_plain = declarator->is_pointer || declarator->is_reference || declarator->is_array ||
                        declarator->words & BUILT_IN_TYPE;
        if (!is_plain) bits |= 1U << i;
    }
    return bits;
}

static uint32_t reference_parameters(const parameter_list *parameters) {
    uint32_t bits = 0;
    for (size_t i = 0; i < smaller(parameters->count, 32); i++)
        bits |= (uint32_t)parameters->items[i].declarator.is_reference << i;
    return bits;
}

// gcc reports the load in `x[i] + y[i]`, where + takes structs by value, only if the operator is inlined.
static bool needs_inlining(enum space space, unsigned words, const parameter_list *parameters) {
    return is_watched_device() && !options.clang && !options.no_inlining && (space == ON_BOTH || space == ON_DEVICE) &&
           !(words & (NO_INLINE | VIRTUAL)) && struct_parameters(parameters);
}

static void read_body(struct function *function, const parameter_list *parameters, int initialisers) {
    function->outer = context.function;
    function->scope = function->switch_scope = open_scope();
    context.function = function;
    FOR_EACH(parameter, *parameters) {
        device_uses_volatile |= in_device_code() && is_volatile(&parameter->specifiers, &parameter->declarator);
        if (parameter->declarator.is_named)
            declare(parameter->declarator.name, VALUE)->is_reference = parameter->declarator.is_reference;
    }
    int outer_test = governing_test;
    governing_test = 0;
    read_expression(initialisers, function->body);
    read_block(function->body);
    governing_test = outer_test;
    if (!function->outer) announce_uses();
    watch_locals(function);
    close_scope(function->scope);
    context.function = function->outer;
}

static bool has_decltype_auto(int first, int end) {
    for (int i = first; i < end; i++) {
        if (is(i, "decltype") && is(i + 2, "auto")) return true;
    }
    return false;
}

static void note_constructor(const struct declarator *declarator, const parameter_list *parameters) {
    struct name *name = tokens[declarator->name].name;
    if (name != declarator->owner || (parameters->count && !parameters->items[0].declarator.initialiser)) return;
    bool is_empty = declarator->body == declarator->end && is(declarator->body + 1, "}");
    has_empty_constructor |= is_empty;
    name->runs_code_when_made |= !is_empty && !(declarator->words & CONSTEXPR);
}

static void define_function(const struct specifiers *specifiers, const struct declarator *declarator,
                            const parameter_list *parameters, struct prototype prototype) {
    struct function function = {
        .space = prototype.space, .body = declarator->body, .is_constexpr = declarator->words & CONSTEXPR};
    function.keeps_locals = function.is_constexpr || has_decltype_auto(specifiers->first, declarator->body);
    note_constructor(declarator, parameters);
    if (prototype.space == IN_KERNEL && options.host && !options.outline) {
        rewrite_kernel(specifiers, declarator, parameters, prototype.bounds);  // its body is dropped unread
        return;
    }
    read_body(&function, parameters, declarator->end);
    if (prototype.space == IN_KERNEL) rewrite_kernel(specifiers, declarator, parameters, prototype.bounds);
    if (options.outline || function.is_constexpr || prototype.space == IN_KERNEL) return;
    // What follows such a call is never compiled, but the kernels that it launches are still instantiated.
    if (options.device && prototype.space == ON_HOST) put_after(declarator->body, "cuda_cpu_host_code_reached();");
    if (options.host && (options.check || prototype.space != ON_HOST))
        put_after(declarator->body, "::cuda_cpu::on_host();");
}

static void add_attributes(const struct specifiers *specifiers, const struct declarator *declarator,
                           const parameter_list *parameters, enum space space) {
    const struct name *name = tokens[declarator->name].name;
    unsigned words = declarator->words;
    bool is_called_by_name =
        !declarator->is_operator && name != declarator->owner && !(name->by_value & name->not_by_value);
    bool inlines = declarator->body && !is_called_by_name && needs_inlining(space, words, parameters);
    if (specifiers->is_instantiation) return;
    if (inlines) put_before(specifiers->first, "__attribute__((always_inline))");
    if ((inlines || words & FORCE_INLINE) && !(words & INLINE)) put_before(specifiers->first, "inline");
    if (words & NO_INLINE) put_before(specifiers->first, "__attribute__((noinline))");
    bool is_defaulted = is(declarator->end, "=") && is_any(declarator->end + 1, "default delete");
    if (options.outline && !is_defaulted && (declarator->body || space != ON_HOST)) {
        const char *kept = declarator->body && !context.in_template ? ", used" : "";  // nvcc checks unused code too
        put_before(specifiers->first, "__attribute__((aligned(%d)%s))", marks[space], kept);
    }
}

void declare_function(const struct specifiers *specifiers, const struct declarator *declarator, enum place place) {
    parameter_list parameters = read_parameters(declarator->parameters);
    struct prototype prototype = reconcile(specifiers, declarator, place, signature_of(declarator, &parameters));
    struct name *name = tokens[declarator->name].name;
    if (is_name(declarator->name) && name != declarator->owner) {
        declare(declarator->name, FUNCTION);
        name->kernels += prototype.space == IN_KERNEL;
        name->host_constexprs += prototype.space == ON_HOST && declarator->words & CONSTEXPR;
        if (prototype.space != ON_HOST) name->by_value |= struct_parameters(&parameters);
        name->not_by_value |= reference_parameters(&parameters);
    }
    FOR_EACH(parameter, parameters) {
        if (parameter->declarator.initialiser)
            read_expression(parameter->declarator.initialiser, parameter->declarator.terminator);
    }
    if (prototype.space == IN_KERNEL) check_kernel(declarator, place, &parameters);
    if (prototype.space != IN_KERNEL && specifiers->bounds)
        complain(specifiers->bounds, "launch bounds on a function that is no kernel",
                 "Put them on the __global__ function.");
    add_attributes(specifiers, declarator, &parameters, prototype.space);
    if (declarator->body) define_function(specifiers, declarator, &parameters, prototype);
    free(parameters.items);
}

// Lambdas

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
    if (is(i, "<")) i = find(i, token_count, "> ; {") + 1;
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
    enum space outside = context.function ? smaller(context.function->space, ON_DEVICE) : context.local_space;
    struct function function = {.space = space_for(lambda.words, outside), .body = lambda.body, .is_lambda = true};
    function.is_constexpr = lambda.words & CONSTEXPR || (context.function && context.function->is_constexpr);
    function.keeps_locals =
        function.is_constexpr || function.space == ON_HOST || has_decltype_auto(lambda.arrow, lambda.body);
    read_body(&function, &parameters, lambda.body);

    int place = options.clang ? lambda.after_parameters : lambda.arrow;  // each compiler wants attributes elsewhere
    const char *empty = lambda.parameters ? "" : "()";
    if (options.outline && (context.function || !context.in_device_variable))
        put_before(place, "%s __attribute__((aligned(%d)))", empty, marks[function.space]);
    if (needs_inlining(function.space, lambda.words, &parameters)) put_before(place, "__attribute__((always_inline))");
    if (outside == ON_HOST && function.space != ON_HOST) {
        check_captures(opening);
        if (options.clang) tag_lambda(opening, tokens[lambda.body].partner);
    }
    free(parameters.items);
    context.depth--;
    return step(lambda.body);
}
