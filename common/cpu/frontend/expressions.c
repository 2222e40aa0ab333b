// Goes through an expression's tokens. It needs no tree: it looks only for names, lambdas and launches.
#include "frontend.h"

// What a call means may depend on declarations that come after it, so calls are rewritten last.
struct call {
    int name;
    bool on_device;
};
static LIST(struct call) calls;

bool device_uses_volatile;

// Whether an operand ends at token `i`, so that a & or a [ after it is no prefix.
bool ends_value(int i) { return is_name(i) || tokens[i].kind == LITERAL || is_any(i, "] this"); }

static void note_name(int i) {
    struct symbol *symbol = tokens[i].name->symbol;
    if (is(i + 1, "(") || tokens[i + 1].angle > i) {
        if (options.check && !options.outline && context.function && !context.function->is_constexpr)
            APPEND(calls, (struct call){i, in_device_code()});
    }
    if (!symbol || symbol->kind != VALUE || is_any(i - 1, ". ->")) return;
    note_mention(symbol);
    symbol->in_own_initialiser |= symbol->being_initialised;
    symbol->address_taken |= is(i - 1, "&") && !ends_value(i - 2) && !is_any(i + 1, "[ ->");
    symbol->is_returned |= is(i - 1, "return") && is(i + 1, ";");
    if (is(i - 2, "decltype") && is(i + 1, ")")) {
        APPEND(symbol->decltypes, i);
        if (symbol->shared_type) erase(i - 2, i + 2), replace(i, symbol->shared_type);
    }
    if (symbol->is_dynamic_shared && dynamic_arrays > 1 && is_watched_device() && is(i + 1, "[") && !is(i - 1, "::") &&
        !is(step(i + 1), "[")) {
        put_before(i, "::cuda_cpu::named(");
        put_after(tokens[i + 1].partner, ", \"%s\")", text_at(i));
    }
}

void read_expression(int i, int end) {
    int unevaluated_until = 0;
    for (int first = i; i < end; i++) {
        if (word_at(i) & ATTRIBUTE && is(i + 1, "(")) {
            i = tokens[i + 1].partner;
            continue;
        }
        if (word_at(i) & TYPE_OF || is_any(i, "sizeof alignof noexcept"))
            unevaluated_until = larger(unevaluated_until, step(i + 1));
        if (tokens[i].kind == IDENTIFIER) check_token(i, i >= unevaluated_until);
        if (is_name(i)) note_name(i);
        note_token(i);
        bool says_volatile =
            tokens[i].name->is_volatile || (word_at(i) & VOLATILE && !is_any(i - 1, "asm __asm __asm__"));
        device_uses_volatile |= says_volatile && in_device_code();
        if (is_any(i, "__restrict__ __restrict")) claim(i);
        if (is(i, "<<") && is(i + 1, "<") && !is(i - 1, "operator")) rewrite_launch(i, first, end);
        int after_lambda = is(i, "[") ? read_lambda(i) : 0;
        if (after_lambda) i = after_lambda - 1;
    }
}

// gcc does not report the load in f(array[i]) when f takes a struct by value. So the argument is copied first.
static void load_arguments(int opening, uint32_t by_value) {
    int closing = tokens[opening].partner;
    for (int first = opening + 1, end; first < closing && by_value; first = end + 1, by_value >>= 1) {
        for (end = first; end < closing && !is(end, ",");) end = stride(end);
        const struct symbol *symbol = tokens[first].name->symbol;
        bool is_in_memory =
            is(first, "*") || (is_name(first) && (find(first, end, "[ ->") < end || (end == first + 1 && symbol)));
        bool may_be_bits = has_bit_fields && is_any(end - 2, ". ->");
        if (!(by_value & 1) || !is_in_memory || may_be_bits || is(end - 1, "...") || end > closing) continue;
        put_before(first, "::cuda_cpu::loaded(");
        put_after(end - 1, ")");
    }
}

static void check_format(int i) {
    bool is_standard = is(i - 1, "::") && is(i - 2, "std");
    if (is_any(i - 1, ". ->") || (is(i - 1, "::") && is_name(i - 2) && !is_standard)) return;
    erase(i - is(i - 1, "::") - is_standard, i);
    replace(i, "cuda_cpu::checked_printf");
}

void rewrite_calls(void) {
    FOR_EACH(call, calls) {
        const struct name *name = tokens[call->name].name;
        int opening = is(call->name + 1, "(") ? call->name + 1 : stride(call->name + 1);
        if (!is(opening, "(") || tokens[call->name].replacement || (options.device && !call->on_device)) continue;
        if (is(call->name, "printf") && name->in_library && !name->declarations) check_format(call->name);
        if (options.device && !options.clang) load_arguments(opening, name->by_value & ~name->not_by_value);
    }
}
