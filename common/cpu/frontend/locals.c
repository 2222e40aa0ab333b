// In a checking build, announces the variables that the compiler's own reports say nothing about: see watch.h.
//
// In device code, `float sum;` becomes `float sum_declared; Local<...> sum_home(...); auto &sum =
// sum_home.variable();`. That is done for arrays, for variables with no initialiser, and for those whose address is
// taken. On the host only the sizes are wanted, and the variables stay where they are.
#include "frontend.h"

// The host's variables are announced after their whole statement, in which a later initialiser might set them.
static bool is_left_unset(const struct local *local) {
    enum { LONGEST = 100 };
    const struct declarator *declarator = &local->declarator;
    int end = local->specifiers.statement_end;
    return (declarator->words & (BUILT_IN_TYPE | STATIC)) == BUILT_IN_TYPE && !declarator->is_pointer &&
           end - declarator->name < LONGEST && find(declarator->name, end, "= ( {") == end;
}

static void watch_on_host(const struct local *local, const char *storage) {
    const struct declarator *declarator = &local->declarator;
    const char *name = local->symbol->name->text;
    put_after(local->specifiers.statement_end, "%s ::cuda_cpu::Watch %s_cuda_cpu_%d(%s(%s), sizeof %s, \"%s\", 0, %d);",
              storage, name, declarator->name, declarator->is_array ? "" : "__builtin_addressof", name, name, name,
              !*storage && is_left_unset(local));
}

void note_local(const struct specifiers *specifiers, const struct declarator *declarator, enum place place,
                struct symbol *symbol) {
    if (!options.check || options.outline || declarator->is_reference || !is(specifiers->statement_end, ";")) return;
    if (declarator->words & (EXTERN | THREAD_LOCAL | TYPE_OF) || declarator->is_qualified) return;
    struct local local = {*specifiers, *declarator, symbol, 0, 0};
    if (place == AT_FILE_SCOPE && options.host && declarator->is_array && !context.in_template)
        watch_on_host(&local, "static");
    bool may_split = place == IN_BLOCK || (place == IN_FOR && options.device);
    if (may_split && context.function) APPEND(context.function->locals, local);
}

static bool is_worth_moving(const struct local *local) {
    const struct declarator *declarator = &local->declarator;
    if (declarator->words & (STATIC | CONSTEXPR) || local->specifiers.class_body || local->symbol->in_own_initialiser)
        return false;
    return declarator->is_array ||
           (!(declarator->words & CONST) && (!declarator->initialiser || local->symbol->address_taken));
}

static bool may_have_constructor(const struct local *local) {
    const struct specifiers *specifiers = &local->specifiers;
    return !local->declarator.is_pointer && tokens[specifiers->type_name].name->declarations &&
           specifiers->first == specifiers->start &&
           find(specifiers->first, local->declarator.terminator, "__attribute__ alignas") ==
               local->declarator.terminator;
}

// Renames the variable as need be, and returns the statements that come after its declaration.
static const char *rehouse(const struct local *local) {
    const struct declarator *declarator = &local->declarator;
    const char *name = local->symbol->name->text, *declared = cpu_format("%s_cuda_cpu_%d", name, declarator->name);
    // Setting one bit-field reads its neighbours.
    bool is_unset =
        !declarator->initialiser && (!has_bit_fields || declarator->words & BUILT_IN_TYPE || declarator->is_pointer);
    // `return x;` moves x, or builds it in the caller's place, only if it is no reference.
    if (local->symbol->is_returned && !declarator->is_array)
        return cpu_format("::cuda_cpu::Local<decltype(%s), %d, false> %s(%s, \"%s\");", name, is_unset, declared, name,
                          name);
    bool is_built = is_unset && may_have_constructor(local);
    const char *home = cpu_format("%s_home", declared);
    replace(declarator->name, is_built ? cpu_format("(*%s)", declared) : declared);
    FOR_EACH(use, local->symbol->decltypes) replace(*use, is_built ? cpu_format("%s.declared", home) : declared);
    const char *made = is_built ? cpu_format(
                                      "::cuda_cpu::Built<::std::remove_pointer_t<decltype(%s)>> %s(\"%s\"); ::new "
                                      "((void *)&%s.room[%s.MARGIN]) "
                                      "typename decltype(%s)::Type;",
                                      declared, home, name, home, home, home)
                                : cpu_format("::cuda_cpu::Local<decltype(%s), %d> %s(%s, \"%s\");", declared, is_unset,
                                             home, declared, name);
    return cpu_format("%s auto &%s = %s.variable();", made, name, home);
}

static void move_on_device(const struct local *local) {
    int terminator = local->declarator.terminator;
    const char *next = is(terminator, ";") ? "" : text_of(local->specifiers.start, local->specifiers.end);
    replace(terminator, cpu_format("; %s %s", rehouse(local), next));
    // A for's head holds only one declaration, so it moves out in front.
    if (local->for_start && !tokens[local->for_start].replacement) {
        erase(local->for_start, local->for_start + 2);
        replace(local->for_start, "{");
        put_after(local->specifiers.statement_end, "for (;");
        put_after(local->for_end - 1, "}");
    }
}

void watch_locals(const struct function *function) {
    FOR_EACH(local, function->locals) {
        if (function->keeps_locals || local->symbol->jumped_over) continue;
        if (options.device && function->space != ON_HOST && is_worth_moving(local)) move_on_device(local);
        if (options.host && (local->declarator.is_array || local->symbol->address_taken)) watch_on_host(local, "");
    }
    free(function->locals.items);
}
