// Decides where each function runs, from its own keywords and those of its earlier declarations.
#include <search.h>
#include <stddef.h>

#include "frontend.h"

static const char *const space_names[] = {"a host function", "__host__ __device__", "__device__", "__global__"};

static void *prototypes;  // of the functions that may yet be defined or overridden

enum space space_for(unsigned words, enum space otherwise) {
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

static int compare_prototypes(const void *x, const void *y) { return memcmp(x, y, offsetof(struct prototype, space)); }

static const struct prototype *find_prototype(struct prototype wanted, const struct name *owner) {
    wanted.owner = owner;
    const struct prototype **found = tfind(&wanted, &prototypes, compare_prototypes);
    return found ? *found : NULL;
}

static void check_overriding(struct prototype *now, int name) {
    for (int i = context.bases; i < context.class_body; i = stride(i)) {
        const struct prototype *base = find_prototype(*now, tokens[i].name);
        if (!base || !base->is_virtual) continue;
        now->is_virtual = true;
        if (base->space == now->space) continue;
        complain(name, "virtual function overridden on another side",
                 "This is %s, but in `%s` it is %s.\nGive both the same keywords.", space_names[now->space],
                 base->owner->text, space_names[base->space]);
    }
}

// Templates may differ in more than their parameters, and then are no redeclarations.
static void inherit(struct prototype *now, const struct prototype *earlier, int name, bool is_template) {
    if (!now->bounds) now->bounds = earlier->bounds;
    if (earlier->space == now->space) return;
    if (earlier->space != IN_KERNEL && now->space != IN_KERNEL) {
        now->space = now->space == ON_HOST ? earlier->space : ON_BOTH;
    } else if (!is_template) {
        complain(name, "kernel declared with and without __global__",
                 "This is %s, but was declared as %s.\nWrite __global__ each time.", space_names[now->space],
                 space_names[earlier->space]);
    }
}

struct prototype reconcile(const struct specifiers *specifiers, const struct declarator *declarator, enum place place,
                           const parameter_list *parameters) {
    int name = declarator->name;
    unsigned words = declarator->words;
    struct prototype now = {tokens[name].name,         declarator->owner, signature_of(declarator, parameters),
                            space_for(words, ON_HOST), words & VIRTUAL,   specifiers->bounds};
    if (words & FRIEND) return now;
    const struct prototype *earlier = find_prototype(now, now.owner);
    if (place == IN_CLASS) {
        check_overriding(&now, name);
    } else if (earlier) {
        inherit(&now, earlier, name, context.in_template || specifiers->is_instantiation || tokens[name + 1].angle);
    }
    if (!earlier && (!declarator->body || now.is_virtual))
        tsearch(memcpy(cpu_allocate(sizeof now), &now, sizeof now), &prototypes, compare_prototypes);
    return now;
}
