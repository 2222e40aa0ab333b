// Reads the two halves of a declaration: the specifiers, as in `static const float`, and a declarator, as in `*p[4]`.
#include "frontend.h"

static bool is_standard_attribute(int i) {
    return (is(i, "[") && is(i + 1, "[")) || (is(i, "alignas") && is(i + 1, "("));
}

int skip_attributes(int i) {
    while (is_standard_attribute(i) || (word_at(i) & ATTRIBUTE && !(word_at(i) & CUDA)))
        i = step(is(i, "[") ? i : i + 1);
    return i;
}

// As in ::space::Box<int>::type.
int skip_qualified_name(int i) {
    for (i += is(i, "::");; i += 1 + is(i + 1, "template")) {
        if (is_name(i)) i++;
        if (tokens[i].angle > i) i = stride(i);
        if (!is(i, "::") || !(is_name(i + 1) || is(i + 1, "template"))) return i;
    }
}

static int last_component(int end) { return tokens[end - 1].angle ? tokens[end - 1].angle - 1 : end - 1; }

// Returns the keyword's word, and erases it if it is CUDA's. One that is never claimed is left for the compiler.
unsigned claim(int i) {
    unsigned word = word_at(i);
    if (word & CUDA) erase(i, word & ATTRIBUTE && is(i + 1, "(") ? step(i + 1) : i + 1);
    if (is(i, "__cluster_dims__")) unsupported(i, "thread block clusters (__cluster_dims__)", "");
    return word;
}

static int skip_keyword(int i) { return word_at(i) & (ATTRIBUTE | TYPE_OF) && is(i + 1, "(") ? step(i + 1) : i + 1; }

// From `struct` to the end of its name, or of its body if it has one.
static int read_class_specifier(int i, int end, struct specifiers *specifiers) {
    specifiers->class_key = i;
    i = skip_attributes(i + 1 + is_any(i + 1, "class struct"));
    if (is_name(i) || is(i, "::")) specifiers->type_name = last_component(i = skip_qualified_name(i));
    i += is(i, "final");
    int body = is(i, ":") ? find(i, end, "{ ;") : i;
    if (!is(body, "{")) return i;
    specifiers->class_body = body;
    return step(body);
}

// Whether the name that ends before `end` is that of a constructor, a destructor or a conversion, and no type.
static bool names_special_member(int end, enum place place) {
    if (is(end, "::")) return is_any(end + 1, "~ operator");
    int last = last_component(end);
    if (!is(end, "(") || is_any(end + 1, "* &")) return false;
    if (is(last - 1, "::")) return tokens[last_component(last - 1)].name == tokens[last].name;
    return place == IN_CLASS && tokens[last].name == context.owner;
}

int read_specifiers(int i, int end, enum place place, struct specifiers *specifiers) {
    specifiers->start = i;
    while (i < end && is_standard_attribute(i)) i = step(is(i, "[") ? i : i + 1);
    specifiers->first = i;
    while (i < end) {
        bool has_type = specifiers->type_name || specifiers->words & (BUILT_IN_TYPE | AUTO | TYPE_OF | CLASS_KEY);
        if (word_at(i) & CLASS_KEY && !has_type) {
            specifiers->words |= CLASS_KEY;
            i = read_class_specifier(i, end, specifiers);
        } else if (word_at(i) & (SPECIFIER | ATTRIBUTE | TYPE_OF)) {
            if (word_at(i) & BOUNDS) specifiers->bounds = i;
            specifiers->words |= claim(i);
            i = skip_keyword(i);
            if (specifiers->words & TYPE_OF && is(i, "::") && is(i - 1, ")")) i = skip_qualified_name(i);
        } else if (is_standard_attribute(i)) {
            i = step(i);
        } else if (!has_type && is_name(i + is(i, "::")) && !names_special_member(skip_qualified_name(i), place)) {
            specifiers->is_standard = is(i + is(i, "::"), "std");
            i = skip_qualified_name(i);
            specifiers->type_name = last_component(i);
        } else {
            break;
        }
    }
    return specifiers->end = i < end ? i : end;
}

static bool stands_for_value(int i) {
    const struct symbol *symbol = tokens[i].name->symbol;
    return symbol && symbol->kind != TYPE;
}

// Tells `float f(Size n)` from `float x(size)`.
static bool holds_parameters(int opening, enum place place, unsigned words) {
    int i = skip_attributes(opening + 1);
    if (place == IN_CLASS || words & (GLOBAL | VOID) || is_any(i, ") ...")) return true;
    if (words & (SHARED | CONSTANT | MANAGED)) return false;
    if (word_at(i) & (SPECIFIER | CLASS_KEY | TYPE_OF))
        return !(word_at(i) & BUILT_IN_TYPE) || !is_any(i + 1, "( {") || is(i + 2, "*");
    if (!is_name(i + is(i, "::"))) return false;
    int after = skip_qualified_name(i);
    if (is_name(after) || word_at(after) & SPECIFIER || is_any(step(opening), "{ const noexcept -> :")) return true;
    if (place != AT_FILE_SCOPE || stands_for_value(last_component(after))) return false;
    return is_any(after, ") , * & && [ ...") || (is(after, "(") && is_any(after + 1, "* &"));
}

static int read_operator_name(int i, int end) {
    if (is_any(i + 1, "( [")) return step(i + 1);
    for (i++; i < end && !is(i, "(");) i = stride(i);
    return i;
}

