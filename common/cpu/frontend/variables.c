// Variables in the GPU's memory, and the host's constants.
#include "../include/cuda_cpu/marks.h"
#include "frontend.h"

int dynamic_arrays;

static void mark(const struct declarator *declarator, enum cuda_cpu_mark mark) {
    if (options.outline) put_before(declarator->end, "__attribute__((aligned(%d)))", mark);
}

// Only the compiler knows whether a size is constant.
static void insist_on_fixed_size(const struct specifiers *specifiers, const char *sized, const char *cure) {
    if (options.outline && options.device && is(specifiers->statement_end, ";"))
        put_after(specifiers->statement_end,
                  "static_assert(__builtin_constant_p(sizeof(%s)), \"an array in device code needs a size that is "
                  "known at compile time: %s\");",
                  sized, cure);
}

// The runtime aligns every variable generously, so attributes go too.
static void turn_into_typedef(const struct specifiers *specifiers) {
    for (int i = specifiers->start; i < specifiers->end; i = step(i)) {
        if (word_at(i) & (STATIC | EXTERN)) erase(i, i + 1);
        if (word_at(i) & ATTRIBUTE && i > specifiers->class_body) erase(i, step(i + 1));
        if (is(i, "[")) erase(i, step(i));
    }
    put_before(specifiers->first, "typedef");
}

// `__shared__ float tile[4];` becomes a reference to memory that the runtime hands out, with a name and bounds.
static void declare_shared(const struct specifiers *specifiers, const struct declarator *declarator,
                           struct symbol *symbol) {
    int name = declarator->name, end = specifiers->statement_end;
    const char *text = text_at(name);
    // nvcc takes an extern one that has a size for an ordinary one.
    symbol->is_dynamic_shared = declarator->words & EXTERN && declarator->is_array && is(name + 2, "]");
    bool is_repeat = symbol->is_dynamic_shared && symbol->hidden && symbol->hidden->is_dynamic_shared &&
                     symbol->hidden->depth == symbol->depth;
    dynamic_arrays += symbol->is_dynamic_shared && !is_repeat;
    if (declarator->initialiser) {
        complain(name, "__shared__ variable with an initialiser",
                 "A __shared__ variable cannot have one. Let a thread set it, then call __syncthreads().");
    } else if (declarator->is_array && is(name + 2, "]") && !symbol->is_dynamic_shared) {
        complain(name, "__shared__ array with no size",
                 "Give it one, or declare it extern and give its bytes as the launch's third argument.");
    }
    if (options.outline && symbol->is_dynamic_shared) {
        // It stays extern, so that the compiler refuses two of one name and different types, as nvcc does.
        for (int i = specifiers->first; i < specifiers->end; i++) {
            if (word_at(i) & EXTERN) replace(i, "extern __thread");
        }
        return;
    }
    if (declarator->first == specifiers->end) turn_into_typedef(specifiers);
    const char *type = symbol->shared_type = cpu_format("%s_cuda_cpu_%d", text, name);
    replace(name, type);
    for (int i = step(name); i < declarator->end; i = step(i)) {
        if (word_at(i) & ATTRIBUTE) erase(i, step(i + 1));
    }
    if (is_repeat) return;
    if (options.outline) {
        insist_on_fixed_size(specifiers, type, "use a constant, or extern __shared__ and the launch's third argument");
        put_after(
            end,
            "static char %s_bytes[__builtin_constant_p(sizeof(%s)) ? sizeof(%s) : 1] __attribute__((aligned(%d)));",
            type, type, type, CUDA_CPU_MARK_SHARED);
        put_after(end, "[[maybe_unused]] static %s &%s = *(%s *)%s_bytes;", type, text, type, type);
    } else {
        const char *memory = symbol->is_dynamic_shared
                                 ? "cuda_cpu_dynamic_shared()"
                                 : cpu_format("cuda_cpu_static_shared(sizeof(%s), \"%s\")", type, text);
        put_after(end, "static thread_local %s &%s = *(%s *)%s;", type, text, type, memory);
    }
}

// A constructor that does nothing is the one kind of code that nvcc allows here, and the compiler calls even that.
static bool may_run_code(const struct specifiers *specifiers, const struct declarator *declarator) {
    return declarator->initialiser || !has_empty_constructor || specifiers->is_standard ||
           tokens[specifiers->type_name].name->runs_code_when_made;
}

