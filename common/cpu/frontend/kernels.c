// Kernels and launches.
#include "frontend.h"

enum { MOST_ARGUMENT_BYTES = 32764 };

static void check_parameter(const struct parameter *parameter) {
    const struct specifiers *specifiers = &parameter->specifiers;
    int first = parameter->declarator.first;
    const char *what = is(first, "...") && specifiers->first == first  ? "a variable number of arguments"
                       : is(first, "&&")                               ? "an rvalue reference"
                       : is(specifiers->type_name, "initializer_list") ? "an initializer_list"
                                                                       : NULL;
    if (what)
        complain(first, "parameter that a kernel cannot have",
                 "A kernel cannot take %s. Pass plain values and pointers.", what);
}

void check_kernel(const struct declarator *declarator, enum place place, const parameter_list *parameters) {
    unsigned words = declarator->words;
    int name = declarator->name;
    bool has_arrow = find(declarator->parameters, declarator->end, "->") < declarator->end;
    if (declarator->is_pointer || (words & BUILT_IN_TYPE && !(words & VOID)) || (words & AUTO && !has_arrow)) {
        complain(name, "kernel that returns a value",
                 "A __global__ function must return void. Have it write its result through a pointer.");
    }
    if (words & (HOST | DEVICE | CONSTEXPR)) {
        complain(name, "__global__ with another keyword",
                 "A kernel cannot also be __host__, __device__ or constexpr. Keep only __global__.");
    }
    if (place == IN_CLASS && (declarator->body || !(words & FRIEND))) {
        complain(name, "kernel inside a class",
                 "A __global__ function cannot be a member. Move it out, and pass it the object.");
    }
    FOR_EACH(parameter, *parameters) check_parameter(parameter);
}

// The parameters' names, or their types, with commas between. One that has no name is given one.
static char *list_parameters(const parameter_list *parameters, const char *opening, const char *closing) {
    char *text;
    size_t size;
    FILE *out = cpu_open_text(&text, &size);
    FOR_EACH(parameter, *parameters) {
        const struct declarator *declarator = &parameter->declarator;
        const char *name =
            declarator->is_named ? text_at(declarator->name) : cpu_format("cuda_cpu_parameter_%d", declarator->name);
        if (!declarator->is_named && !tokens[declarator->name].before) put_before(declarator->name, "%s", name);
        fprintf(out, "%s%s%s%s%s", parameter > parameters->items ? ", " : "", opening, name, closing,
                declarator->is_pack ? "..." : "");
    }
    fclose(out);
    return text;
}

// The outline has the compiler work out what only it can: the return type, the arguments' size and the launch bounds.
static void ask_about_kernel(int body, const parameter_list *parameters, int bounds) {
    put_after(body, "if (false) return;");
    put_after(body,
              "static_assert(::cuda_cpu::argument_bytes<%s>() <= %d, \"a kernel's arguments may take %d bytes in all: "
              "put the data in GPU memory, and pass a pointer\");",
              list_parameters(parameters, "decltype(", ")"), MOST_ARGUMENT_BYTES, MOST_ARGUMENT_BYTES);
    if (!bounds || !is(bounds + 1, "(")) return;
    const char *values = spelling_of(bounds + 1, step(bounds + 1));
    put_after(body,
              "static_assert(::cuda_cpu::takes_bounds%s, \"a third launch bound needs sm_90 or later, and ARCH names "
              "an older GPU: leave it out\");",
              values);
    put_after(
        body,
        "static char cuda_cpu_launch_bounds[::cuda_cpu::first%s + 1]; ::cuda_cpu::mention(cuda_cpu_launch_bounds);",
        values);
}

void rewrite_kernel(const struct specifiers *specifiers, const struct declarator *declarator,
                    const parameter_list *parameters, int bounds) {
    int body = declarator->body, closing = tokens[body].partner;
    // ../join finds it by name, and the runtime by address, so it may be neither dropped nor merged with another.
    put_before(specifiers->first, "__attribute__((used, noinline%s))", options.clang ? "" : ", noipa");
    if (options.traced && !options.outline) put_before(specifiers->first, "__attribute__((flatten))");  // as nvcc does
    if (options.outline) {
        ask_about_kernel(body, parameters, bounds);
    } else if (options.host) {
        erase(body + 1, closing);
        put_after(body, "::cuda_cpu::launch<%s>(%s);", list_parameters(parameters, "decltype(", ")"),
                  list_parameters(parameters, "", ""));
    } else if (options.check) {
        replace(closing, "cuda_cpu_kernel_ends(); }");
    }
}

// The first token of the expression that ends at token `i`: k, space::k<4>, table[i].k, (*pointer) or pick(n).
static int start_of_callee(int i, int limit) {
    while (i > limit) {
        int opening = tokens[i].angle ? tokens[i].angle : tokens[i].partner;
        if (opening && opening < i) {
            bool follows_call = is(opening - 1, ")") && ends_value(tokens[opening - 1].partner - 1);
            if (!ends_value(opening - 1) && !tokens[opening - 1].angle && !follows_call) return opening;
            i = opening - 1;
        } else if (is(i - 1, "::") && !is_name(i - 2) && !tokens[i - 2].angle) {
            return i - 1;
        } else if (is_any(i - 1, ":: . ->")) {
            i -= 2;
        } else if (is(i - 1, "template")) {
            i--;
        } else {
            break;
        }
    }
    return i > limit ? i : limit;
}

// The first > of the >>>( that closes the launch, or `end`.
static int end_of_configuration(int i, int end) {
    while (i < end && !is(i, ";") && !(is(i, ">") && is(i + 1, ">") && is(i + 2, ">") && is(i + 3, "("))) {
        if (is(i, "<<") && is(i + 1, "<")) return end;
        i = step(i);
    }
    return i < end && is(i, ">") ? i : end;
}

static void check_callee(int last) {
    int i = tokens[last].angle ? tokens[last].angle - 1 : last;
    const struct name *name = tokens[i].name;
    bool is_function = name->symbol && name->symbol->kind == FUNCTION && !is_any(i - 1, ". ->");
    if (is_function && !name->kernels)
        complain(i, "launch of a function that is not a kernel",
                 "Only a __global__ function can be launched. Write __global__ before `%s`.", name->text);
}

// kernel<<<grid, block>>>(x) becomes (Configuration(grid, block), kernel(x)), which is an ordinary call.
void rewrite_launch(int i, int limit, int end) {
    int closing = end_of_configuration(i + 2, end);
    if (closing == end || i == limit) {
        complain(i, "malformed launch", "A launch has the form kernel<<<grid, block>>>(arguments).");
        return;
    }
    if (in_device_code() && options.device) {
        unsupported(i, "launching a kernel from a kernel (dynamic parallelism)", "Launch it from the host. ");
        return;
    }
    check_callee(i - 1);
    int first = start_of_callee(i - 1, limit);
    erase(closing, closing + 3);
    replace(closing, cpu_format("), %s", text_of(first, i)));
    erase(first, i + 2);
    put_before(first, "(::cuda_cpu::Configuration(");
    put_after(tokens[closing + 3].partner, ")");
}
