// In a checking build, announces the variables that the compiler's own reports say nothing about: see watch.h.
//
// In device code, `float sum;` becomes `float sum_declared; Local<...> sum_home(...); auto &sum =
// sum_home.variable();`. That is done for arrays, for variables with no initialiser, and for those whose address is
// taken. On the host only the sizes are wanted, and the variables stay where they are.
#include "frontend.h"

static void watch_on_host(const struct local *local, const char *storage) {
    const char *name = local->symbol->name->text;
    put_after(local->specifiers.statement_end, "%s ::cuda_cpu::Watch %s_cuda_cpu_%d(%s(%s), sizeof %s, \"%s\");",
              storage, name, local->declarator.name, local->declarator.is_array ? "" : "__builtin_addressof", name,
              name, name);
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

static void move_on_device(const struct local *local) {
    const struct declarator *declarator = &local->declarator;
    const char *name = local->symbol->name->text, *declared = cpu_format("%s_cuda_cpu_%d", name, declarator->name);
    // Setting one bit-field reads its neighbours.
    bool is_unset =
        !declarator->initialiser && (!has_bit_fields || declarator->words & BUILT_IN_TYPE || declarator->is_pointer);
    bool is_last = is(declarator->terminator, ";");
    replace(declarator->name, declared);
    FOR_EACH(use, local->symbol->decltypes) replace(*use, declared);
    replace(declarator->terminator,
            cpu_format("; ::cuda_cpu::Local<decltype(%s), %d> %s_home(%s, \"%s\"); auto &%s = %s_home.variable(); %s",
                       declared, is_unset, declared, declared, name, name, declared,
                       is_last ? "" : text_of(local->specifiers.start, local->specifiers.end)));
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
