// Pairs brackets, and the < > of templates. A < opens one only after the name of a template, so this finds those too.
#include "frontend.h"

struct opening {
    int token;
    bool awaits_name;  // a template's head has ended at this depth, and what it declares has not been named yet
};
static LIST(struct opening) open;

static struct opening *innermost(void) { return &open.items[open.count - 1]; }

static bool opens_angle(int i) {
    bool follows_captures = is(i - 1, "]") && is_any(i + 1, "class typename");
    return is(i, "<") &&
           (follows_captures || tokens[i - 1].name->is_template || (is_name(i - 1) && is(i - 2, "template")) ||
            is_any(i - 1, "template static_cast const_cast reinterpret_cast dynamic_cast"));
}

static void close_angle(int i) {
    int opening = open.items[--open.count].token;
    tokens[opening].angle = i;
    tokens[i].angle = opening;
    if (is(opening - 1, "template")) innermost()->awaits_name = true;
}

// Those that are still open were comparisons after all.
static void drop_angles(void) {
    while (is(innermost()->token, "<")) open.count--;
}

static bool close_bracket(int i) {
    drop_angles();
    int opening = innermost()->token;
    if (!opening) {
        complain(i, "unmatched bracket", "Nothing opens this %s.", text_at(i));
        return false;
    }
    if (!is(opening, is(i, ")") ? "(" : is(i, "]") ? "[" : "{")) {
        complain(opening, "unmatched bracket", "This %s is still open at the %s on line %d.", text_at(opening),
                 text_at(i), tokens[i].line);
        return false;
    }
    tokens[opening].partner = i;
    tokens[i].partner = opening;
    open.count--;
    return true;
}

static void look_for_template_name(int i) {
    bool is_declared = is_name(i) && is_any(i + 1, "( { : = ; , > final");
    if (is_declared) tokens[i].name->is_template = true;
    if (is_declared || is_any(i, "operator ; {")) innermost()->awaits_name = false;
}

bool pair_brackets(void) {
    APPEND(open, (struct opening){0});
    for (int i = 1; i < token_count; i++) {
        if (innermost()->awaits_name) look_for_template_name(i);
        if (tokens[i].kind != PUNCTUATION || tokens[i].length != 1) continue;
        char c = *tokens[i].text;
        if (c == '(' || c == '[' || c == '{' || opens_angle(i)) APPEND(open, (struct opening){i, false});
        if (c == '>' && is(innermost()->token, "<")) close_angle(i);
        if (c == ';') drop_angles();
        if ((c == ')' || c == ']' || c == '}') && !close_bracket(i)) return false;
    }
    drop_angles();
    if (innermost()->token)
        complain(innermost()->token, "unmatched bracket", "Nothing closes this %s.", text_at(innermost()->token));
    return !innermost()->token;
}