static int read_name(int i, int end, struct declarator *declarator) {
    int after = is_name(i) || is(i, "::") ? skip_qualified_name(i) : i;
    int special = after + is(after, "::");
    declarator->is_destructor = is(special, "~") && is_name(special + 1);
    declarator->is_operator = is(special, "operator");
    declarator->is_named = after > i || declarator->is_destructor || declarator->is_operator;
    declarator->name = i;
    if (!declarator->is_named) return i;
    int start = declarator->is_destructor || declarator->is_operator ? special : last_component(after);
    declarator->name = start + declarator->is_destructor;
    declarator->is_qualified = start > i;
    if (start > i + 1) declarator->owner = tokens[last_component(start - 1)].name;
    return declarator->is_operator ? read_operator_name(special, end) : declarator->is_destructor ? special + 2 : after;
}

static int read_pointers(int i, int end, struct declarator *declarator) {
    while (i < end) {
        int after_class = is_name(i) ? skip_qualified_name(i) : i;
        if (is(after_class, "::") && is(after_class + 1, "*")) i = after_class + 1;  // a pointer to a member
        if (!is_any(i, "* & && ...") && !(word_at(i) & (SPECIFIER | ATTRIBUTE))) break;
        if (is(i, "*")) declarator->words &= ~CONST;
        declarator->is_pointer |= is(i, "*");
        declarator->is_reference |= is_any(i, "& &&");
        declarator->is_pack |= is(i, "...");
        declarator->words |= claim(i);
        i = skip_keyword(i);
    }
    return i;
}

// What may follow a function's parameters: const, noexcept, -> int, override and the like.
static int skip_qualifiers(int i, int end, struct declarator *declarator) {
    for (; i < end && !is_any(i, "{ ; = : , try )"); i = word_at(i) & ATTRIBUTE ? skip_keyword(i) : stride(i)) {
        declarator->words |= claim(i) & (CUDA | HOST | DEVICE | GLOBAL);
    }
    return i;
}

int read_declarator(int i, int end, enum place place, const struct specifiers *specifiers,
                    struct declarator *declarator) {
    *declarator = (struct declarator){.first = i, .owner = context.owner, .words = specifiers->words};
    int nesting = 0;
    for (;; i++, nesting++) {
        i = read_pointers(i, end, declarator);
        bool only_groups = place != IN_PARAMETERS && is_name(i + 1);  // as in `int (max)(int, int)`
        if (i >= end || !is(i, "(") || !(is_any(i + 1, "* &") || only_groups)) break;
    }
    bool points_inside = nesting && !is(i - 1, "(");
    i = skip_attributes(read_name(i, end, declarator));
    while (nesting && !points_inside && is(i, ")")) i++, nesting--;
    declarator->is_array = is(i, "[");
    if (is(i, "(") && (!nesting || points_inside) &&
        (place == IN_PARAMETERS || holds_parameters(i, place, declarator->words))) {
        declarator->parameters = i;
        i = step(i);
    }
    bool may_take_parameters = false;
    for (; i < end; i = step(i)) {
        if (nesting && is(i, ")")) {
            nesting--;
            may_take_parameters = true;
        } else if (!is(i, "[") && !(is(i, "(") && may_take_parameters)) {
            break;
        }
    }
    if (declarator->parameters || may_take_parameters) i = skip_qualifiers(i, end, declarator);
    i = skip_attributes(i);
    return declarator->end = i < end ? i : end;
}

bool is_volatile(const struct specifiers *specifiers, const struct declarator *declarator) {
    return declarator->words & VOLATILE || tokens[specifiers->type_name].name->is_volatile;
}

// In a block, where it may as well be an expression.
bool starts_declaration(int i) {
    i = skip_attributes(i);
    if (word_at(i) & BUILT_IN_TYPE && is_any(i + 1, "( {")) return is_any(i + 2, "* &") && is_any(step(i + 1), "[ (");
    if (word_at(i) & (SPECIFIER | CLASS_KEY | TYPE_OF | ATTRIBUTE)) return !is(i, "__extension__");
    if (!is_name(i + is(i, "::"))) return false;
    int after = skip_qualified_name(i);
    if (after == i + 1 && stands_for_value(i)) return false;
    if (is(after, "("))
        return is_any(after + 1, "* &") && is_name(after + 2) && is(after + 3, ")") && is(after + 4, "[") &&
               !stands_for_value(after + 2);
    while (is_any(after, "* & &&") || word_at(after) & SPECIFIER) after++;
    return is_name(after) && (is_any(after + 1, "; , = ( { [ :") || word_at(after + 1) & ATTRIBUTE);
}

parameter_list read_parameters(int opening) {
    parameter_list parameters = {0};
    int closing = tokens[opening].partner;
    if (is(opening + 1, "void") && closing == opening + 2) return parameters;
    for (int i = opening + 1; i < closing; i++) {
        struct parameter parameter = {0};
        i = read_specifiers(i, closing, IN_PARAMETERS, &parameter.specifiers);
        i = read_declarator(i, closing, IN_PARAMETERS, &parameter.specifiers, &parameter.declarator);
        if (is(i, "=")) parameter.declarator.initialiser = i;
        while (i < closing && !is(i, ",")) i = stride(i);
        for (int j = parameter.declarator.first; j < parameter.declarator.end; j++)
            claim(j);  // in a function pointer's own
        parameter.declarator.terminator = i < closing ? i : closing;
        APPEND(parameters, parameter);
    }
    return parameters;
}
