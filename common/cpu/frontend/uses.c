// Works out what device code does with the values that each statement reads, and tells the checker as it runs.
//
// `while (!*flag)` and `out[i] = *total` make the same load, but the first is a way to wait and the second a race. So
// each condition, expression and declaration gets a record. A condition tests what it reads. That passes to the
// variables it names, from them to the statements that set them, and from those to the ifs that guard them.
#include "../include/cuda_cpu/uses.h"

#include "frontend.h"

enum { PASSES = 4 };

struct record {
    int first, end;
    enum use_kind kind;
    unsigned use;
    int guard, outer;  // records: the if that governs it, and one that holds the lambda which it is in
    LIST(struct symbol *) mentioned;
    LIST(struct symbol *) assigned;
};

static LIST(struct record) records;  // of the function that is being read. The first stands for none
static int current;
int governing_test;

static bool is_atomic(int i) { return starts_with(text_at(i), "atomic") && is(i + 1, "("); }

// Only a program with atomics or volatile memory needs any of this.
static bool is_wanted(void) {
    static int wanted = -1;
    for (int i = 1; wanted < 0; i++) {
        if (i == token_count || (!tokens[i].in_library && (is_atomic(i) || is(i, "volatile"))))
            wanted = i < token_count;
    }
    return wanted;
}

static bool adds_zero(int i) {
    int last = tokens[i + 1].partner - 1;
    return is_any(i, "atomicAdd atomicOr atomicSub atomicXor") && is(last - 1, ",") && tokens[last].kind == LITERAL &&
           strtod(text_at(last), NULL) == 0;
}

// As in `x = ...` and `pair.x += ...`. What is stored through a pointer or into an array is not followed.
static void look_for_assignment(int i, int end) {
    int after = i + 1;
    while (after < end && is(after, ".")) after += 2;
    struct symbol *symbol = tokens[i].name->symbol;
    if (symbol && after < end && is_any(after, "= += -= |= &= ^=")) note_assigned(symbol);
}

int begin_use(int first, int end, enum use_kind kind, unsigned use) {
    if (!is_watched_device() || !in_device_code() || first >= end) return 0;
    if (!records.count) APPEND(records, (struct record){0});
    if (is_atomic(first) && step(first + 1) == end && kind == USE_EXPRESSION) use |= CUDA_CPU_DISCARDED;
    APPEND(records, (struct record){first, end, context.function->is_constexpr ? USE_UNSEEN : kind, use, governing_test,
                                    current});
    current = (int)records.count - 1;
    look_for_assignment(first, end);
    return current;
}

void end_use(int record) {
    if (record) current = records.items[record].outer;
}

void add_use(int record, unsigned use) {
    if (record) records.items[record].use |= use;
}

void note_token(int i) {
    if (!current) return;
    if (is_any(i, "== !=")) add_use(current, CUDA_CPU_MATCHED);
    if (is_atomic(i) && adds_zero(i)) add_use(current, CUDA_CPU_ADDS_ZERO);
}

static bool mentions(const struct record *record, const struct name *name) {
    for (int i = record->first; i < record->end; i++) {
        if (tokens[i].name == name) return true;
    }
    return false;
}

static bool only_settles(const struct record *test, int i, int end) {
    if (is(i, "{")) i++, end--;
    if (!is_atomic(i) || !is_any(i, "atomicMin atomicMax atomicAnd atomicOr") || step(i + 1) + 1 != end) return false;
    return mentions(test, tokens[i + 2 + is(i + 2, "&")].name);
}

// Marking a place and then counting it, or raising a maximum and then noting where it was, are each two steps.
static bool takes_two_steps(int i, int end) {
    bool marks = false, counts = false, raises = false, notes = false;
    for (; i < end; i++) {
        if (!is_atomic(i)) continue;
        marks |= is_any(i, "atomicExch atomicOr atomicAnd atomicCAS");
        counts |= is_any(i, "atomicAdd atomicSub atomicInc atomicDec");
        raises |= is_any(i, "atomicMin atomicMax");
        notes |= is(i, "atomicExch") && tokens[tokens[i + 1].partner - 1].kind != LITERAL;
    }
    return (marks && counts) || (raises && notes);
}

void note_branch(int test, int first, int end) {
    if (!test || !is_wanted()) return;
    if (only_settles(&records.items[test], first, end)) add_use(test, CUDA_CPU_SAVES);
    if (takes_two_steps(first, end)) add_use(test, CUDA_CPU_COMMITS);
}

// A loop that only looks is followed by code that counts on what it found.
void note_search(int test, int first, int end) {
    if (!test || !is_wanted()) return;
    while (first < end && !is_atomic(first)) first++;
    if (first >= end) add_use(test, CUDA_CPU_COMMITS);
}

void note_mention(struct symbol *symbol) {
    if (current && !symbol->is_array) APPEND(records.items[current].mentioned, symbol);
}

void note_assigned(struct symbol *symbol) {
    if (current) APPEND(records.items[current].assigned, symbol);
}

static void pass_on(struct record *record) {
    unsigned inherited = 0;
    FOR_EACH(symbol, record->assigned) inherited |= (*symbol)->use;
    record->use |= inherited;
    FOR_EACH(symbol, record->mentioned)(*symbol)->use |= record->use & CUDA_CPU_PASSED_ON;
    if (inherited & CUDA_CPU_AWAITED) {
        for (int guard = record->guard; guard && !(records.items[guard].use & CUDA_CPU_AWAITED);
             guard = records.items[guard].guard)
            add_use(guard, CUDA_CPU_AWAITED);
    }
}

static void announce(const struct record *record) {
    if (record->kind == USE_CONDITION) {
        put_before(record->first, "cuda_cpu_end_use((cuda_cpu_begin_use(%u), (bool)(", record->use);
        put_after(record->end - 1, ")))");
    } else if (record->kind == USE_EXPRESSION) {
        put_before(record->first, "cuda_cpu_begin_use(%u), (void)(", record->use);
        put_after(record->end - 1, "), cuda_cpu_end_use(true)");
    } else if (record->kind == USE_DECLARATION) {
        put_before(record->first, "cuda_cpu_begin_use(%u);", record->use);
        put_after(record->end, "cuda_cpu_end_use(true);");
    }
}

void announce_uses(void) {
    if (current) return;  // this is a member of a class inside another function
    for (int pass = 0; pass < PASSES; pass++) {
        for (size_t i = records.count; i-- > 1;) pass_on(&records.items[i]);
    }
    FOR_EACH(record, records) {
        if (record->use && is_wanted()) announce(record);
        free(record->mentioned.items);
        free(record->assigned.items);
    }
    records.count = 0;
}