static void declare_on_device(const struct specifiers *specifiers, const struct declarator *declarator,
                              enum place place) {
    unsigned words = declarator->words;
    if (words & MANAGED && words & CONST)
        complain(declarator->name, "const __managed__ variable", "Drop the const, or make it __constant__.");
    if (specifiers->is_instantiation || (words & EXTERN && !declarator->initialiser)) return;
    put_before(declarator->end, "__attribute__((used))");
    mark(declarator, words & MANAGED    ? CUDA_CPU_MARK_MANAGED
                     : words & CONSTANT ? CUDA_CPU_MARK_CONSTANT
                                        : CUDA_CPU_MARK_GLOBAL);
    if (!options.outline || place != AT_FILE_SCOPE || context.in_template || declarator->is_qualified ||
        tokens[declarator->name + 1].angle)
        return;
    // This gives ../join the variable's line.
    put_after(specifiers->statement_end,
              "__attribute__((used)) static void cuda_cpu_%s_%d() { ::cuda_cpu::mention(__builtin_addressof(%s)); }",
              may_run_code(specifiers, declarator) ? "initialises" : "declares", declarator->name,
              text_at(declarator->name));
}

// Device code may use the value of a host constant that is a number or a struct, and nothing else about any.
static void declare_on_host(const struct specifiers *specifiers, const struct declarator *declarator, enum place place,
                            struct symbol *symbol) {
    unsigned words = declarator->words;
    if (words & (CONST | CONSTEXPR) && declarator->initialiser && !declarator->is_reference &&
        (place == AT_FILE_SCOPE || words & STATIC)) {
        symbol->is_host_table = declarator->is_array || (declarator->is_pointer && !(words & CONSTEXPR));
        symbol->name->host_tables += symbol->is_host_table;
        if (symbol->is_host_table || (words & BUILT_IN_TYPE && !declarator->is_pointer))
            mark(declarator, CUDA_CPU_MARK_HOST_CONSTANT);
    }
    note_local(specifiers, declarator, place, symbol);
}

static bool is_misplaced(const struct declarator *declarator, enum place place) {
    unsigned words = declarator->words;
    bool in_function = place != AT_FILE_SCOPE && place != IN_CLASS;
    enum space space = in_function && context.function ? context.function->space : ON_DEVICE;
    const char *cure = NULL;
    if (words & (SHARED | DEVICE | CONSTANT | MANAGED) && !(words & EXTERN) &&
        (space == ON_HOST || (space == ON_BOTH && options.host))) {
        cure = words & SHARED
                   ? "Shared memory exists only while a block runs. Declare it in a kernel or a __device__ function."
                   : "A function that the host runs cannot hold one. Move it outside every function.";
    } else if (words & (DEVICE | CONSTANT | MANAGED) && !(words & SHARED) && in_function &&
               !(words & (STATIC | EXTERN))) {
        cure =
            "A thread's own variable takes no keyword. For one that all threads see, move it outside every function.";
    } else if (words & (DEVICE | CONSTANT | MANAGED) && place == IN_CLASS && words & STATIC) {
        cure = "A class cannot hold one. Move it outside.";
    }
    if (cure) complain(declarator->name, "GPU variable declared in the wrong place", "%s", cure);
    return cure;
}

void declare_variable(const struct specifiers *specifiers, const struct declarator *declarator, enum place place,
                      struct symbol *symbol) {
    unsigned words = declarator->words;
    if (is_misplaced(declarator, place)) return;
    if (place == IN_CLASS) words &= ~(SHARED | DEVICE | CONSTANT | MANAGED);  // nvcc ignores them on a member
    if (words & SHARED) {
        declare_shared(specifiers, declarator, symbol);
    } else if (words & (DEVICE | CONSTANT | MANAGED) || (words & STATIC && in_device_code())) {
        declare_on_device(specifiers, declarator, place);
    } else if (in_device_code()) {
        if (declarator->is_array && place == IN_BLOCK && !(words & EXTERN))
            insist_on_fixed_size(specifiers, text_at(declarator->name),
                                 "use a constant that is large enough, or a template parameter");
        note_local(specifiers, declarator, place, symbol);
    } else {
        declare_on_host(specifiers, declarator, place, symbol);
    }
}
