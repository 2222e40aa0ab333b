// Reads the statements of a function's body.
#include "../include/cuda_cpu/uses.h"
#include "frontend.h"

static int read_statement(int i, int end, bool in_block);

void read_block(int opening) {
    size_t scope = open_scope();
    for (int i = opening + 1, end = tokens[opening].partner; i < end;) {
        int next = read_statement(i, end, true);
        i = next > i ? next : step(i);
    }
    close_scope(scope);
}

// An expression or a declaration that ends before `end`. Returns the record of its use.
static int read_clause(int i, int end, enum place place, enum use_kind kind, unsigned use) {
    bool is_declaration = i < end && starts_declaration(i);
    int record = begin_use(i, end, is_declaration ? (place == IN_BLOCK ? USE_DECLARATION : USE_UNSEEN) : kind, use);
    if (is_declaration) {
        read_expression(read_declaration(i, end + is(end, ";"), place), end);
    } else {
        read_expression(i, end);
    }
    end_use(record);
    return record;
}

// In a checking build, a loop's condition goes through cuda_cpu_loop, which tells the profile which turn a thread is
// in. A loop that can be left without testing its condition again is left alone.
static int read_loop_body(int i, int end, int condition, int condition_end) {
    struct function *function = context.function;
    int jumps = function->jumps;
    bool is_plain = condition < condition_end && !starts_declaration(condition);
    function->loops++;
    i = read_statement(i, end, false);
    function->loops--;
    if (is_watched_device() && in_device_code() && !function->is_constexpr && is_plain && function->jumps == jumps) {
        put_before(condition, "cuda_cpu_loop((bool)(");
        put_after(condition_end - 1, "))");
    }
    return i;
}

// As in `i < n; i++`. Any other loop may be waiting for what its condition reads.
static bool only_counts(int condition, int semicolon, int closing) {
    return find(condition, semicolon, "( [ * ! && ||") == semicolon &&
           find(semicolon, closing, "++ -- += -= *= /= <<= >=") < closing;
}

static int read_for(int i, int end) {
    int closing = tokens[i + 1].partner;
    int first = find(i + 2, closing, ";"), second = find(first + 1, closing, ";");
    size_t locals = context.function->locals.count;
    read_clause(i + 2, first, first < closing ? IN_FOR : IN_CONDITION, USE_UNSEEN, 0);
    size_t declared = context.function->locals.count;
    if (second == closing) {  // over a range
        read_clause(first + 1, closing, IN_CONDITION, USE_UNSEEN, 0);
        context.function->locals.count = locals;
        return read_loop_body(closing + 1, end, 0, 0);
    }
    unsigned use = CUDA_CPU_TESTED | (only_counts(first + 1, second, closing) ? 0 : CUDA_CPU_AWAITED);
    read_clause(first + 1, second, IN_CONDITION, USE_CONDITION, use);
    read_clause(second + 1, closing, IN_CONDITION, USE_EXPRESSION, 0);
    int after = read_loop_body(closing + 1, end, first + 1, second);
    for (struct local *local = context.function->locals.items + locals; locals < declared; locals++, local++) {
        local->for_start = i;
        local->for_end = after;
    }
    return after;
}

// The brackets after if, switch or while, which may begin with a declaration.
static int read_condition(int opening, enum use_kind kind, unsigned use) {
    int closing = tokens[opening].partner, semicolon = find(opening + 1, closing, ";");
    if (semicolon < closing) read_clause(opening + 1, semicolon, IN_CONDITION, USE_UNSEEN, 0);
    return read_clause(semicolon < closing ? semicolon + 1 : opening + 1, closing, IN_CONDITION, kind, use);
}

// A chain of `else if` is read in a loop, since it may be very long.
static int read_if(int i, int end) {
    struct function *function = context.function;
    int outer_test = governing_test;
    do {
        int opening = i + 1 + is(i + 1, "constexpr"), jumps = function->jumps + function->continues;
        if (!is(opening, "(")) break;
        int test = governing_test =
            read_condition(opening, opening == i + 1 ? USE_CONDITION : USE_UNSEEN, CUDA_CPU_TESTED);
        i = read_statement(step(opening), end, false);
        note_branch(test, step(opening), i);
        bool has_else = i < end && is(i, "else");
        if (has_else && !is(++i, "if")) i = read_statement(i, end, false), has_else = false;
        if (function->loops && function->jumps + function->continues > jumps) add_use(test, CUDA_CPU_AWAITED);
        if (!has_else) break;
    } while (true);
    governing_test = outer_test;
    return i;
}

static int read_switch(int i, int end) {
    struct function *function = context.function;
    size_t outer = function->switch_scope;
    read_condition(i + 1, USE_UNSEEN, CUDA_CPU_TESTED | CUDA_CPU_MATCHED);
    function->switch_scope = open_scope();
    i = read_statement(step(i + 1), end, false);
    close_scope(function->switch_scope);
    function->switch_scope = outer;
    return i;
}

static int read_do(int i, int end) {
    i = read_loop_body(i + 1, end, 0, 0);
    if (i >= end || !is(i, "while") || !is(i + 1, "(")) return i;
    read_condition(i + 1, USE_CONDITION, CUDA_CPU_TESTED | CUDA_CPU_AWAITED);
    return step(i + 1) + 1;
}

static int read_while(int i, int end) {
    int test = read_condition(i + 1, USE_CONDITION, CUDA_CPU_TESTED | CUDA_CPU_AWAITED);
    int after = read_loop_body(step(i + 1), end, i + 2, tokens[i + 1].partner);
    note_search(test, i, after);
    return after;
}

static int read_labels(int i, int end) {
    while (i < end && (is_any(i, "case default") || (is_name(i) && is(i + 1, ":")))) {
        int colon = find(i, end, ": ;");
        note_jump_into(is_name(i) ? context.function->scope : context.function->switch_scope);
        read_expression(i + 1, colon);
        i = colon + 1;
    }
    return i;
}

static int read_simple_statement(int i, int end, bool in_block) {
    int semicolon = find(i, end, ";");
    context.function->jumps += is_any(i, "break return goto");
    context.function->continues += is(i, "continue");
    if (is_any(i, "using static_assert")) return read_declaration(i, end, IN_BLOCK);
    if (is_any(i, "break continue return goto throw asm __asm __asm__ namespace [")) {
        read_expression(i, semicolon);
    } else {
        read_clause(i, semicolon, in_block ? IN_BLOCK : IN_CONDITION, USE_EXPRESSION, 0);
    }
    return semicolon + 1;
}

static int read_compound_statement(int i, int end) {
    if (is(i, "if")) return read_if(i, end);
    if (is(i, "for")) return read_for(i, end);
    if (is(i, "while")) return read_while(i, end);
    if (is(i, "do")) return read_do(i, end);
    if (is(i, "switch")) return read_switch(i, end);
    check_token(i, true);
    if (is(i, "try")) return read_statement(i + 1, end, false);
    if (is(i, "catch")) return read_statement(step(i + 1), end, false);
    read_block(i);
    return step(i);
}

static int read_statement(int i, int end, bool in_block) {
    i = read_labels(i, end);
    if (i >= end) return end;
    bool is_compound = is_any(i, "{ if do try") || (is_any(i, "for while switch catch") && is(i + 1, "("));
    if (!go_deeper(i)) return end;
    if (is_compound) {
        size_t scope = open_scope();
        i = read_compound_statement(i, end);
        close_scope(scope);
    } else {
        i = read_simple_statement(is(i, "[") && !starts_declaration(i) ? skip_attributes(i) : i, end, in_block);
    }
    context.depth--;
    return i < end ? i : end;
}
