// Reads a function's body, and marks or changes the function to suit the output.
#include "../include/cuda_cpu/marks.h"
#include "frontend.h"

bool has_empty_constructor, has_bit_fields;

int mark_for(enum space space) {
    const int marks[] = {CUDA_CPU_MARK_HOST, CUDA_CPU_MARK_BOTH, CUDA_CPU_MARK_DEVICE, CUDA_CPU_MARK_KERNEL};
    return marks[space];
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
bool needs_inlining(enum space space, unsigned words, const parameter_list *parameters) {
    return is_watched_device() && !options.clang && !options.no_inlining && (space == ON_BOTH || space == ON_DEVICE) &&
           !(words & (NO_INLINE | VIRTUAL)) && struct_parameters(parameters);
}

void read_body(struct function *function, const parameter_list *parameters, int initialisers) {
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

bool has_decltype_auto(int first, int end) {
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

// nvcc names a __device__ lambda after the function around it, and so must be able to take that function's address.
static const char *bar_to_lambdas(const struct declarator *declarator) {
    if (tokens[declarator->name].name == declarator->owner || declarator->is_destructor)
        return "a constructor or a destructor";
    if (context.is_private && !(declarator->words & FRIEND)) return "a private or protected member";
    bool is_deduced =
        declarator->words & AUTO && find(declarator->parameters, declarator->body, "->") == declarator->body;
    return is_deduced ? "a function that returns auto" : NULL;
}

static void define_function(const struct specifiers *specifiers, const struct declarator *declarator,
                            const parameter_list *parameters, struct prototype prototype) {
    struct function function = {
        .space = prototype.space, .body = declarator->body, .is_constexpr = declarator->words & CONSTEXPR};
    function.keeps_locals = function.is_constexpr || has_decltype_auto(specifiers->first, declarator->body);
    function.bars_lambdas = bar_to_lambdas(declarator);
    note_constructor(declarator, parameters);
    if (prototype.space == IN_KERNEL && options.host && !options.outline) {
        rewrite_kernel(specifiers, declarator, parameters, prototype.bounds);  // its body is dropped unread
        return;
    }
    read_body(&function, parameters, declarator->end);
    if (prototype.space != ON_HOST) leave_hints(declarator);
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
        put_before(specifiers->first, "__attribute__((aligned(%d)%s))", mark_for(space), kept);
    }
}

void declare_function(const struct specifiers *specifiers, const struct declarator *declarator, enum place place) {
    parameter_list parameters = read_parameters(declarator->parameters);
    struct prototype prototype = reconcile(specifiers, declarator, place, &parameters);
    struct name *name = tokens[declarator->name].name;
    if (is_name(declarator->name) && name != declarator->owner) {
        declare(declarator->name, FUNCTION)->words = declarator->words;
        name->kernels += prototype.space == IN_KERNEL;
        name->host_functions += prototype.space == ON_HOST && !context.function;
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
