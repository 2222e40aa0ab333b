// Reads declarations, in any scope, and hands each function and variable to the rules for it.
#include "frontend.h"

enum { DEEPEST = 1000 };

struct context context;

// Whoever calls this takes 1 from context.depth again, unless it fails.
bool go_deeper(int i) {
    if (context.depth == DEEPEST) unsupported(i, "blocks that are nested over 1000 deep", "");
    return context.depth < DEEPEST && ++context.depth;
}

static void read_enumerators(int opening) {
    int closing = tokens[opening].partner;
    for (int i = opening + 1; i < closing; i = find(i, closing, ",") + 1) {
        if (is_name(i)) declare(i, VALUE)->words = CONSTEXPR;
    }
    read_expression(opening + 1, closing);
}

static void read_class(const struct specifiers *specifiers) {
    int body = specifiers->class_body;
    if (specifiers->type_name) declare(specifiers->type_name, TYPE);
    if (is(specifiers->class_key, "enum")) {
        read_enumerators(body);
        return;
    }
    note_wide_name(specifiers->type_name, specifiers->class_key, tokens[body].partner);
    struct context outer = context;
    context.owner = tokens[specifiers->type_name].name;
    context.bases = find(specifiers->class_key, body, ":");
    context.class_body = body;
    context.is_private = is(specifiers->class_key, "class");
    context.function = NULL;
    size_t scope = open_scope();
    read_declarations(body + 1, tokens[body].partner, IN_CLASS);
    close_scope(scope);
    context = outer;
}

// The { of the function whose declarator ends at `i`, or 0. A constructor's initialisers may have braces too.
static int find_body(int i, int end) {
    i += is(i, "try");
    if (is(i, ":")) {
        while (i < end && !is(i, ";") && !(is(i, "{") && is_any(i - 1, ") } ..."))) i = stride(i);
    }
    return i < end && is(i, "{") ? i : 0;
}

static int find_terminator(int i, int end, enum place place) {
    while (i < end && !is_any(i, ", ;") && !(place == IN_FOR && is(i, ":") && !is(i - 1, "?"))) {
        i = is(i, "<<") && is(i + 1, "<") ? find(i, end, "> ;") : is(i, "?") ? find(i, end, ": ;") + 1 : stride(i);
    }
    return i < end ? i : end;
}

static void read_variable(const struct specifiers *specifiers, struct declarator *declarator, enum place place) {
    int name = declarator->name;
    if (is_any(declarator->end, "= ( {")) declarator->initialiser = declarator->end;
    has_bit_fields |= place == IN_CLASS && is(declarator->end, ":");
    read_expression(name + declarator->is_named, declarator->end);
    if (!declarator->is_named || !is_name(name)) {
        read_expression(declarator->end, declarator->terminator);
        return;
    }
    struct symbol *symbol = declare(name, declarator->words & TYPEDEF ? TYPE : VALUE);
    symbol->words = declarator->words;
    symbol->is_array = declarator->is_array;
    symbol->is_reference = declarator->is_reference;
    symbol->being_initialised = true;
    note_assigned(symbol);
    if (place == AT_FILE_SCOPE) note_wide_name(name, specifiers->first, specifiers->end);
    symbol->name->is_volatile |= !context.function && is_volatile(specifiers, declarator);
    device_uses_volatile |= in_device_code() && declarator->words & VOLATILE;
    context.in_device_variable = declarator->words & (DEVICE | CONSTANT | MANAGED);
    read_expression(declarator->end, declarator->terminator);
    context.in_device_variable = false;
    symbol->being_initialised = false;
    if (symbol->kind == VALUE) declare_variable(specifiers, declarator, place, symbol);
}

static int read_declarators(int i, int end, enum place place, struct specifiers *specifiers) {
    specifiers->statement_end = 0;
    for (;; i++) {
        struct declarator declarator;
        i = read_declarator(i, end, place, specifiers, &declarator);
        bool is_function = declarator.parameters && declarator.is_named && !(declarator.words & TYPEDEF);
        declarator.body = is_function ? find_body(i, end) : 0;
        if (declarator.body) {
            declare_function(specifiers, &declarator, place);
            for (i = step(declarator.body); is(i, "catch") && i < end; i = step(step(i + 1)))
                read_expression(i, step(step(i + 1)));
            return i;
        }
        i = declarator.terminator = find_terminator(i, end, place);
        if (!specifiers->statement_end) specifiers->statement_end = find(i, end, ";");
        if (is_function) {
            declare_function(specifiers, &declarator, place);
        } else {
            read_variable(specifiers, &declarator, place);
        }
        if (i == end || !is(i, ",")) return i + (i < end);
    }
}

// Names a template's parameters, so that `T x(N)` is known for a variable.
static int read_template_head(int opening) {
    int closing = tokens[opening].angle;
    for (int i = opening + 1, first = i; i < closing; i = stride(i)) {
        if (is(i, ",")) first = i + 1;
        bool is_type = is_any(i - 1, "class typename") || (is(i - 1, "...") && is_any(i - 2, "class typename"));
        if (is_name(i) && i > first && is_any(i + 1, ", = >") && !is_any(i - 1, "= ::"))
            declare(i, is_type ? TYPE : VALUE)->words = CONSTEXPR;
    }
    return closing + 1;
}

static int read_namespace(int opening, struct name *name) {
    struct name *outer = context.owner;
    context.owner = name;
    read_declarations(opening + 1, tokens[opening].partner, AT_FILE_SCOPE);
    context.owner = outer;
    return step(opening);
}

static int read_plain_declaration(int i, int end, enum place place, struct specifiers *specifiers) {
    if (is_any(i, "using static_assert asm __asm__")) {
        int semicolon = find(i, end, ";");
        if (is(i, "using") && is_name(i + 1) && is(i + 2, "="))
            declare(i + 1, TYPE)->name->is_volatile |= find(i, semicolon, "volatile") < semicolon;
        read_expression(i, semicolon);
        return semicolon + 1;
    }
    i = read_specifiers(i, end, place, specifiers);
    if (specifiers->class_body) {
        read_class(specifiers);
    } else {
        read_expression(specifiers->first, i);
    }
    return read_declarators(i, end, place, specifiers);
}

int read_declaration(int i, int end, enum place place) {
    if (place == IN_CLASS && is_any(i, "public protected private")) {
        context.is_private = !is(i, "public");
        return i + 2;
    }
    if (is(i, "extern") && tokens[i + 1].kind == LITERAL) {
        i += 2;
        if (is(i, "{")) return read_namespace(i, context.owner);
    }
    if (is(i + is(i, "inline"), "namespace")) {
        int opening = find(i, end, "{ ;");
        return opening < end && is(opening, "{")
                   ? read_namespace(opening, is_name(opening - 1) ? tokens[opening - 1].name : context.owner)
                   : opening + 1;
    }
    struct specifiers specifiers = {0};
    bool outer_is_template = context.in_template;
    for (i += is(i, "extern") && is(i + 1, "template"); i < end && is(i, "template");) {
        specifiers.is_instantiation = !tokens[i + 1].angle;
        context.in_template |= !is(i + 2, ">");
        i = specifiers.is_instantiation ? i + 1 : read_template_head(i + 1);
    }
    i = read_plain_declaration(i, end, place, &specifiers);
    context.in_template = outer_is_template;
    return i;
}

void read_declarations(int i, int end, enum place place) {
    if (!go_deeper(i)) return;
    while (i < end) {
        int next = tokens[i].in_library || is(i, ";") ? step(i) : read_declaration(i, end, place);
        i = next > i ? next : step(i);
    }
    context.depth--;
}
